#include <numeric>

#include "core/geometry/builtin.hpp"
#include "core/geometry/mesh.hpp"
#include "core/geometry/topology.hpp"
#include "core/io/conventions.hpp"
#include "core/io/readers/builtin_fit.hpp"
#include "core/io/readers/column_table.hpp"
#include "core/io/readers/gltf_file.hpp"
#include "core/io/readers/scanning.hpp"

namespace scree::io {
namespace {

using Values = GltfFile::Values;

/// The columns from `first` on, as many as the type has planes; zero past the last.
Array as_array(const Values& values, Type type, size_t first = 0) {
  Array array(type, values.count);
  for (int p = 0; p < plane_count(type); ++p) {
    const ColumnTable::Target target{array.edit_plane(p), has_float_planes(type) ? Type::Float : type};
    for (size_t i = 0; i < values.count; ++i) {
      const double value = first + p < values.width ? values.numbers[i * values.width + first + p] : 0;
      target.set(i, value);
    }
  }
  return array;
}

/// The material's KHR_texture_transform, if it has one, is applied here, as materials do not keep it.
Array as_uvs(const Values& values, const tinygltf::Value& transform) {
  const auto number = [&](const char* key, int index, double fallback) {
    if (!transform.Has(key)) return float(fallback);
    const tinygltf::Value& value =
        transform.Get(key).IsArray() ? transform.Get(key).Get(index) : transform.Get(key);
    return float(value.IsNumber() ? value.GetNumberAsDouble() : fallback);
  };
  const Vector offset{number("offset", 0, 0), number("offset", 1, 0)},
      scale{number("scale", 0, 1), number("scale", 1, 1)};
  const float cos = std::cos(number("rotation", 0, 0)), sin = std::sin(number("rotation", 0, 0));
  Array uvs(Type::Vector, values.count);
  const auto out = uvs.edit<Vector>();
  for (size_t i = 0; i < values.count; ++i) {
    const Vector uv = values.vector(i) * scale;
    out.set(i, {cos * uv.x + sin * uv.y + offset.x, 1 - (cos * uv.y - sin * uv.x + offset.y), 0});
  }
  return uvs;
}

const tinygltf::Value& texture_transform(const GltfFile& file, int material) {
  static const tinygltf::Value none;
  if (material < 0) return none;
  const auto& extensions = GltfFile::at(file.model.materials, material, "material")
                               .pbrMetallicRoughness.baseColorTexture.extensions;
  const auto found = extensions.find("KHR_texture_transform");
  return found != extensions.end() ? found->second : none;
}

/// Our writer notes each attribute's type in its accessor's extras.
Type custom_type(const tinygltf::Accessor& accessor, size_t width) {
  if (accessor.extras.Has("type")) {
    const std::optional<Type> noted = type_named(accessor.extras.Get("type").Get<std::string>());
    if (noted && is_plain(*noted) && size_t(plane_count(*noted)) == width) return *noted;
  }
  if (width > 1) return Type::Vector;
  return accessor.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT || accessor.normalized ? Type::Float
                                                                                        : Type::Int;
}

void add_custom(const Source& source, Attributes& points, std::string_view semantic,
                const tinygltf::Accessor& accessor, const Values& values) {
  std::string name = attribute_name(semantic.substr(1));
  // Other exporters write these names in capitals.
  if (!accessor.extras.Has("type") && !accessor.extras.Has("texts") &&
      std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; }))
    name = lower_case(name);
  const Type type = custom_type(accessor, values.width);
  if (name.empty()) name = misfit_name(name);
  Array array = as_array(values, type);
  if (type == Type::Int && accessor.extras.Has("texts") && accessor.extras.Get("texts").IsArray()) {
    std::vector<std::string> texts;
    for (const int32_t row : array.ints())
      texts.push_back(accessor.extras.Get("texts").Get(std::max(row, 0)).Get<std::string>());
    array = Array::of(texts);
  }
  auto [fit_name, fit] = fit_to_points(source, name, array, name == builtin::position.name);
  points.set(fit_name, std::move(fit));
  if (type == Type::Vector && values.width == 4)
    points.set(fit_name + "_w", as_array(values, Type::Float, 3));
}

Attributes read_points(const GltfFile& file, const tinygltf::Primitive& primitive) {
  const Values positions = file.values(primitive.attributes.at("POSITION"), 3, 3);
  Attributes points(positions.count);
  points.set(builtin::position.name, as_array(positions, Type::Vector));
  for (const auto& attribute : primitive.attributes) {
    const std::string& semantic = attribute.first;
    const auto values = [&](size_t least_width, size_t most_width) {
      Values read = file.values(attribute.second, least_width, most_width);
      if (read.count != points.size())
        fail("{} has {} elements, where POSITION has {}", excerpt(semantic), read.count, points.size());
      return read;
    };
    const std::string set =
        semantic.ends_with("_0") ? "" : attribute_name(semantic.substr(semantic.rfind('_') + 1));
    if (semantic == "NORMAL") {
      points.set(builtin::normal.name, as_array(values(3, 3), Type::Vector));
    } else if (semantic.starts_with("TEXCOORD_")) {
      points.set(std::string(uv_attribute) + set,
                 as_uvs(values(2, 2), texture_transform(file, set.empty() ? primitive.material : -1)));
    } else if (semantic.starts_with("COLOR_")) {
      const Values colors = values(3, 4);
      points.set("color" + set, as_array(colors, Type::Color));
      if (colors.width == 4) points.set(std::string(alpha_attribute) + set, as_array(colors, Type::Float, 3));
    } else if (semantic.starts_with('_')) {
      const Values custom = values(1, 16);
      if (custom.width <= 4)
        add_custom(file.source, points, semantic, file.model.accessors[attribute.second], custom);
    }
  }
  return points;
}

std::vector<int32_t> read_indices(const GltfFile& file, const tinygltf::Primitive& primitive,
                                  size_t point_count) {
  std::vector<int32_t> indices;
  if (primitive.indices < 0) {
    indices.resize(point_count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }
  for (const double index : file.values(primitive.indices, 1, 1).numbers) {
    if (!(index >= 0 && index < double(point_count))) {
      fail("accessor {}, element {}: the index {} is out of range, as there are {} vertices",
           primitive.indices, indices.size(), index, point_count);
    }
    indices.push_back(int32_t(index));
  }
  return indices;
}

/// The points of some primitives. Those that share their accessors share their points.
class PointPool {
 public:
  /// The primitive's indices, into the pool.
  std::vector<int32_t> add(const GltfFile& file, const tinygltf::Primitive& primitive) {
    const auto [entry, is_new] = known_.try_emplace(primitive.attributes, parts_.size());
    if (is_new) {
      parts_.push_back(read_points(file, primitive));
      starts_.push_back(starts_.back() + parts_.back().size());
      check_element_count(double(starts_.back()));
    }
    std::vector<int32_t> indices = read_indices(file, primitive, parts_[entry->second].size());
    for (int32_t& index : indices) index += int32_t(starts_[entry->second]);
    return indices;
  }
  Attributes finish() const { return concatenate(parts_); }

 private:
  std::map<std::map<std::string, int>, size_t> known_;
  std::vector<Attributes> parts_;
  std::vector<size_t> starts_{0};
};

void add_triangles(std::vector<int32_t>& corners, const std::vector<int32_t>& indices, int mode) {
  for (size_t i = 2; i < indices.size(); i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
    std::array triangle{indices[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2], indices[i - 1], indices[i]};
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1) std::swap(triangle[0], triangle[1]);
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  check_element_count(double(corners.size()));
  require_memory(corners.size() * sizeof(int32_t));
}

}  // namespace

GltfMesh read_gltf_mesh(GltfFile& file, const tinygltf::Mesh& mesh) {
  PointPool surface_points, loose_points;
  std::vector<int32_t> corners, starts, ends;
  std::vector<Array> materials;
  bool has_material = false;
  for (const tinygltf::Primitive& primitive : mesh.primitives) {
    if (!primitive.attributes.contains("POSITION")) continue;
    const int mode = primitive.mode;
    if (mode < 0 || mode > TINYGLTF_MODE_TRIANGLE_FAN) fail("the primitive mode {} is unknown", mode);
    if (mode >= TINYGLTF_MODE_TRIANGLES) {
      const size_t before = corners.size();
      add_triangles(corners, surface_points.add(file, primitive), mode);
      materials.push_back(
          Array::filled(Type::Material, (corners.size() - before) / 3, file.material(primitive.material)));
      has_material = has_material || primitive.material >= 0;
      continue;
    }
    std::vector<int32_t> indices = loose_points.add(file, primitive);
    if (mode == TINYGLTF_MODE_POINTS || indices.empty()) continue;
    if (mode == TINYGLTF_MODE_LINE_LOOP) indices.push_back(indices[0]);
    for (size_t i = 1; i < indices.size(); i += mode == TINYGLTF_MODE_LINE ? 2 : 1) {
      starts.push_back(indices[i - 1]);
      ends.push_back(indices[i]);
    }
  }
  GltfMesh result;
  if (!corners.empty()) {
    const Attributes points = surface_points.finish();
    result.surface =
        make_mesh(read(points, builtin::position), Array::filled(corners.size() / 3, 3), Array::of(corners));
    result.surface.points() = points;
    if (has_material) result.surface[Domain::Face].set(builtin::material.name, concatenate(materials));
  }
  result.loose.points() = loose_points.finish();
  if (!starts.empty()) {
    result.loose.edges() = Attributes(starts.size());
    result.loose.edges().set(builtin::point1.name, Array::of(starts));
    result.loose.edges().set(builtin::point2.name, Array::of(ends));
  }
  return result;
}

}  // namespace scree::io
