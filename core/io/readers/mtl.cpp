#include "core/io/readers/mtl.hpp"

#include "core/base/files.hpp"
#include "core/base/function_ref.hpp"
#include "core/io/conventions.hpp"
#include "core/io/readers/scanning.hpp"

namespace scree::io {
namespace {

using ImageLoader = FunctionRef<std::shared_ptr<const Image>(const std::string& reference)>;

/// Takes up to `most` finite numbers, and stops at a word that is none.
std::vector<float> take_numbers(std::string_view& text, size_t most) {
  std::vector<float> numbers;
  for (std::string_view rest = text; numbers.size() < most; text = rest) {
    const std::optional<double> number = obj_number(take_word(rest));
    if (!number || !std::isfinite(float(*number))) break;
    numbers.push_back(float(*number));
  }
  return numbers;
}

/// A material as its statements give it. What one means may depend on another that comes later.
struct Stated {
  ObjectPtr finish() {
    // Programs show a texture in place of its value, whatever that is.
    if (material.base_color_texture) material.base_color = {1, 1, 1};
    if (material.emission_texture && material.emission == Color{}) material.emission = {1, 1, 1};
    if (material.metallic_texture) material.metallic = 1;
    // Some exporters write Pr 0 for a roughness that was never set.
    material.roughness = material.roughness_texture ? 1
                         : roughness && (*roughness > 0 || !shininess)
                             ? *roughness
                             : 1 - std::sqrt(saturate(shininess.value_or(1) / 1000));
    material.alpha = dissolve.value_or(1 - transparency.value_or(0));
    if (material.alpha < 1 || material.alpha_texture) material.alpha_mode = Material::AlphaMode::Blend;
    if (material.bump_texture.image == material.normal_texture.image)
      material.normal_texture = std::exchange(material.bump_texture, {});
    return std::make_shared<const Material>(material);
  }

  Material material;
  std::optional<float> dissolve, transparency, shininess, roughness;
  /// The files that the maps name, by their keywords.
  std::map<std::string, std::string> references;
};

class MtlReader {
 public:
  MtlReader(const Source& source, const std::string& path, ImageLoader load_image)
      : source_(source), path_(path), load_image_(load_image) {}

  void read(std::string_view text, std::map<std::string, ObjectPtr>& materials) {
    is_from_blender_ = text.starts_with("# Blender");
    std::vector<Stated> stated;
    Lines lines(text);
    for (std::string_view line; lines.next(line);) {
      const std::string keyword = lower_case(take_word(line));
      if (keyword == "newmtl") {
        require_memory(stated.size() * 3 * sizeof(Stated));
        stated.emplace_back().material.name = trim(line);
      } else if (!stated.empty() && !read_statement(stated.back(), keyword, trim(line))) {
        unreadable_.push_back(lines.number());
      }
    }
    for (Stated& each : stated) {
      // The ambient map is most often the diffuse one again.
      if (each.references.contains("map_ka") && each.references["map_ka"] != each.references["map_kd"])
        left_out_.insert("'map_ka'");
      if (!each.material.name.empty()) materials[each.material.name] = each.finish();
    }
    if (!unreadable_.empty()) {
      source_.warn(fmt::format(
          "line {} of '{}'{} left out, for want of plain numbers", unreadable_[0], path_,
          unreadable_.size() > 1 ? fmt::format(" and {} more are", unreadable_.size() - 1) : " is"));
    }
    if (!left_out_.empty())
      source_.warn(fmt::format("its materials are read without {}",
                               listed({left_out_.begin(), left_out_.end()}, "or")));
  }

 private:
  Texture Material::* slot_for(const std::string& keyword) const {
    static const std::map<std::string, Texture Material::*> slots{
        {"map_kd", &Material::base_color_texture}, {"map_ke", &Material::emission_texture},
        {"map_d", &Material::alpha_texture},       {"map_pr", &Material::roughness_texture},
        {"map_pm", &Material::metallic_texture},   {"map_ao", &Material::occlusion_texture},
        {"norm", &Material::normal_texture},       {"map_kn", &Material::normal_texture},
        {"bump", &Material::bump_texture},         {"map_bump", &Material::bump_texture}};
    if (const auto found = slots.find(keyword); found != slots.end()) return found->second;
    // Blender puts its roughness and metallic where the format has the highlight and the reflection.
    if (is_from_blender_ && keyword == "map_ns") return &Material::roughness_texture;
    if (is_from_blender_ && (keyword == "refl" || keyword == "map_refl")) return &Material::metallic_texture;
    return nullptr;
  }

  /// False if it lacks its numbers.
  bool read_statement(Stated& stated, const std::string& keyword, std::string_view values) {
    Material& material = stated.material;
    if (const auto slot = slot_for(keyword); slot != nullptr || keyword == "map_ka") {
      Texture texture = take_options(values);
      const std::string& reference = stated.references[keyword] = unquoted(values);
      if (slot == nullptr || reference.empty()) return true;
      texture.image = load_image_(reference);
      if (slot != &Material::normal_texture && slot != &Material::bump_texture) texture.strength = 1;
      if (slot == &Material::base_color_texture) texture.channel = Texture::Channel::Auto;
      if (texture) material.*slot = std::move(texture);
      return true;
    }
    if (keyword.starts_with("map_") || keyword == "disp" || keyword == "decal" || keyword == "refl") {
      if (!values.empty()) left_out_.insert(excerpt(keyword));
      return true;
    }
    if (keyword == "d" && values.starts_with("-halo")) take_word(values);
    values = values.substr(0, values.find('#'));
    const std::vector<float> numbers = take_numbers(values, 3);
    const std::optional<float> first = numbers.empty() ? std::nullopt : std::optional(numbers[0]);
    if (keyword == "kd" || keyword == "ke") {
      if (numbers.size() != 1 && numbers.size() != 3) return false;
      // One number is a gray.
      (keyword == "kd" ? material.base_color : material.emission) = {numbers[0], numbers[numbers.size() / 2],
                                                                     numbers.back()};
    } else if (keyword == "pm") {
      material.metallic = first.value_or(0);
    } else if (keyword == "d" || keyword == "tr") {
      (keyword == "d" ? stated.dissolve : stated.transparency) = first;
    } else if (keyword == "ns" || keyword == "pr") {
      (keyword == "ns" ? stated.shininess : stated.roughness) = first;
    } else {
      return true;
    }
    return first.has_value();
  }

  static std::string unquoted(std::string_view name) {
    name = trim(name);
    const bool is_quoted = name.size() > 1 && name.starts_with('"') && name.ends_with('"');
    return std::string(is_quoted ? name.substr(1, name.size() - 2) : name);
  }

  /// Leaves the file's name, which may have spaces or start with a dash.
  Texture take_options(std::string_view& text) {
    Texture texture;
    for (std::string_view rest = text;; text = rest) {
      const std::string option = lower_case(take_word(rest));
      if (trim(rest).empty() || !take_option(option, rest, texture)) return texture;
    }
  }

  bool take_option(const std::string& option, std::string_view& text, Texture& texture) {
    const auto numbers = [&](size_t most, float fallback) {
      std::vector<float> taken = take_numbers(text, most);
      taken.resize(most, fallback);
      return taken;
    };
    if (option == "-s") {
      const std::vector<float> scale = numbers(3, 1);
      std::tie(texture.placement.scale_u, texture.placement.scale_v) = std::pair(scale[0], scale[1]);
    } else if (option == "-o") {
      const std::vector<float> offset = numbers(3, 0);
      std::tie(texture.placement.offset_u, texture.placement.offset_v) = std::pair(offset[0], offset[1]);
    } else if (option == "-bm") {
      texture.strength = numbers(1, 1)[0];
    } else if (option == "-t") {
      if (numbers(3, 0) != std::vector<float>(3)) left_out_.insert("the option -t");
    } else if (option == "-mm") {
      if (const auto range = numbers(2, 1); range[0] != 0 || range[1] != 1)
        left_out_.insert("the option -mm");
    } else if (option == "-clamp") {
      if (lower_case(take_word(text)) == "on")
        texture.sampler.wrap_u = texture.sampler.wrap_v = Texture::Wrap::Clamp;
    } else if (option == "-blendu" || option == "-blendv") {
      if (lower_case(take_word(text)) == "off") texture.sampler.magnify = Texture::Filter::Nearest;
    } else if (option == "-imfchan") {
      const size_t channel = std::string_view("lrgbm").find(lower_case(take_word(text)));
      texture.channel =
          channel != std::string_view::npos ? Texture::Channel(channel) : Texture::Channel::Auto;
    } else if (option == "-boost" || option == "-cc" || option == "-colorspace" || option == "-texres" ||
               option == "-type") {
      take_word(text);
    } else {
      return false;
    }
    return true;
  }

  const Source& source_;
  const std::string& path_;
  ImageLoader load_image_;
  bool is_from_blender_ = false;
  std::vector<size_t> unreadable_;
  std::set<std::string> left_out_;
};

}  // namespace

std::optional<double> obj_number(std::string_view word) {
  if (const auto number = parse_number(word)) return number;
  std::string with_point(word);
  std::ranges::replace(with_point, ',', '.');
  return word.ends_with(',') ? std::nullopt : parse_number(with_point);
}

void MaterialLibrary::load_line(std::string_view line) {
  if (!lines_.emplace(line).second) return;
  while (!(line = trim(line)).empty()) {
    const size_t found = lower_case(line).find(".mtl ");
    std::string name(line.substr(0, found == std::string::npos ? found : found + 4));
    line.remove_prefix(name.size());
    std::ranges::replace(name, '\\', '/');
    std::erase(name, '"');
    load(path_beside(source_.path, name));
  }
}

void MaterialLibrary::load(const std::string& path) {
  std::optional<FileContents> contents;
  try {
    contents = read_file(path);
  } catch (const Unreadable& error) {
    source_.warn(fmt::format("its materials stay plain: {}", error.what()));
    lacks_library_ = true;
    return;
  }
  const auto load_image = [&](const std::string& reference) {
    const auto [entry, is_new] = images_.try_emplace(path_beside(path, reference));
    if (is_new) entry->second = read_image(source_, path, reference);
    return entry->second;
  };
  std::string storage;
  MtlReader(source_, path, load_image).read(decode_text(contents->view(), storage), materials_);
}

ObjectPtr MaterialLibrary::find(const std::string& name) {
  ObjectPtr& material = materials_[name];
  if (material || name.empty()) return material;
  // This is how Blender says that a face has none.
  if (name != "(null)" && name != "None") undefined_.push_back(name);
  const auto plain = std::make_shared<Material>();
  plain->name = name;
  return material = plain;
}

void MaterialLibrary::warn_of_undefined() const {
  if (undefined_.empty() || lines_.empty() || lacks_library_) return;
  source_.warn(fmt::format(
      "the material {}{} plain, as no library has that name", excerpt(undefined_[0]),
      undefined_.size() > 1 ? fmt::format(" and {} more stay", undefined_.size() - 1) : " stays"));
}

}  // namespace scree::io
