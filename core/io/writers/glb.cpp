// glTF animates nodes' poses and meshes' morph weights, and nothing else. Bodies, instances and a few
// particles become nodes. A mesh whose points move gets a morph target for each frame. Whatever else changes
// becomes a flip book: a node for each state, shown in its turn.
#include <unordered_set>

#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/instances.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/writers/glb_tracks.hpp"
#include "core/mesh/primitives.hpp"

namespace scree::io {
namespace {

/// With more nodes than this, programs are slow to import the file.
constexpr size_t max_particle_nodes = 2000;
/// The weights take the square of the number of frames.
constexpr size_t max_morph_targets = 1000;

Component component_of(const Geometry& geometry, ComponentKind kind) {
  if (const Component* found = geometry.find(kind)) return *found;
  return Component(kind);
}

/// Of the built-in attributes on points, those that an animation shows.
bool is_shown(std::string_view name) {
  const Builtin* known = find_builtin(name);
  return known == nullptr || known == &builtin::position || known == &builtin::normal ||
         known == &builtin::color || known == &builtin::name || known == &builtin::radius ||
         known == &builtin::id || known == &builtin::rotation || known == &builtin::scale;
}

/// The version of all that a morph target cannot change and a viewer shows.
uint64_t version_of_faces(Component mesh) {
  for (Attributes& attributes : mesh.domains) {
    for (const auto& entry : Attributes(attributes)) {
      const std::string& name = entry.name;
      const bool is_uv = name.starts_with(uv_attribute) &&
                         name.find_first_not_of("0123456789", uv_attribute.size()) == std::string::npos;
      if (!is_private(name) && !is_uv && name != builtin::color.name && name != builtin::name.name)
        attributes.remove(name);
    }
  }
  return mesh.version();
}

class GlbWriter final : public Writer {
 public:
  GlbWriter(const std::string& path, ExportPtr output)
      : output_(std::move(output)), file_(path, *output_), recording_(path) {}

  void write(const Geometry& geometry, int frame) override {
    const bool is_first = recording_.size() == 0;
    recording_.add(output_->appearance.shown(geometry, true), frame,
                   [&](ComponentKind kind, Domain domain, const std::string& name) {
                     if (kind == ComponentKind::Physics) return domain == Domain::Point && is_shown(name);
                     return is_first || domain != Domain::Point || is_shown(name) ||
                            (kind == ComponentKind::Mesh && name == builtin::velocity.name);
                   });
  }

  void finish() override {
    if (can_morph()) {
      add_morphing_mesh();
    } else {
      add_flip_book(ComponentKind::Mesh, [](const Component& mesh) { return split_by_name(mesh); });
    }
    add_tracks(file_, recording_,
               [](const Geometry& frame) { return component_of(frame, ComponentKind::Physics); });
    if (particles_are_nodes()) {
      const auto ball = std::make_shared<const Prototype>("particle", make_sphere(1, 12, 6));
      add_tracks(file_, recording_, [&](const Geometry& frame) {
        return with_balls(component_of(frame, ComponentKind::Points), ball);
      });
    } else {
      add_tracks(file_, recording_, [](const Geometry& frame) {
        return points_with_instances(component_of(frame, ComponentKind::Points), true);
      });
      add_flip_book(ComponentKind::Points, [&](const Component& points) {
        return std::vector{Prototype("particles", cloud_of(points))};
      });
    }
    add_flip_book(ComponentKind::Curves, [](const Component& curves) {
      return std::vector{
          Prototype("curves", component_of(drawable(Geometry(curves)), ComponentKind::Points))};
    });
    file_.finish();
  }

  bool wants_every_frame() const override { return true; }

 private:
  Component cloud_of(const Component& points) const {
    Component cloud = points.edges().size() > 0 ? points : points_with_instances(points, false);
    if (recording_.size() == 1) return cloud;
    for (const auto& entry : points.points()) {
      if (!is_shown(entry.name)) cloud.points().remove(entry.name);
    }
    return cloud;
  }

  static Component with_balls(Component points, const ObjectPtr& ball) {
    Attributes& attributes = points.points();
    if (attributes.size() == 0) return points;
    const Array radii = read(attributes, builtin::radius), own = read(attributes, builtin::instance);
    const auto scales = materialize(attributes, builtin::scale).edit<Vector>();
    Array instances = own;
    Table table = own.table();
    Word* rows = instances.edit_plane();
    for (size_t i = 0; i < own.size(); ++i) {
      if (rows[i] != 0) continue;
      rows[i] = Word(table.size());
      scales.set(i, Vector{1, 1, 1} * radii.view<float>()[i]);
    }
    table.push_back(ball);
    instances.set_table(std::move(table));
    attributes.set(builtin::instance.name, std::move(instances));
    return points;
  }

  /// Only a few that move, and that no edges join.
  bool particles_are_nodes() {
    std::unordered_set<int32_t> seen;
    std::unordered_set<uint64_t> versions;
    for (size_t i = 0; i < recording_.size(); ++i) {
      const Component points = component_of(recording_.load(i), ComponentKind::Points);
      const Array ids = read(points_with_instances(points, false).points(), builtin::id);
      if (points.edges().size() > 0 || ids.size() > max_particle_nodes) return false;
      seen.insert(ids.ints().begin(), ids.ints().end());
      if (seen.size() > max_particle_nodes) return false;
      versions.insert(points.version());
    }
    return versions.size() > 1;
  }

  bool can_morph() {
    if (recording_.size() > max_morph_targets) return false;
    const Component first = component_of(recording_.load(0), ComponentKind::Mesh);
    if (first[Domain::Face].size() == 0) return false;
    bool moves = false;
    for (size_t i = 1; i < recording_.size(); ++i) {
      const Component mesh = component_of(recording_.load(i), ComponentKind::Mesh);
      if (version_of_faces(mesh) != version_of_faces(first)) return false;
      moves = moves ||
              !same_values(read(mesh.points(), builtin::position), read(first.points(), builtin::position));
    }
    return moves && first.points().find(builtin::position.name) != nullptr && loose_edges(first).empty();
  }

  void add_morphing_mesh() {
    const std::vector<Prototype> parts = split_by_name(*recording_.load(0).find(ComponentKind::Mesh));
    std::vector<GlbMesh> meshes;
    for (const Prototype& part : parts) meshes.emplace_back(file_, part);
    const size_t targets = recording_.size() - 1;
    std::vector<float> weights((targets + 1) * targets);
    for (size_t t = 0; t < targets; ++t) {
      const std::vector<Prototype> moved = split_by_name(*recording_.load(t + 1).find(ComponentKind::Mesh));
      for (size_t p = 0; p < parts.size(); ++p) meshes[p].add_target(moved[p].mesh);
      weights[(t + 1) * targets + t] = 1;
    }
    const int times = Timeline(file_, recording_).accessor(0, targets, false);
    const int values = file_.add_floats(std::move(weights), 1, GlbFile::Use::Values);
    for (size_t p = 0; p < parts.size(); ++p) {
      const int node =
          file_.add_node(parts[p].name.empty() ? "mesh" : parts[p].name, {{"mesh", meshes[p].index()}});
      file_.animate(node, "weights", times, values, false);
    }
  }

  void add_flip_book(ComponentKind kind, FunctionRef<std::vector<Prototype>(const Component&)> parts_of) {
    const Timeline timeline(file_, recording_);
    const auto version_of = [](Component component) {
      for (const auto& entry : Attributes(component.points())) {
        if (!is_shown(entry.name)) component.points().remove(entry.name);
      }
      return component.version();
    };
    for (size_t first = 0, end = 0; first < recording_.size(); first = end) {
      const Component state = component_of(recording_.load(first), kind);
      const uint64_t version = version_of(state);
      for (end = first + 1;
           end < recording_.size() && version_of(component_of(recording_.load(end), kind)) == version;)
        ++end;
      for (const Prototype& part : parts_of(state)) {
        const int mesh = GlbMesh(file_, part).index();
        std::string name = part.name.empty() ? "mesh" : part.name;
        if (end - first < recording_.size()) name += fmt::format(".{}", recording_.frame_number(first));
        if (mesh >= 0) timeline.add_passing_node(name, mesh, first, end - 1);
      }
    }
  }

  ExportPtr output_;
  GlbFile file_;
  Recording recording_;
};

}  // namespace

std::unique_ptr<Writer> open_glb(const std::string& path, const ExportPtr& output) {
  return std::make_unique<GlbWriter>(path, output);
}

}  // namespace scree::io
