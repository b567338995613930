#include "core/io/readers/gltf_mesh.hpp"

#include <numeric>

#include "core/base/algorithms.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/topology.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/readers/columns.hpp"
#include "core/io/readers/gltf_attributes.hpp"
#include "core/io/readers/gltf_compression.hpp"
#include "core/io/readers/scanning.hpp"
#include "core/mesh/mesh.hpp"

namespace scree::io {
namespace {

enum class Mode : uint8_t { Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan };

Array as_uvs(const GltfValues& values, const Texture::Placement& transform) {
  const float cos = std::cos(transform.rotation), sin = std::sin(transform.rotation);
  Array uvs(Type::Vector, values.count);
  const auto out = uvs.edit<Vector>();
  for (size_t i = 0; i < values.count; ++i) {
    const float u = float(values.row(i)[0]) * transform.scale_u,
                v = float(values.row(i)[1]) * transform.scale_v;
    out.set(i, {cos * u + sin * v + transform.offset_u, 1 - (cos * v - sin * u + transform.offset_v), 0});
  }
  return uvs;
}

/// The least and the most numbers for a vertex. Nothing for an attribute that is not read.
std::optional<std::pair<size_t, size_t>> widths_for(std::string_view semantic) {
  if (semantic == "POSITION" || semantic == "NORMAL") return {{3, 3}};
  if (semantic.starts_with("TEXCOORD_")) return {{2, 2}};
  if (semantic.starts_with("COLOR_")) return {{3, 4}};
  if (semantic.starts_with("JOINTS_") || semantic.starts_with("WEIGHTS_")) return {{1, 4}};
  if (semantic.starts_with('_')) return {{1, 16}};
  return std::nullopt;
}

GltfVertices read_vertices(GltfFile& file, const JsonValue& accessors, const GltfVertices& decoded) {
  GltfVertices vertices;
  for (const std::string& semantic : accessors.keys()) {
    const auto widths = widths_for(semantic);
    // Tangents follow from the normals and the texture coordinates.
    if (!widths && semantic != "TANGENT")
      file.warn(fmt::format("the attribute {} is left out, as it is not known", excerpt(semantic)));
    const std::optional<size_t> accessor = widths ? accessors.member(semantic).index() : std::nullopt;
    if (!accessor) continue;
    file.width_of(*accessor, widths->first, widths->second);
    vertices[semantic] = decoded.contains(semantic) ? decoded.at(semantic) : file.values(*accessor, 1, 16);
  }
  for (const auto& [semantic, values] : vertices) {
    if (const size_t count = vertices.at("POSITION").count; values.count != count)
      fail("{} has {} elements, where POSITION has {}", excerpt(semantic), values.count, count);
  }
  return vertices;
}

Attributes as_points(GltfFile& file, const GltfMaterials& materials, const JsonValue& accessors,
                     const GltfVertices& vertices) {
  Attributes points(vertices.at("POSITION").count);
  points.set(builtin::position.name, as_array(vertices.at("POSITION"), Type::Vector));
  for (const auto& [semantic, values] : vertices) {
    const size_t accessor = accessors.member(semantic).whole();
    const std::string set =
        semantic.ends_with("_0") ? "" : attribute_name(semantic.substr(semantic.rfind('_') + 1));
    if (semantic == "NORMAL") {
      points.set(builtin::normal.name, as_array(values, Type::Vector));
    } else if (semantic.starts_with("TEXCOORD_")) {
      points.set(std::string(uv_attribute) + set, as_uvs(values, materials.shared_transform(accessor)));
    } else if (semantic.starts_with("COLOR_")) {
      points.set("color" + set, as_array(values, Type::Color));
      if (values.width == 4) points.set(std::string(alpha_attribute) + set, as_array(values, Type::Float, 3));
    } else if (semantic.starts_with('_')) {
      add_custom(file, points, semantic, file.accessor(accessor), values, std::array{builtin::position.name});
    }
  }
  return points;
}

std::vector<int32_t> read_indices(GltfFile& file, const JsonValue& primitive, size_t point_count) {
  std::vector<int32_t> indices;
  const std::optional<size_t> accessor = primitive.member("indices").index();
  if (!accessor) {
    indices.resize(point_count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }
  for (const double index : file.values(*accessor, 1, 1).numbers) {
    if (!(index >= 0 && index < double(point_count))) {
      fail("accessor {}, element {}: the index {} is out of range, as there are {} vertices", *accessor,
           indices.size(), index, point_count);
    }
    indices.push_back(int32_t(index));
  }
  return indices;
}

/// The same for primitives that have the same points.
std::string key_of(const JsonValue& primitive) {
  std::vector<JsonValue> tables = primitive.member("targets").items();
  tables.push_back(primitive.member("attributes"));
  std::string key =
      fmt::format("{}", primitive.extension("KHR_draco_mesh_compression").member("bufferView").number(-1));
  for (const JsonValue& accessors : tables) {
    key += ';';
    for (const std::string& semantic : accessors.keys())
      key += fmt::format("{}={},", semantic, accessors.member(semantic).number(-1));
  }
  return key;
}

/// The points of some primitives. Those that share their accessors share their points.
class PointPool {
 public:
  PointPool(GltfFile& file, const GltfMaterials& materials, GltfDeform deform)
      : file_(file), materials_(materials), deform_(deform) {}

  struct Drawn {
    Mode mode;
    /// Into the pool.
    std::vector<int32_t> indices;
    bool is_mirrored;
  };

  Drawn add(const JsonValue& primitive, Mode mode) {
    const std::optional<DracoPrimitive> draco = decode_draco(file_, primitive);
    const auto [entry, is_new] = known_.try_emplace(key_of(primitive), parts_.size());
    if (is_new) {
      const JsonValue accessors = primitive.member("attributes");
      GltfVertices vertices = read_vertices(file_, accessors, draco ? draco->vertices : GltfVertices());
      const bool is_mirrored = deform_(primitive, vertices);
      parts_.push_back({as_points(file_, materials_, accessors, vertices), int32_t(size_), is_mirrored});
      check_element_count(double(size_ += parts_.back().points.size()));
    }
    const Part& part = parts_[entry->second];
    Drawn drawn{mode, {}, part.is_mirrored};
    if (draco && !draco->indices.empty() && mode >= Mode::Triangles) {
      if (size_t(std::ranges::max(draco->indices)) >= part.points.size())
        primitive.fail("has too few vertices");
      drawn = {Mode::Triangles, draco->indices, part.is_mirrored};
    } else {
      drawn.indices = read_indices(file_, primitive, part.points.size());
    }
    for (int32_t& index : drawn.indices) index += part.start;
    return drawn;
  }

  Attributes finish() {
    std::vector<Attributes*> each;
    for (Part& part : parts_) each.push_back(&part.points);
    complete_alphas(each);
    std::vector<Attributes> points;
    for (const Part& part : parts_) points.push_back(part.points);
    return concatenate(points);
  }

 private:
  struct Part {
    Attributes points;
    int32_t start;
    bool is_mirrored;
  };

  GltfFile& file_;
  const GltfMaterials& materials_;
  GltfDeform deform_;
  std::map<std::string, size_t> known_;
  std::vector<Part> parts_;
  size_t size_ = 0;
};

void add_triangles(std::vector<int32_t>& corners, const PointPool::Drawn& drawn) {
  const auto& [mode, indices, is_mirrored] = drawn;
  for (size_t i = 2; i < indices.size(); i += mode == Mode::Triangles ? 3 : 1) {
    std::array triangle{indices[mode == Mode::TriangleFan ? 0 : i - 2], indices[i - 1], indices[i]};
    if ((mode == Mode::TriangleStrip && i % 2 == 1) != is_mirrored) std::swap(triangle[0], triangle[1]);
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  }
  check_element_count(double(corners.size()));
  require_memory(corners.size() * sizeof(int32_t));
}

}  // namespace

bool draws_triangles(const JsonValue& primitive) {
  return primitive.member("mode").index().value_or(size_t(Mode::Triangles)) >= size_t(Mode::Triangles);
}

void complete_alphas(std::span<Attributes* const> parts) {
  const auto has_alpha = [](const Attributes* points) {
    return points->find(builtin::color.name) != nullptr &&
           find_typed(*points, alpha_attribute, Type::Float) != nullptr;
  };
  if (std::ranges::none_of(parts, has_alpha)) return;
  for (Attributes* points : parts) {
    if (points->find(alpha_attribute) == nullptr)
      points->set(alpha_attribute, Array::filled(points->size(), 1.0F));
  }
}

GltfMesh read_gltf_mesh(GltfFile& file, GltfMaterials& materials, const JsonValue& mesh, GltfDeform deform) {
  PointPool surface_points(file, materials, deform), loose_points(file, materials, deform);
  std::vector<int32_t> corners, starts, ends, shown;
  std::vector<Array> face_materials;
  bool has_material = false;
  for (const JsonValue& primitive : mesh.member("primitives").items()) {
    if (!primitive.member("attributes").member("POSITION").index()) {
      file.warn("primitives without positions are left out");
      continue;
    }
    const size_t number = primitive.member("mode").index().value_or(size_t(Mode::Triangles));
    if (number > size_t(Mode::TriangleFan)) fail("the primitive mode {} is unknown", number);
    PointPool::Drawn drawn =
        (draws_triangles(primitive) ? surface_points : loose_points).add(primitive, Mode(number));
    auto& [mode, indices, is_mirrored] = drawn;
    if (indices.size() % (mode == Mode::Triangles ? 3 : mode == Mode::Lines ? 2 : 1) != 0)
      file.warn(primitive.place() + " ends with an incomplete triangle or line, which is left out");
    if (mode >= Mode::Triangles) {
      const size_t before = corners.size();
      add_triangles(corners, drawn);
      const ObjectPtr material = materials.material_of(primitive);
      face_materials.push_back(Array::filled(Type::Material, (corners.size() - before) / 3, material));
      has_material = has_material || material;
      continue;
    }
    shown.insert(shown.end(), indices.begin(), indices.end());
    if (mode == Mode::Points || indices.empty()) continue;
    if (mode == Mode::LineLoop) indices.push_back(indices[0]);
    for (size_t i = 1; i < indices.size(); i += mode == Mode::Lines ? 2 : 1) {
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
    if (has_material) result.surface[Domain::Face].set(builtin::material.name, concatenate(face_materials));
  }
  result.loose.points() = loose_points.finish();
  if (starts.empty()) {
    // Indices may pick only some of the points.
    sort_unique(shown);
    if (shown.size() < result.loose.points().size()) {
      result.loose.points() = gather(result.loose.points(), shown);
      result.picked = std::move(shown);
    }
  } else {
    result.loose.edges() = Attributes(starts.size());
    result.loose.edges().set(builtin::point1.name, Array::of(starts));
    result.loose.edges().set(builtin::point2.name, Array::of(ends));
  }
  return result;
}

}  // namespace scree::io
