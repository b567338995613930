#include "core/curves/curves.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/writers/glb_file.hpp"
#include "core/mesh/mesh.hpp"

namespace scree::io {
namespace {

using Use = GlbFile::Use;

constexpr int points_mode = 0, lines_mode = 1, triangles_mode = 4;

std::vector<float> interleaved_y_up(size_t count, FunctionRef<Vector(size_t)> value) {
  std::vector<float> numbers;
  numbers.reserve(3 * count);
  for (size_t i = 0; i < count; ++i) {
    const Vector v = to_y_up(value(i));
    numbers.insert(numbers.end(), {v.x, v.y, v.z});
  }
  return numbers;
}

std::vector<float> interleaved_y_up(const Array& vectors) {
  return interleaved_y_up(vectors.size(), [&](size_t i) { return vectors.view<Vector>()[i]; });
}

std::vector<std::string> public_names(const Attributes& attributes) {
  std::vector<std::string> names;
  for (const auto& entry : attributes) {
    if (!is_private(entry.name)) names.push_back(entry.name);
  }
  return names;
}

/// glTF numbers the sets without gaps.
int uv_sets_of(const Material* material) {
  int count = 0;
  for (const TextureSlot& slot : texture_slots) {
    if (material != nullptr && material->*slot.member)
      count = std::max(count, (material->*slot.member).uv_set + 1);
  }
  return count;
}

/// glTF wants every normal to have length one. A mesh with none needs none.
Component without_zero_normals(Component mesh) {
  const auto has_normals = [](const Attributes& attributes) {
    return find_typed(attributes, builtin::normal.name, Type::Vector) != nullptr;
  };
  if (mesh[Domain::Corner].size() > 0 &&
      (has_normals(mesh.points()) || has_normals(mesh[Domain::Face]) || has_normals(mesh[Domain::Corner])))
    mesh[Domain::Corner].set(builtin::normal.name, unit_normals(mesh));
  return mesh;
}

}  // namespace

GlbMesh::GlbMesh(GlbFile& file, const Prototype& prototype)
    : file_(file),
      name_(prototype.name),
      mesh_(
          split_at_seams(without_zero_normals(prototype.mesh), public_names(prototype.mesh[Domain::Face]))) {
  if (mesh_.points().size() == 0) return;
  const Array materials = read(mesh_[Domain::Face], builtin::material);
  std::map<Word, std::vector<int32_t>> by_material;
  for (const Triangle& triangle : triangulate(mesh_)) {
    std::vector<int32_t>& indices = by_material[materials.plane()[triangle.face]];
    indices.insert(indices.end(), triangle.points.begin(), triangle.points.end());
  }
  int uv_sets = 0;
  for (const auto& [row, indices] : by_material) {
    primitives_.push_back({triangles_mode, file.add_indices(indices), materials.table()[row]});
    uv_sets = std::max(uv_sets, uv_sets_of(static_cast<const Material*>(materials.table()[row].get())));
  }
  const bool is_of_curves = mesh_.points().find(on_curve_attribute) != nullptr && mesh_.edges().size() > 0;
  if (primitives_.empty() && !is_of_curves) primitives_.push_back({points_mode});
  const Array first = read(mesh_.edges(), builtin::point1), second = read(mesh_.edges(), builtin::point2);
  std::vector<int32_t> ends;
  for (const int32_t edge : loose_edges(prototype.mesh))
    ends.insert(ends.end(), {first.ints()[edge], second.ints()[edge]});
  if (!ends.empty()) primitives_.push_back({lines_mode, file.add_indices(ends)});
  if (public_names(mesh_.edges()).size() > 2)
    file.output.warn("GLB cannot hold the attributes of edges", "write .ply to keep them");
  add_vertices(uv_sets);
}

void GlbMesh::add_vertices(int needed_uv_sets) {
  Attributes rest = mesh_.points();
  const size_t count = rest.size();
  const auto take = [&](std::string_view name, Type type) {
    const Array* stored = find_typed(rest, name, type);
    std::optional<Array> taken = stored != nullptr ? std::optional(*stored) : std::nullopt;
    if (taken) rest.remove(name);
    return taken;
  };
  materialize(rest, builtin::position);
  attributes_["POSITION"] =
      file_.add_floats(interleaved_y_up(*take(builtin::position.name, Type::Vector)), 3, Use::Positions);
  if (const auto normals = take(builtin::normal.name, Type::Vector)) {
    const auto unit = [&](size_t i) { return unit_or(normals->view<Vector>()[i], {0, 0, 1}); };
    attributes_["NORMAL"] = file_.add_floats(interleaved_y_up(count, unit), 3, Use::Vertices);
  }
  for (int set = 0;; ++set) {
    const auto uvs = take(uv_name(set), Type::Vector);
    if (!uvs && set >= needed_uv_sets) break;
    std::vector<float> numbers(2 * count);
    for (size_t i = 0; uvs && i < count; ++i) {
      numbers[2 * i] = uvs->plane<float>(0)[i];
      numbers[2 * i + 1] = 1 - uvs->plane<float>(1)[i];
    }
    attributes_[fmt::format("TEXCOORD_{}", set)] = file_.add_floats(std::move(numbers), 2, Use::Vertices);
  }
  if (const auto colors = take(builtin::color.name, Type::Color)) {
    const auto alphas = take(alpha_attribute, Type::Float);
    std::vector<float> numbers;
    for (size_t i = 0; i < count; ++i) {
      for (int p = 0; p < 3; ++p) numbers.push_back(saturate(colors->plane<float>(p)[i]));
      if (alphas) numbers.push_back(saturate(alphas->plane<float>()[i]));
    }
    attributes_["COLOR_0"] = file_.add_floats(std::move(numbers), alphas ? 4 : 3, Use::Vertices);
  }
  for (const auto& [name, array] : rest) {
    if (!is_private(name)) add_custom(name, array);
  }
}

void GlbMesh::add_custom(const std::string& name, const Array& array) {
  const Type type = array.type();
  const int width = plane_count(type);
  const Array values = type == Type::String ? concatenate(std::span(&array, 1)) : array;
  std::vector<float> numbers;
  bool exact = true;
  const bool is_direction = std::ranges::count(turning_vectors, name, &Builtin::name) > 0;
  for (size_t i = 0; i < values.size(); ++i) {
    Words words = values.words(i);
    if (is_direction) words = to_words(to_y_up(from_words<Vector>(words)));
    if (name == builtin::rotation.name) words = to_words(to_y_up(from_words<Rotation>(words)));
    if (name == builtin::scale.name) words = to_words(swap_up(from_words<Vector>(words)));
    for (int p = 0; p < width; ++p)
      numbers.push_back(has_float_planes(type) ? std::bit_cast<float>(words[p]) : float(int32_t(words[p])));
    exact = exact && (has_float_planes(type) || int64_t(numbers.back()) == int32_t(words[0]));
  }
  if (!exact)
    file_.output.warn(
        fmt::format("{} is rounded, as GLB holds whole numbers only up to 2^24", spelling_of(name, type)));
  Json extras{{"type", name_of(type == Type::String ? Type::Int : type)}};
  if (type == Type::String) {
    for (const ObjectPtr& row : values.table())
      extras["texts"].push_back(row ? static_cast<const Text&>(*row).value : "");
  }
  attributes_['_' + name] = file_.add_floats(std::move(numbers), width, Use::Vertices, extras);
}

void GlbMesh::add_target(const Component& moved) {
  const Array vertices = read(mesh_[Domain::Corner], builtin::corner_point);
  const Component shaded = without_zero_normals(moved);
  Json target = Json::object();
  for (const Builtin* attribute : {&builtin::position, &builtin::normal}) {
    const Array* base = mesh_.points().find(attribute->name);
    const std::optional<Array> values = at_corners(shaded, attribute->name, Type::Vector);
    if (base == nullptr || !values) continue;
    Array shifts = Array::filled(base->size(), Vector{});
    const auto out = shifts.edit<Vector>();
    for (size_t c = 0; c < vertices.size(); ++c)
      out.set(vertices.ints()[c], values->view<Vector>()[c] - base->view<Vector>()[vertices.ints()[c]]);
    const bool is_position = attribute == &builtin::position;
    target[is_position ? "POSITION" : "NORMAL"] =
        file_.add_floats(interleaved_y_up(shifts), 3, is_position ? Use::Positions : Use::Vertices);
  }
  targets_.push_back(std::move(target));
}

int GlbMesh::index(Color tint) {
  if (primitives_.empty()) return -1;
  const auto [entry, is_new] = tinted_.try_emplace(to_words(tint));
  if (!is_new) return entry->second;
  Json mesh{{"name", name_}};
  for (const Primitive& primitive : primitives_) {
    Json json{{"attributes", attributes_}, {"mode", primitive.mode}};
    if (primitive.indices >= 0) json["indices"] = primitive.indices;
    // Without a material, glTF shows bare metal.
    json["material"] = file_.add_material(static_cast<const Material*>(primitive.material.get()), tint,
                                          attributes_.contains("COLOR_0"));
    if (!targets_.empty()) json["targets"] = targets_;
    mesh["primitives"].push_back(std::move(json));
  }
  return entry->second = file_.meshes.add(mesh);
}

}  // namespace scree::io
