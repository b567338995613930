// Poses a puppet. Only what moves is made anew, and all other arrays are shared from frame to frame.
#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/geometry/topology.hpp"
#include "core/io/conventions.hpp"
#include "core/io/readers/gltf_puppet.hpp"
#include "core/mesh/normals.hpp"

namespace scree::io {
namespace {

using Piece = GltfPuppet::Piece;

/// Every link in the file's scene.
struct Stance {
  Stance(const GltfPuppet& puppet, const GltfMoment& moment) : moment(moment), links(puppet.links.size()) {
    constexpr size_t links_per_task = 512;
    parallel_for(links.size(), links_per_task, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) links[i] = local(puppet.links[i]);
    });
    for (size_t i = 0; i < links.size(); ++i) {
      const GltfPuppet::Link& link = puppet.links[i];
      if (link.parent)
        links[i] = link.only_shifts ? links[*link.parent].shift() : links[*link.parent] * links[i];
    }
  }

  GltfMotion local(const GltfPuppet::Link& link) const {
    if (link.tracks == decltype(link.tracks)()) return link.fixed;
    GltfTrs trs = link.own, rates{};
    for (size_t path = 0; path < trs.size(); ++path) {
      if (link.tracks[path]) link.tracks[path]->sample(moment, trs[path].data(), rates[path].data());
    }
    return GltfMotion::of(trs, rates);
  }

  /// `outer` takes the piece's own axes to those that are wanted.
  GltfRig::Pose pose_of(const Piece& piece, const GltfMotion& outer) const {
    GltfRig::Pose pose{{}, piece.weights, std::vector<double>(piece.weights.size())};
    if (piece.weight_track) piece.weight_track->sample(moment, pose.weights.data(), pose.weight_rates.data());
    if (piece.joints) {
      const GltfMotion from_pivot = outer * links[piece.joints->front()].shift(-1);
      for (const size_t joint : *piece.joints) pose.joints.push_back(from_pivot * links[joint]);
    } else {
      pose.joints.push_back(outer);
    }
    return pose;
  }

  bool hides(const Piece& piece) const {
    const Affine& pose = links[piece.link].pose;
    return dot(pose.x, pose.x) + dot(pose.y, pose.y) + dot(pose.z, pose.z) == 0;
  }

  GltfMoment moment;
  std::vector<GltfMotion> links;
};

/// What is left of a pose beside its turn.
struct Stretch {
  explicit Stretch(const GltfMotion& motion) : scale(motion.scale) {
    const Turn back{motion.turn.v * -1, motion.turn.w};
    const Precise x = back(motion.pose.x), y = back(motion.pose.y), z = back(motion.pose.z);
    const auto is_near = [](Precise a, Precise b) { return length(a - b) <= 1e-5 * length(a); };
    const auto fits = [&](Precise by) {
      return is_near(x, {by.x, 0, 0}) && is_near(y, {0, by.y, 0}) && is_near(z, {0, 0, by.z});
    };
    // The product is tried first, as no rounding in the turn changes it from frame to frame.
    if (fits(scale)) return;
    if (scale = {x.x, y.y, z.z}; fits(scale)) return;
    scale = signs_of(motion.scale);
    shear = {times_each(scale, x), times_each(scale, y), times_each(scale, z)};
  }

  Precise scale;
  /// What no scale can express, and so must go into the mesh.
  std::optional<Affine> shear;
};

std::optional<EditView<Vector>> edit_if_stored(Attributes& points, const Builtin& attribute) {
  Array* stored = points.find(attribute.name);
  return stored != nullptr ? std::optional(stored->edit<Vector>()) : std::nullopt;
}

/// Faces whose points have no normal are flat.
void set_corner_normals(Component& mesh, const Array& of_points) {
  mesh[Domain::Corner].remove(builtin::normal.name);
  Array normals = corner_normals(mesh);
  const Array points = read(mesh[Domain::Corner], builtin::corner_point);
  const EditView<Vector> out = normals.edit<Vector>();
  parallel_for(normals.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      if (const Vector own = of_points.view<Vector>()[points.ints()[i]]; own != Vector{}) out.set(i, own);
    }
  });
  mesh[Domain::Corner].set(builtin::normal.name, std::move(normals));
}

class GltfAnimation final : public Animation {
 public:
  GltfAnimation(GltfPuppet puppet, const Conversion& conversion)
      : puppet_(std::move(puppet)), y_up_(conversion.y_up) {
    const auto axis = [&](Vector unit) { return Precise(y_up_ ? from_y_up(unit) : unit) * conversion.scale; };
    axes_ = placement_ = {axis({1, 0, 0}), axis({0, 1, 0}), axis({0, 0, 1})};
    placement_.offset = axes_.linear(puppet_.origin + Precise(conversion.center)) * -1;
  }

 private:
  Geometry pose(float time, bool loops) const override {
    const Stance stance(puppet_, {time, puppet_.start, puppet_.end, loops});
    Geometry geometry = puppet_.opening;
    if (geometry.size(ComponentKind::Mesh) > 0)
      deform(geometry.edit(ComponentKind::Mesh), puppet_.surfaces, stance);
    if (geometry.size(ComponentKind::Points) == 0) return geometry;
    Component& points = geometry.edit(ComponentKind::Points);
    if (points.points().find(builtin::instance.name) != nullptr) {
      place(points.points(), stance);
    } else {
      deform(points, puppet_.loose, stance);
      drop_hidden(points, stance);
    }
    return geometry;
  }

  void deform(Component& component, std::span<const Piece> pieces, const Stance& stance) const {
    Attributes& points = component.points();
    std::vector<size_t> starts{0};
    for (const Piece& piece : pieces) starts.push_back(starts.back() + piece.rig->size());
    // That is where they are when only some of the meshes came with normals.
    const bool on_corners = component[Domain::Corner].find(builtin::normal.name) != nullptr;
    Array normals = on_corners ? Array(Type::Vector, points.size()) : Array();
    Array velocities = Array::filled(points.size(), Vector{});
    const GltfRig::Output out{points.find(builtin::position.name)->edit<Vector>(),
                              on_corners ? normals.edit<Vector>() : edit_if_stored(points, builtin::normal),
                              velocities.edit<Vector>()};
    const size_t grain = range_count(light_grain / 4, 1 + points.size() / pieces.size());
    parallel_for(pieces.size(), grain, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const Piece& piece = pieces[i];
        if (!piece.moves && !on_corners) continue;
        piece.rig->deform(stance.pose_of(piece, GltfMotion{placement_} * stance.links[piece.link]), out,
                          starts[i]);
      }
    });
    points.set(builtin::velocity.name, std::move(velocities));
    if (on_corners) set_corner_normals(component, normals);
  }

  /// Unlike faces, points that have shrunk to one place would still be seen.
  void drop_hidden(Component& points, const Stance& stance) const {
    if (std::ranges::none_of(puppet_.loose, [&](const Piece& piece) { return stance.hides(piece); })) return;
    std::vector<int32_t> shown;
    int32_t first = 0;
    for (const Piece& piece : puppet_.loose) {
      const auto count = int32_t(piece.rig->size());
      for (int32_t i = 0, last = stance.hides(piece) ? 0 : count; i < last; ++i) shown.push_back(first + i);
      first += count;
    }
    keep_points(points, shown);
  }

  void place(Attributes& pieces, const Stance& stance) const {
    const Array instances = read(pieces, builtin::instance);
    std::vector<ObjectPtr> reshaped(pieces.size());
    for (const Builtin* rate : {&builtin::velocity, &builtin::angular_velocity})
      pieces.set(rate->name, Array::filled(pieces.size(), Vector{}));
    const auto edit = [&](const Builtin& attribute) { return *edit_if_stored(pieces, attribute); };
    const EditView<Vector> positions = edit(builtin::position), scales = edit(builtin::scale),
                           velocities = edit(builtin::velocity), spins = edit(builtin::angular_velocity);
    const EditView<Rotation> rotations = pieces.find(builtin::rotation.name)->edit<Rotation>();
    const EditView<float> radii = pieces.find(builtin::radius.name)->edit<float>();
    constexpr size_t pieces_per_task = 256;
    parallel_for(pieces.size(), pieces_per_task, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const Piece& piece = puppet_.surfaces[i];
        if (!piece.moves) continue;
        const GltfMotion& motion = stance.links[piece.link];
        const Stretch stretch(motion);
        const Vector axis = motion.turn.v.rounded(), spin = motion.spin.rounded();
        const Rotation rotation{axis.x, axis.y, axis.z, float(motion.turn.w)};
        const Vector scale = y_up_ ? swap_up(stretch.scale.rounded()) : stretch.scale.rounded();
        positions.set(i, (placement_ * motion.pose).offset.rounded());
        rotations.set(i, y_up_ ? from_y_up(rotation) : rotation);
        velocities.set(i, axes_.linear(motion.rate.offset).rounded());
        spins.set(i, y_up_ ? from_y_up(spin) : spin);
        const auto* prototype = instances.object<Prototype>(i);
        if (piece.deforms || stretch.shear) {
          const auto own = std::make_shared<Prototype>(prototype->name, prototype->mesh);
          Attributes& points = own->mesh.points();
          piece.rig->deform(
              stance.pose_of(piece, {axes_ * stretch.shear.value_or(Affine())}),
              {*edit_if_stored(points, builtin::position), edit_if_stored(points, builtin::normal)}, 0);
          prototype = own.get();
          reshaped[i] = own;
        }
        if (reshaped[i] || scale != scales[i]) radii.set(i, bounding_radius(prototype->mesh, scale));
        scales.set(i, scale);
      }
    });
    if (std::ranges::count(reshaped, nullptr) == std::ssize(reshaped)) return;
    TableBuilder table(Type::Geometry);
    std::vector<Word> rows;
    for (size_t i = 0; i < pieces.size(); ++i)
      rows.push_back(table.row_of(reshaped[i] ? reshaped[i] : instances.table()[instances.plane()[i]]));
    pieces.set(builtin::instance.name, array_of_rows(Type::Geometry, rows, table.table()));
  }

  GltfPuppet puppet_;
  bool y_up_;
  /// From the file's axes and units to ours, for a direction and for a place.
  Affine axes_, placement_;
};

}  // namespace

std::unique_ptr<Animation> read_gltf_animation(const Source& source, const std::string& clip,
                                               FunctionRef<Conversion(Geometry&)> conform) {
  GltfPuppet puppet = read_gltf_puppet(source, clip);
  const Conversion conversion = conform(puppet.opening);
  return std::make_unique<GltfAnimation>(std::move(puppet), conversion);
}

}  // namespace scree::io
