#include "core/render/coloring.hpp"

#include <stb/stb_easy_font.h>

#include "core/base/error.hpp"
#include "core/curves/curves.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"

namespace scree::io {
namespace {

Color from_hex(uint32_t rgb) {
  const auto channel = [&](unsigned shift) { return from_srgb(float((rgb >> shift) & 0xFFU) / 255); };
  return {channel(16), channel(8), channel(0)};
}

bool is_on_ramp(Type type) { return type == Type::Float || type == Type::Vector || type == Type::Rotation; }

float magnitude(const Array& values, size_t i) {
  if (values.type() == Type::Float) return values.view<float>()[i];
  if (values.type() == Type::Vector) return length(values.view<Vector>()[i]);
  return std::acos(saturate(std::abs(values.view<Rotation>()[i].w))) * 114.59156F;
}

void draw_text(Picture& picture, int left, int top, int zoom, std::string text) {
  struct Corner {
    float x, y, z;
    uint32_t color;
  };
  std::vector<std::array<Corner, 4>> boxes(16 * text.size());
  boxes.resize(
      stb_easy_font_print(0, 0, text.data(), nullptr, boxes.data(), int(boxes.size() * sizeof boxes[0])));
  for (const auto& box : boxes) {
    for (int y = top + zoom * int(box[0].y); y < std::min(top + zoom * int(box[2].y), picture.height); ++y) {
      for (int x = left + zoom * int(box[0].x); x < std::min(left + zoom * int(box[2].x), picture.width); ++x)
        picture.at(x, y) = {60, 64, 74};
    }
  }
}

}  // namespace

Color ramp_color(float fraction) {
  static const Color stops[] = {from_hex(0x2B3A94), from_hex(0x7240AE), from_hex(0xC04595),
                                from_hex(0xEE6A5A), from_hex(0xFBA238), from_hex(0xF7E04A)};
  const float place = saturate(fraction) * 5;
  const int first = std::min(int(place), 4);
  const Color a = stops[first], b = stops[first + 1];
  const float t = place - float(first);
  return {std::lerp(a.r, b.r, t), std::lerp(a.g, b.g, t), std::lerp(a.b, b.b, t)};
}

Color palette_color(uint32_t key) {
  static const Color colors[] = {from_hex(0x4C92D9), from_hex(0xF2A541), from_hex(0xE5604F),
                                 from_hex(0x45B5A2), from_hex(0x8F78CF), from_hex(0xF4D35E),
                                 from_hex(0x7FB95A), from_hex(0xEE8FA9), from_hex(0x3F64A8),
                                 from_hex(0xD97E45), from_hex(0x86CBE6)};
  return colors[key % std::size(colors)];
}

std::vector<bool> static_flags(const Component& component) {
  std::vector<bool> flags(component.points().size());
  const Array* motions =
      component.kind == ComponentKind::Physics ? component.points().find(builtin::motion.name) : nullptr;
  for (size_t i = 0; motions != nullptr && i < flags.size(); ++i) flags[i] = motions->text(i) == "static";
  return flags;
}

Coloring::Coloring(std::string_view attribute) : name_(split_spelling(attribute).first) {}

std::optional<Array> Coloring::values_on(const Component& component) const {
  const Array* stored = component.points().find(name_);
  if (stored != nullptr && can_be_field(stored->type())) return *stored;
  if (name_ == builtin::id.name && component.kind != ComponentKind::Mesh)
    return read(component.points(), builtin::id);
  return std::nullopt;
}

void Coloring::note_attributes(const Geometry& frame) {
  for (const ComponentKind kind : all_components) {
    if (name_.empty() || frame.size(kind) == 0) continue;
    for (const Attributes& attributes : frame.find(kind)->domains) {
      for (const auto& [name, array] : attributes) {
        if (!is_private(name)) others_.insert(spelling_of(name, array.type()));
      }
    }
  }
}

void Coloring::survey(const Geometry& frame, size_t sample_budget) {
  if (name_.empty()) return;
  for (const ComponentKind kind : all_components) {
    if (frame.size(kind) == 0) continue;
    const std::vector<bool> is_static = static_flags(*frame.find(kind));
    found_ = found_ || values_on(*frame.find(kind));
    for (const Domain domain : all_domains) {
      for (const auto& [name, array] : (*frame.find(kind))[domain]) {
        if (name != name_ || is_private(name)) continue;
        found_ = true;
        for (size_t i = 0; is_on_ramp(array.type()) && i < array.size();
             i += 1 + array.size() / sample_budget) {
          if (std::isfinite(magnitude(array, i)) && (domain != Domain::Point || !is_static[i]))
            samples_.push_back(magnitude(array, i));
        }
      }
    }
  }
}

void Coloring::finish() {
  if (!name_.empty() && !found_ && !others_.empty()) {
    const std::vector<std::string> others(others_.begin(), others_.end());
    throw Error(fmt::format("there is no attribute '{}' to color by", name_),
                "the attributes are " + listed(others));
  }
  if (samples_.empty()) return;
  // A few extreme values would leave all the others one color.
  std::ranges::sort(samples_);
  const size_t skipped = samples_.size() / 100;
  const bool rest_is_flat = samples_[skipped] == samples_[samples_.size() - 1 - skipped];
  range_.low = samples_[rest_is_flat ? 0 : skipped];
  range_.high = samples_[samples_.size() - 1 - (rest_is_flat ? 0 : skipped)];
}

Array Coloring::colors_of(const Array& values) const {
  if (values.type() == Type::Color) return values;
  Array colors(Type::Color, values.size());
  const auto out = colors.edit<Color>();
  for (size_t i = 0; i < values.size(); ++i) {
    if (is_on_ramp(values.type())) {
      out.set(i, ramp_color((magnitude(values, i) - range_.low) / (range_.high - range_.low)));
    } else {
      uint64_t key = values.type() == Type::String ? 0 : values.plane()[i];
      for (const char c : values.type() == Type::String ? values.text(i) : "") key = key * 31 + uint8_t(c);
      out.set(i, palette_color(uint32_t(key)));
    }
  }
  return colors;
}

std::optional<Array> Coloring::point_colors(const Component& component) const {
  if (name_.empty()) {
    const Array* stored = find_typed(component.points(), builtin::color.name, Type::Color);
    return stored != nullptr ? std::optional(*stored) : std::nullopt;
  }
  const std::optional<Array> values = values_on(component);
  return values ? colors_of(*values) : Array::filled(component.points().size(), neutral_color);
}

std::optional<Array> Coloring::edge_colors(const Component& component) const {
  const Array* values = component.edges().find(name_.empty() ? builtin::color.name : name_);
  if (values != nullptr) return colors_of(*values);
  // A curve's segment has the color of the point that it starts at.
  const std::optional<Array> colors =
      component.points().find(on_curve_attribute) != nullptr ? point_colors(component) : std::nullopt;
  if (!colors) return std::nullopt;
  return gather(*colors, read(component.edges(), builtin::point1).ints());
}

std::optional<Array> Coloring::corner_colors(const Component& mesh) const {
  for (const Domain domain : {Domain::Corner, Domain::Face, Domain::Point}) {
    const Array* stored = mesh[domain].find(name_);
    if (stored != nullptr && can_be_field(stored->type()))
      return colors_of(*at_corners(mesh, name_, stored->type()));
  }
  return std::nullopt;
}

void Coloring::draw_legend(Picture& picture) const {
  if (samples_.empty() || picture.width < 200 || picture.height < 100) return;
  const int zoom = std::max(1, std::min(picture.height / 270, picture.width / 200));
  const int left = 10 * zoom, width = 96 * zoom, top = picture.height - 24 * zoom;
  for (int x = 0; x < width; ++x) {
    const Color color = ramp_color(float(x) / float(width - 1));
    for (int y = top; y < top + 5 * zoom; ++y)
      picture.at(left + x, y) = {to_byte(to_srgb(color.r)), to_byte(to_srgb(color.g)),
                                 to_byte(to_srgb(color.b))};
  }
  // With an exponent, four digits would make the two labels meet.
  const auto label = [](float value) {
    return fmt::format("{:.{}g}", value, std::abs(value) < 1e4F ? 4 : 2);
  };
  std::string title = name_.substr(0, 60), high = label(range_.high);
  std::ranges::replace_if(title, [](char c) { return c < ' ' || c > '~'; }, '?');
  draw_text(picture, left, top - 11 * zoom, zoom, title);
  draw_text(picture, left, top + 8 * zoom, zoom, label(range_.low));
  draw_text(picture, left + width - zoom * stb_easy_font_width(high.data()), top + 8 * zoom, zoom, high);
}

Tints::Tints(const Component& component, const Coloring& coloring, std::optional<Array> colors)
    : ids_(read(component.points(), builtin::id)),
      colors_(std::move(colors)),
      is_scenery_(static_flags(component)),
      shows_attribute_(!coloring.name().empty()) {
  if (std::ranges::count(is_scenery_, false) == 0) is_scenery_.flip();
}

Tints::Tint Tints::operator[](size_t point) const {
  if (!is_scenery_[point])
    return colors_ ? Tint{colors_->view<Color>()[point], true} : Tint{palette_color(ids_.plane()[point])};
  // White is what a join gives to those that had no color.
  if (!colors_ || shows_attribute_ || colors_->view<Color>()[point] == Color{1, 1, 1}) return {neutral_color};
  return {colors_->view<Color>()[point], true};
}

}  // namespace scree::io
