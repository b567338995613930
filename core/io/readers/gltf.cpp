// A glTF scene is read as pieces, a point for each node that shows a mesh, and realized unless they are
// wanted.
#include "core/base/execution.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/eigen.hpp"
#include "core/geometry/instances.hpp"
#include "core/geometry/topology.hpp"
#include "core/geometry/transform.hpp"
#include "core/io/readers/gltf_attributes.hpp"
#include "core/io/readers/gltf_rigging.hpp"

namespace scree::io {
namespace {

/// The attributes that a node gives by itself.
constexpr std::array of_nodes{builtin::position.name, builtin::rotation.name, builtin::scale.name,
                              builtin::name.name};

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
  explicit SceneReader(GltfFile& file, const GltfClip* clip = nullptr)
      : file_(file), options_(file.source.options), posing_(file, clip) {
    if (clip != nullptr) rigging_.emplace(file, posing_, *clip);
  }

  GltfPuppet read_puppet() {
    rigging_->puppet.opening = read();
    if (!placed_.empty()) rigging_->puppet.origin = {origin().x(), origin().y(), origin().z()};
    return std::move(rigging_->puppet);
  }

  Geometry read() {
    walk();
    if (placed_.empty() && file_.root.member("meshes").size() > 0)
      file_.warn("it has meshes, but its scene shows none of them");
    for (const auto part : {&GltfMesh::surface, &GltfMesh::loose}) {
      std::vector<Attributes*> points;
      for (auto& [deformation, mesh] : meshes_) points.push_back(&(mesh.*part).points());
      complete_alphas(points);
    }
    check_rounding();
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
  /// A node that shows a mesh.
  struct Placed {
    size_t node;
    const GltfMesh* mesh;
    std::string mesh_name;
    /// One, or one for each of its instances.
    std::vector<GltfPose> poses;
    /// A row for each pose.
    Attributes custom;
    /// Whether a clip changes it.
    bool moves = false;
  };

  static std::vector<size_t> indices_in(const JsonValue& list) {
    std::vector<size_t> indices;
    for (const JsonValue& item : list.items()) indices.push_back(item.whole());
    return indices;
  }

  std::vector<size_t> roots() const {
    if (file_.root.member("scenes").size() > 0)
      return indices_in(
          file_.at("scenes", file_.root.member("scene").index().value_or(0), "scene").member("nodes"));
    std::vector<bool> is_child(file_.root.member("nodes").size());
    for (size_t node = 0; node < is_child.size(); ++node) {
      for (const size_t child : indices_in(file_.node(node).member("children"))) {
        if (child < is_child.size()) is_child[child] = true;
      }
    }
    std::vector<size_t> found;
    for (size_t i = 0; i < is_child.size(); ++i) {
      if (!is_child[i]) found.push_back(i);
    }
    return found;
  }

  void walk() {
    std::vector<std::pair<size_t, GltfPose>> waiting;
    const auto push = [&](const std::vector<size_t>& nodes, const GltfPose& pose) {
      for (size_t i = nodes.size(); i-- > 0;) waiting.emplace_back(nodes[i], pose);
    };
    push(roots(), {});
    std::vector<bool> seen(file_.root.member("nodes").size());
    while (!waiting.empty()) {
      check_canceled();
      const auto [index, outer] = waiting.back();
      waiting.pop_back();
      const JsonValue node = file_.node(index);
      if (seen[index]) fail("node {} is its own ancestor, or has two parents", index);
      seen[index] = true;
      try {
        if (!node.extension("KHR_node_visibility").member("visible").flag(true)) continue;
        const GltfPose pose = outer * posing_.local(index);
        if (node.member("mesh").index()) place(index, pose);
        push(indices_in(node.member("children")), pose);
      } catch (const Error& error) {
        throw Error(fmt::format("node {}: {}", index, error.what()), error.hint());
      }
    }
  }

  void place(size_t node, GltfPose pose) {
    const GltfPosing::Deformation deformation = posing_.deformation_of(node);
    if (deformation.skin) pose = posing_.pose_of_skin(*deformation.skin);
    // A scale of zero is how glTF hides a node.
    if (pose.linear.isZero(0)) return;
    const JsonValue mesh = file_.at("meshes", deformation.mesh, "mesh");
    const auto [entry, is_new] = meshes_.try_emplace(deformation);
    if (is_new) {
      entry->second =
          read_gltf_mesh(file_, materials_, mesh, [&](const JsonValue& primitive, GltfVertices& vertices) {
            if (rigging_) rigging_->add_primitive(deformation, primitive, vertices);
            return posing_.deform(deformation, primitive, vertices);
          });
    }
    placed_.push_back({node, &entry->second, mesh.name(), {pose}, Attributes(1)});
    const JsonValue instances = file_.node(node).extension("EXT_mesh_gpu_instancing").member("attributes");
    const auto within =
        instances.keys().empty() ? std::vector<GltfPose>() : repeat(placed_.back(), instances);
    if (placed_.back().poses.empty()) return placed_.pop_back();
    if (rigging_) placed_.back().moves = rigging_->add_node(node, deformation, entry->second, within);
  }

  /// Gives the instances' poses within their node.
  std::vector<GltfPose> repeat(Placed& placed, const JsonValue& accessors) {
    const size_t count =
        file_.accessor(accessors.member(accessors.keys()[0]).whole()).member("count").whole();
    const auto column = [&](const std::string& name, size_t least_width, size_t most_width) {
      if (!accessors.member(name)) return GltfValues();
      GltfValues values = file_.values(accessors.member(name).whole(), least_width, most_width);
      if (values.count != count) fail("its instances' attributes differ in length");
      return values;
    };
    const GltfValues translations = column("TRANSLATION", 3, 3), rotations = column("ROTATION", 4, 4),
                     scales = column("SCALE", 3, 3);
    check_element_count(double(instance_count_ += count));
    require_memory(instance_count_ * 2 * sizeof(GltfPose));
    placed.custom = Attributes(count);
    for (const std::string& name : accessors.keys()) {
      if (name.starts_with('_'))
        add_custom(file_, placed.custom, name, file_.accessor(accessors.member(name).whole()),
                   column(name, 1, 16), of_nodes);
    }
    const GltfPose outer = placed.poses[0];
    placed.poses.clear();
    std::vector<GltfPose> within;
    for (size_t i = 0; i < count; ++i) {
      const auto row = [&](const GltfValues& values) { return values.count > 0 ? values.row(i) : nullptr; };
      within.push_back(GltfPose::of(row(translations), row(rotations), row(scales)));
      placed.poses.push_back(outer * within.back());
    }
    return within;
  }

  /// Far from the file's origin, this keeps the digits that recentering is asked to keep.
  Eigen::Vector3d origin() const {
    return options_.recenter ? placed_[0].poses[0].offset : Eigen::Vector3d::Zero();
  }

  /// Nodes are placed in 64 bits, which map coordinates need. A sample of each mesh's points tells enough.
  void check_rounding() const {
    constexpr size_t most_samples = 100'000;
    const size_t samples_each = std::max<size_t>(4, most_samples / (placed_.size() + instance_count_ + 1));
    std::array<Rounding, 3> axes;
    for (const Placed& each : placed_) {
      for (const Component* mesh : {&each.mesh->surface, &each.mesh->loose}) {
        check_canceled();
        const Array positions = scree::read(mesh->points(), builtin::position);
        for (const GltfPose& pose : each.poses) {
          for (size_t i = 0; i < positions.size(); i += positions.size() / samples_each + 1) {
            const Eigen::Vector3d place =
                pose.linear * to_eigen(positions.view<Vector>()[i]).cast<double>() + (pose.offset - origin());
            for (int axis = 0; axis < 3; ++axis) axes[axis].add(place[axis]);
          }
        }
      }
    }
    warn_of_rounding(file_.source, axes);
  }

  /// The nodes' extras and their instances' own attributes, in a row for each pose.
  Attributes custom_attributes(std::span<const Placed* const> shown) {
    std::vector<size_t> nodes;
    std::vector<int32_t> rows;
    std::vector<Attributes> own;
    for (const Placed* each : shown) {
      rows.insert(rows.end(), each->poses.size(), int32_t(nodes.size()));
      nodes.push_back(each->node);
      own.push_back(each->custom);
    }
    Attributes result = gather(read_extras(file_, nodes, of_nodes), rows);
    for (const auto& [name, array] : concatenate(own))
      result.set(result.find(name) != nullptr ? name + "_instance" : name, array);
    return result;
  }

  Component pieces(Component GltfMesh::* part) {
    std::vector<const Placed*> shown;
    std::vector<std::string> names;
    std::vector<Vector> positions, scales;
    std::vector<Rotation> rotations;
    std::vector<Word> rows;
    TableBuilder table(Type::Geometry);
    std::map<const GltfMesh*, ObjectPtr> shared;
    for (const Placed& each : placed_) {
      const Component& mesh = each.mesh->*part;
      if (mesh.points().size() == 0) continue;
      shown.push_back(&each);
      std::string name = file_.node(each.node).name();
      if (name.empty()) name = each.mesh_name;
      if (name.empty() && options_.pieces) name = fmt::format("node{}", each.node);
      ObjectPtr& prototype = shared[each.mesh];
      if (!prototype)
        prototype = std::make_shared<const Prototype>(each.mesh_name.empty() ? name : each.mesh_name, mesh);
      for (const GltfPose& pose : each.poses) {
        check_canceled();
        names.push_back(name);
        const std::optional<Transform> transform = decompose(pose.linear);
        // A piece that moves is sheared anew on each frame.
        const bool is_plain = transform || (each.moves && options_.pieces && part == &GltfMesh::surface);
        rows.push_back(table.row_of(
            is_plain ? prototype : std::make_shared<const Prototype>(name, sheared(mesh, pose.linear))));
        positions.push_back(from_eigen((pose.offset - origin()).cast<float>()));
        rotations.push_back(transform.value_or(Transform()).rotation);
        scales.push_back(transform.value_or(Transform()).scale);
      }
    }
    Component result(ComponentKind::Points);
    Attributes& points = result.points() = custom_attributes(shown);
    points.set(builtin::position.name, Array::of(positions));
    points.set(builtin::rotation.name, Array::of(rotations));
    points.set(builtin::scale.name, Array::of(scales));
    if (std::ranges::count(names, "") < std::ssize(names)) points.set(builtin::name.name, Array::of(names));
    points.set(builtin::instance.name, array_of_rows(Type::Geometry, rows, table.table()));
    return result;
  }

  GltfFile& file_;
  const ReadOptions& options_;
  GltfMaterials materials_{file_};
  GltfPosing posing_;
  std::optional<GltfRigging> rigging_;
  std::map<GltfPosing::Deformation, GltfMesh> meshes_;
  std::vector<Placed> placed_;
  size_t instance_count_ = 0;
};

}  // namespace

Geometry read_gltf(const Source& source) {
  GltfFile file(source);
  return SceneReader(file).read();
}

GltfPuppet read_gltf_puppet(const Source& source, const std::string& name) {
  GltfFile file(source);
  const GltfClip clip(file, name);
  return SceneReader(file, &clip).read_puppet();
}

}  // namespace scree::io
