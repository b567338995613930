#include "core/io/readers/gltf_rigging.hpp"

#include <algorithm>

namespace scree::io {
namespace {

GltfMotion fixed_at(const GltfPose& pose) {
  const auto precise = [](const auto& v) { return Precise(v[0], v[1], v[2]); };
  const std::optional<GltfTrs> trs = pose.as_trs();
  GltfMotion motion = trs ? GltfMotion::of(*trs) : GltfMotion();
  motion.pose = {precise(pose.linear.col(0)), precise(pose.linear.col(1)), precise(pose.linear.col(2)),
                 precise(pose.offset)};
  return motion;
}

}  // namespace

void GltfRigging::add_primitive(const Deformation& deformation, const JsonValue& primitive,
                                const GltfVertices& vertices) {
  std::vector<bool> targets;
  for (const double weight : deformation.weights) targets.push_back(deformation.is_morphed || weight != 0);
  const Rigs& rigs = rigs_[deformation];
  (draws_triangles(primitive) ? rigs.surface : rigs.loose)
      ->add(file_, primitive, vertices, targets, deformation.skin.has_value());
}

bool GltfRigging::add_node(size_t node, const Deformation& deformation, const GltfMesh& mesh,
                           std::span<const GltfPose> instances) {
  const Rigs& rigs = rigs_[deformation];
  if (rigs.loose->size() > mesh.loose.points().size()) rigs.loose->keep(mesh.picked);
  const auto moves = [&](size_t link) { return puppet.links[link].moves; };

  GltfPuppet::Piece piece{.weights = deformation.weights,
                          .weight_track = clip_.track(node, GltfPath::Weights)};
  if (deformation.skin) piece.joints = joints_of(*deformation.skin);
  const size_t own =
      piece.joints ? add({.parent = piece.joints->front(), .only_shifts = true}) : link_of(node);
  piece.deforms = piece.weight_track || (piece.joints && std::ranges::any_of(*piece.joints, moves));
  piece.moves = piece.deforms || moves(own);
  for (size_t i = 0; i < std::max<size_t>(instances.size(), 1); ++i) {
    piece.link = instances.empty() ? own : add({own, fixed_at(instances[i])});
    if (mesh.surface.points().size() > 0) puppet.surfaces.emplace_back(piece).rig = rigs.surface;
    if (mesh.loose.points().size() > 0) puppet.loose.emplace_back(piece).rig = rigs.loose;
  }
  return piece.moves;
}

size_t GltfRigging::add(GltfPuppet::Link link) {
  constexpr size_t links_per_check = 4096;
  if (puppet.links.size() % links_per_check == links_per_check - 1)
    require_memory(2 * puppet.links.size() * (sizeof link + sizeof(GltfPuppet::Piece)));
  link.moves = link.tracks != decltype(link.tracks)() || (link.parent && puppet.links[*link.parent].moves);
  puppet.links.push_back(std::move(link));
  return puppet.links.size() - 1;
}

size_t GltfRigging::link_of(size_t node) {
  for (const size_t each : posing_.lineage(node, [&](size_t known) { return links_.contains(known); })) {
    GltfPuppet::Link link;
    if (const std::optional<size_t> parent = posing_.parent_of(each)) link.parent = links_.at(*parent);
    for (size_t path = 0; path < link.tracks.size(); ++path)
      link.tracks[path] = clip_.track(each, GltfPath(path));
    if (const std::optional<GltfTrs> trs = posing_.trs_of(each)) {
      link.own = *trs;
      auto& [x, y, z, w] = link.own[size_t(GltfPath::Rotation)];
      const double size = std::sqrt(x * x + y * y + z * z + w * w);
      link.own[size_t(GltfPath::Rotation)] =
          size > 0 ? std::array{x / size, y / size, z / size, w / size} : std::array{0.0, 0.0, 0.0, 1.0};
      link.fixed = GltfMotion::of(link.own);
    } else {
      link.fixed = fixed_at(posing_.local(each));
    }
    links_[each] = add(std::move(link));
  }
  return links_.at(node);
}

std::shared_ptr<const std::vector<size_t>> GltfRigging::joints_of(size_t skin) {
  auto& known = joints_[skin];
  if (known) return known;
  std::vector<size_t> links;
  for (const auto& [node, unbinding] : posing_.bindings_of(skin))
    links.push_back(add({link_of(node), fixed_at(unbinding.value_or(GltfPose()))}));
  return known = std::make_shared<const std::vector<size_t>>(std::move(links));
}

}  // namespace scree::io
