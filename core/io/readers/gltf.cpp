// A glTF scene is read as pieces, a point for each node that shows a mesh, and realized unless they are
// wanted.
#include "core/base/execution.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/eigen.hpp"
#include "core/geometry/instances.hpp"
#include "core/geometry/topology.hpp"
#include "core/geometry/transform.hpp"
#include "core/io/readers/builtin_fit.hpp"
#include "core/io/readers/columns.hpp"
#include "core/io/readers/gltf_file.hpp"
#include "core/io/readers/scanning.hpp"

namespace scree::io {
namespace {

using Matrix = Eigen::Matrix3d;

struct Pose {
  Pose operator*(const Pose& inner) const { return {linear * inner.linear, linear * inner.offset + offset}; }

  Matrix linear = Matrix::Identity();
  Eigen::Vector3d offset = Eigen::Vector3d::Zero();
};

/// Each may be null.
Pose pose_of(const double* translation, const double* rotation, const double* scale) {
  Pose pose;
  if (translation != nullptr) pose.offset = Eigen::Vector3d(translation);
  if (rotation != nullptr) pose.linear = Eigen::Quaterniond(rotation).normalized().toRotationMatrix();
  for (int axis = 0; scale != nullptr && axis < 3; ++axis) pose.linear.col(axis) *= scale[axis];
  return pose;
}

Pose pose_of(const tinygltf::Node& node) {
  const auto sized = [](const std::vector<double>& numbers, size_t size) {
    if (!numbers.empty() && numbers.size() != size)
      fail("a transform has {} numbers, where it needs {}", numbers.size(), size);
    return numbers.empty() ? nullptr : numbers.data();
  };
  if (const double* m = sized(node.matrix, 16)) {
    Pose pose{.offset = Eigen::Vector3d(m + 12)};
    for (int axis = 0; axis < 3; ++axis) pose.linear.col(axis) = Eigen::Vector3d(m + 4 * axis);
    return pose;
  }
  return pose_of(sized(node.translation, 3), sized(node.rotation, 4), sized(node.scale, 3));
}

/// Nothing if the map shears or flattens, which no rotation and scale can express.
std::optional<Transform> decompose(const Matrix& linear) {
  Matrix axes = linear;
  float scale[3];
  const bool mirrors = linear.determinant() < 0;
  int most_reversed = 0;
  for (int axis = 0; axis < 3; ++axis) {
    scale[axis] = float(linear.col(axis).norm());
    axes.col(axis) /= linear.col(axis).norm();
    if (axes(axis, axis) < axes(most_reversed, most_reversed)) most_reversed = axis;
  }
  if (mirrors) {
    scale[most_reversed] *= -1;
    axes.col(most_reversed) *= -1;
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!(std::abs(axes.col(axis).dot(axes.col((axis + 1) % 3))) < 1e-5)) return std::nullopt;
  }
  const Eigen::Quaterniond turn = Eigen::Quaterniond(axes).normalized();
  return Transform{{},
                   {float(turn.x()), float(turn.y()), float(turn.z()), float(turn.w())},
                   {scale[0], scale[1], scale[2]}};
}

Component sheared(Component mesh, const Matrix& linear) {
  const bool mirrors = linear.determinant() < 0;
  // Mirroring turns the faces round; the map that is left to apply then does not mirror.
  if (mirrors) transform_component(mesh, {.scale = {-1, 1, 1}});
  const Vector x = from_eigen(linear.col(0).cast<float>()) * (mirrors ? -1.0F : 1.0F),
               y = from_eigen(linear.col(1).cast<float>()), z = from_eigen(linear.col(2).cast<float>());
  for (const Builtin* attribute : {&builtin::position, &builtin::normal}) {
    Array* stored = mesh.points().find(attribute->name);
    if (stored == nullptr) continue;
    const auto values = stored->edit<Vector>();
    for (size_t i = 0; i < stored->size(); ++i) {
      const Vector v = values[i];
      values.set(i, attribute == &builtin::position
                        ? x * v.x + y * v.y + z * v.z
                        : normalize(cross(y, z) * v.x + cross(z, x) * v.y + cross(x, y) * v.z));
    }
  }
  return mesh;
}

std::optional<Array> extra_as_array(std::string_view name, const tinygltf::Value& value) {
  if (value.IsBool()) return Array::filled(1, value.Get<bool>());
  if (value.IsInt()) return Array::filled(1, value.Get<int>());
  if (value.IsReal()) return Array::filled(1, float(value.Get<double>()));
  if (value.IsString()) return Array::of(std::vector{value.Get<std::string>()});
  const bool is_rgba = name == builtin::color.name && value.ArrayLen() == 4;
  if (value.ArrayLen() != 3 && !is_rgba) return std::nullopt;
  const auto part = [&](int i) { return float(value.Get(i).GetNumberAsDouble()); };
  return Array::filled(1, Vector{part(0), part(1), part(2)});
}

/// Unlike realize_instances, this keeps the points' own ids and names.
Geometry as_particles(const Attributes& pieces) {
  const Array instances = read(pieces, builtin::instance), positions = read(pieces, builtin::position);
  const Array rotations = read(pieces, builtin::rotation), scales = read(pieces, builtin::scale);
  std::vector<Geometry> parts;
  for (size_t i = 0; i < pieces.size(); ++i) {
    Component points = instances.object<Prototype>(i)->mesh;
    transform_component(
        points, {positions.view<Vector>()[i], rotations.view<Rotation>()[i], scales.view<Vector>()[i]});
    points.kind = ComponentKind::Points;
    parts.emplace_back(std::move(points));
  }
  return parts.empty() ? Geometry() : join(parts, JoinIds::Keep);
}

/// At least. A small file can ask for far more than there is, and should be refused before any is filled.
size_t realized_bytes(const Component& pieces) {
  const Array instances = read(pieces.points(), builtin::instance);
  size_t bytes = 0;
  for (size_t i = 0; i < instances.size(); ++i) {
    const Component& mesh = instances.object<Prototype>(i)->mesh;
    bytes += mesh.points().size() * sizeof(Vector) + mesh[Domain::Corner].size() * sizeof(Word);
  }
  return bytes;
}

class SceneReader {
 public:
  explicit SceneReader(const Source& source) : file_(source), options_(source.options) {}

  Geometry read() {
    walk();
    const Component surfaces = pieces(&GltfMesh::surface);
    Geometry geometry = as_particles(pieces(&GltfMesh::loose).points());
    if (surfaces.points().size() == 0) return geometry;
    if (options_.pieces) {
      if (geometry.size(ComponentKind::Points) > 0)
        file_.source.warn("its points and lines are left out of the pieces");
      return Geometry(surfaces);
    }
    require_memory(realized_bytes(surfaces));
    geometry.set(realize_instances(surfaces));
    return geometry;
  }

 private:
  struct Placed {
    const tinygltf::Node* node;
    Pose pose;
  };

  std::vector<int> roots() const {
    const tinygltf::Model& model = file_.model;
    if (!model.scenes.empty())
      return GltfFile::at(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
    std::vector<bool> is_child(model.nodes.size());
    for (const tinygltf::Node& node : model.nodes) {
      for (const int child : node.children) {
        if (size_t(child) < is_child.size()) is_child[child] = true;
      }
    }
    std::vector<int> found;
    for (size_t i = 0; i < is_child.size(); ++i) {
      if (!is_child[i]) found.push_back(int(i));
    }
    return found;
  }

  void walk() {
    std::vector<std::pair<int, Pose>> waiting;
    const auto push = [&](const std::vector<int>& nodes, const Pose& pose) {
      for (size_t i = nodes.size(); i-- > 0;) waiting.emplace_back(nodes[i], pose);
    };
    push(roots(), {});
    std::vector<bool> seen(file_.model.nodes.size());
    while (!waiting.empty()) {
      const auto [index, outer] = waiting.back();
      waiting.pop_back();
      const tinygltf::Node& node = GltfFile::at(file_.model.nodes, index, "node");
      if (seen[index]) fail("node {} is its own ancestor, or has two parents", index);
      seen[index] = true;
      try {
        const Pose pose = outer * pose_of(node);
        // A skinned mesh is in the scene's space already.
        if (node.mesh >= 0) place(node, node.skin >= 0 ? Pose() : pose);
        push(node.children, pose);
      } catch (const Error& error) {
        throw Error(fmt::format("node {}: {}", index, error.what()), error.hint());
      }
    }
  }

  void place(const tinygltf::Node& node, const Pose& pose) {
    // A scale of zero is how glTF hides a node.
    if (pose.linear.isZero(0)) return;
    if (!meshes_.contains(node.mesh)) {
      meshes_[node.mesh] = read_gltf_mesh(file_, GltfFile::at(file_.model.meshes, node.mesh, "mesh"));
    }
    const auto instancing = node.extensions.find("EXT_mesh_gpu_instancing");
    if (instancing == node.extensions.end() || !instancing->second.Has("attributes")) {
      placed_.push_back({&node, pose});
      return;
    }
    const tinygltf::Value& attributes = instancing->second.Get("attributes");
    std::optional<size_t> count;
    const auto column = [&](const char* name, size_t width) {
      if (!attributes.Has(name)) return Scratch<double>();
      const GltfFile::Values values = file_.values(attributes.Get(name).Get<int>(), width, width);
      if (count.value_or(values.count) != values.count) fail("its instances' attributes differ in length");
      count = values.count;
      return values.numbers;
    };
    const auto translations = column("TRANSLATION", 3), rotations = column("ROTATION", 4),
               scales = column("SCALE", 3);
    require_memory((placed_.size() + count.value_or(0)) * 2 * sizeof(Placed));
    for (size_t i = 0; i < count.value_or(0); ++i) {
      const auto row = [&](const Scratch<double>& numbers, size_t width) {
        return numbers.size() > 0 ? &numbers[i * width] : nullptr;
      };
      placed_.push_back({&node, pose * pose_of(row(translations, 3), row(rotations, 4), row(scales, 3))});
    }
  }

  /// The nodes' extras as attributes. The first node to use a name settles its kind.
  Attributes read_extras(std::span<const Placed* const> placed) const {
    std::vector<Attributes> rows(placed.size(), Attributes(1));
    std::map<std::string, bool> is_text;
    constexpr std::array of_nodes{builtin::position.name, builtin::rotation.name, builtin::scale.name,
                                  builtin::name.name};
    for (size_t i = 0; i < placed.size(); ++i) {
      const tinygltf::Value& extras = placed[i]->node->extras;
      for (const std::string& key : extras.Keys()) {
        const std::string name = attribute_name(key);
        const std::optional<Array> value = extra_as_array(name, extras.Get(key));
        if (!value && find_builtin(name) != nullptr) {
          file_.source.warn(
              fmt::format("the extra {} is left out, as it is no number, text or vector", excerpt(key)));
        }
        if (!value || name.empty() || is_text.size() > 256) continue;
        auto [fit_name, fit] =
            fit_to_points(file_.source, name, *value, std::ranges::count(of_nodes, name) > 0);
        const bool text = fit.type() == Type::String;
        if (is_text.try_emplace(fit_name, text).first->second == text) {
          rows[i].set(fit_name, std::move(fit));
        } else {
          file_.source.warn(fmt::format(
              "the extra {} is text on some nodes only, and is left out where it differs from the first",
              excerpt(key)));
        }
      }
    }
    return is_text.empty() ? Attributes(placed.size()) : concatenate(rows);
  }

  Component pieces(Component GltfMesh::* part) {
    std::vector<const Placed*> shown;
    std::vector<std::string> names;
    std::vector<Vector> positions, scales;
    std::vector<Rotation> rotations;
    std::vector<Word> rows;
    TableBuilder table(Type::Geometry);
    std::map<int, ObjectPtr> shared;
    for (const Placed& each : placed_) {
      check_canceled();
      const int index = each.node->mesh;
      const Component& mesh = meshes_.at(index).*part;
      if (mesh.points().size() == 0) continue;
      const std::string& mesh_name = file_.model.meshes[index].name;
      names.push_back(each.node->name.empty() ? mesh_name : each.node->name);
      if (names.back().empty() && options_.pieces)
        names.back() = fmt::format("node{}", each.node - file_.model.nodes.data());
      if (!shared[index])
        shared[index] = std::make_shared<const Prototype>(mesh_name.empty() ? names.back() : mesh_name, mesh);
      const std::optional<Transform> transform = decompose(each.pose.linear);
      rows.push_back(table.row_of(
          transform ? shared[index]
                    : std::make_shared<const Prototype>(names.back(), sheared(mesh, each.pose.linear))));
      // Far from the origin, this keeps the digits that recentering is asked to keep.
      const Eigen::Vector3d offset =
          each.pose.offset - placed_[0].pose.offset * (options_.recenter ? 1.0 : 0.0);
      positions.push_back(from_eigen(offset.cast<float>()));
      rotations.push_back(transform.value_or(Transform()).rotation);
      scales.push_back(transform.value_or(Transform()).scale);
      shown.push_back(&each);
    }
    Component result(ComponentKind::Points);
    Attributes& points = result.points() = read_extras(shown);
    points.set(builtin::position.name, Array::of(positions));
    points.set(builtin::rotation.name, Array::of(rotations));
    points.set(builtin::scale.name, Array::of(scales));
    if (std::ranges::count(names, "") < std::ssize(names)) points.set(builtin::name.name, Array::of(names));
    points.set(builtin::instance.name, array_of_rows(Type::Geometry, rows, table.table()));
    return result;
  }

  GltfFile file_;
  const ReadOptions& options_;
  std::map<int, GltfMesh> meshes_;
  std::vector<Placed> placed_;
};

}  // namespace

Geometry read_gltf(const Source& source) { return SceneReader(source).read(); }

}  // namespace scree::io
