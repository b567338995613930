#include "core/io/writers/usd_prim.hpp"

#include <algorithm>

namespace scree::io {
namespace {

void append_value(TextBuffer& text, const Array& values, size_t i, int planes) {
  const Type type = values.type();
  if (type == Type::String) return append(text, usd_quoted(values.text(i)));
  if (!has_float_planes(type)) return append(text, values.ints()[i]);
  if (planes == 1) return append(text, values.plane<float>()[i]);
  for (int p = 0; p < planes; ++p) {
    append(text, p == 0 ? "(" : ", ");
    // USD puts a quaternion's real part first.
    append(text, values.plane<float>(type == Type::Rotation ? (p + 3) % 4 : p)[i]);
  }
  text.push_back(')');
}

bool is_speed(std::string_view name) { return name == "velocities" || name == "angularVelocities"; }

/// USD heeds speeds only where all of these have samples at the same times.
bool is_motion(std::string_view name) {
  return is_speed(name) || name == "accelerations" || name == "points" || name == "positions" ||
         name == "orientations" || name == "orientationsf";
}

}  // namespace

std::string usd_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    // Three octal digits end the escape, whatever follows.
    quoted += static_cast<uint8_t>(c) < ' ' ? fmt::format("\\{:03o}", int(c)) : std::string(1, c);
  }
  return quoted + '"';
}

std::string_view usd_type(Type type) {
  constexpr std::string_view names[] = {"bool", "int", "float", "float3", "quatf", "color3f", "string"};
  return names[size_t(type)];
}

std::string usd_identifier(std::string_view name) {
  std::string identifier(name);
  std::ranges::replace_if(
      identifier,
      [](char c) { return !((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9')); },
      '_');
  return identifier.empty() || identifier[0] <= '9' ? '_' + identifier : identifier;
}

UsdPrim::UsdPrim(Spool& spool, std::string type, std::string name, const std::string& parent_path)
    : spool_(spool), type_(std::move(type)), name_(std::move(name)), path_(parent_path + '/' + name_) {}

UsdPrim& UsdPrim::add_child(const std::string& type, const std::string& name) {
  std::string identifier = usd_identifier(name);
  while (const int earlier = child_names_[identifier]++) identifier += fmt::format("_{}", earlier + 1);
  UsdPrim& added = children_.emplace_back(spool_, type, identifier, path_);
  if (identifier != name) added.display_name_ = name;
  return added;
}

UsdPrim& UsdPrim::child(const std::string& key, const std::string& type, const std::string& name) {
  UsdPrim*& found = keyed_children_[key];
  if (found == nullptr) found = &add_child(type, name);
  return *found;
}

void UsdPrim::add_line(std::string line) {
  if (std::ranges::count(lines_, line) == 0) lines_.push_back(std::move(line));
}

void UsdPrim::set(size_t frame, const std::string& name, std::string_view type, const Array& values,
                  std::string_view interpolation) {
  const auto [entry, is_new] =
      properties_.try_emplace(name, Property{std::string(type), std::string(interpolation)});
  Property& property = entry->second;
  if (property.type != type || property.interpolation != interpolation) {
    throw Error(
        fmt::format("cannot write {} of {} as USD: its type or domain changes between frames", name, path_),
        "write a file per frame");
  }
  if (is_new || (values.version() != property.last.version() && !same_values(values, property.last))) {
    const size_t start = spool_.append("[").offset;
    const int planes = type == "texCoord2f" ? 2 : plane_count(values.type());
    format_rows(
        values.size(),
        [&](TextBuffer& text, size_t i) {
          if (i > 0) append(text, ", ");
          append_value(text, values, i, planes);
        },
        [&](std::string_view text) { spool_.append(text); });
    spool_.append("]");
    property.last_text = {start, spool_.size() - start};
  }
  if (frame == always) return;
  if (is_speed(name) && !has_speed_)
    has_speed_ = !same_values(values, Array::filled(values.size(), Vector{}));
  property.last = values;
  property.samples.resize(frame + 1);
  property.samples[frame] = property.last_text;
}

bool UsdPrim::Property::is_constant(size_t frame_count) const {
  return samples.empty() || size_t(std::ranges::count(samples, last_text)) == frame_count;
}

bool UsdPrim::is_moving(size_t frame_count) const {
  if (!has_speed_) return false;
  return frame_count == 1 || std::ranges::any_of(properties_, [&](const auto& entry) {
           return is_motion(entry.first) && !entry.second.is_constant(frame_count);
         });
}

void UsdPrim::write(OutputFile& file, const std::string& name, const Property& property,
                    std::span<const int> frame_numbers, const std::string& indent) const {
  const std::string declaration = fmt::format("{}{}[] {}", indent, property.type, name);
  const std::string metadata = property.interpolation.empty()
                                   ? "\n"
                                   : fmt::format(" (interpolation = \"{}\")\n", property.interpolation);
  const bool is_sampled =
      !property.is_constant(frame_numbers.size()) || (is_motion(name) && is_moving(frame_numbers.size()));
  // A lone frame also has its value for those who ask for no time.
  if (!is_sampled || frame_numbers.size() == 1) {
    file.write(declaration + " = ");
    spool_.copy(property.last_text, file);
    file.write(metadata);
  } else if (!property.interpolation.empty()) {
    file.write(declaration + metadata);
  }
  if (!is_sampled) return;
  file.write(declaration + ".timeSamples = {\n");
  for (size_t i = 0; i < frame_numbers.size(); ++i) {
    const Spool::Extent text = i < property.samples.size() ? property.samples[i] : Spool::Extent();
    file.write(fmt::format("{}    {}: {}", indent, frame_numbers[i], text.size == 0 ? "[]" : ""));
    spool_.copy(text, file);
    file.write(",\n");
  }
  file.write(indent + "}\n");
}

void UsdPrim::write(OutputFile& file, std::span<const int> frame_numbers, const std::string& indent) const {
  const std::string inner = indent + "    ";
  std::string metadata;
  if (!material_path_.empty()) metadata += inner + "prepend apiSchemas = [\"MaterialBindingAPI\"]\n";
  if (!display_name_.empty())
    metadata += fmt::format("{}displayName = {}\n", inner, usd_quoted(display_name_));
  if (!metadata.empty()) metadata = fmt::format(" (\n{}{})", metadata, indent);
  file.write(fmt::format("\n{0}def {1} \"{2}\"{3}\n{0}{{\n", indent, type_, name_, metadata));
  if (!material_path_.empty())
    file.write(fmt::format("{}rel material:binding = <{}>\n", inner, material_path_));
  for (const std::string& line : lines_) file.write(inner + line + '\n');
  for (const auto& [name, property] : properties_) write(file, name, property, frame_numbers, inner);
  for (const UsdPrim& each : children_) each.write(file, frame_numbers, inner);
  file.write(indent + "}\n");
}

}  // namespace scree::io
