#include "core/io/readers/gltf_pose.hpp"

#include "core/base/cancel_poll.hpp"
#include "core/geometry/eigen.hpp"
#include "core/geometry/transform.hpp"
#include "core/io/readers/gltf_rig.hpp"

namespace scree::io {
namespace {

using Matrix = Eigen::Matrix3d;
using Row = Eigen::Map<Eigen::Vector3d>;

/// Carries normals along with a map, even one that flattens. The result is not of unit length.
Eigen::Vector3d turned_normal(const Eigen::Matrix3d& linear, const Eigen::Vector3d& normal) {
  const Eigen::Vector3d x = linear.col(0), y = linear.col(1), z = linear.col(2);
  return (y.cross(z) * normal.x() + z.cross(x) * normal.y() + x.cross(y) * normal.z()) *
         (linear.determinant() < 0 ? -1 : 1);
}

}  // namespace

GltfPose GltfPose::of(const double* translation, const double* rotation, const double* scale) {
  GltfPose pose;
  if (translation != nullptr) pose.offset = Eigen::Vector3d(translation);
  if (rotation != nullptr) pose.linear = Eigen::Quaterniond(rotation).normalized().toRotationMatrix();
  for (int axis = 0; scale != nullptr && axis < 3; ++axis) pose.linear.col(axis) *= scale[axis];
  return pose;
}

GltfPose GltfPose::of_matrix(const double* numbers) {
  GltfPose pose{.offset = Eigen::Vector3d(numbers + 12)};
  for (int axis = 0; axis < 3; ++axis) pose.linear.col(axis) = Eigen::Vector3d(numbers + 4 * axis);
  return pose;
}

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

std::optional<GltfTrs> GltfPose::as_trs() const {
  const std::optional<Transform> parts = decompose(linear);
  if (!parts) return std::nullopt;
  const auto [translation, turn, size] = *parts;
  return GltfTrs{
      {{offset.x(), offset.y(), offset.z()}, {turn.x, turn.y, turn.z, turn.w}, {size.x, size.y, size.z}}};
}

GltfPose GltfPosing::local(size_t node) const {
  if (const std::optional<GltfTrs> trs = trs_of(node))
    return GltfPose::of((*trs)[0].data(), (*trs)[1].data(), (*trs)[2].data());
  return GltfPose::of_matrix(file_.node(node).member("matrix").numbers<16>({}).data());
}

std::optional<GltfTrs> GltfPosing::trs_of(size_t index) const {
  std::array<GltfTrackPtr, 3> tracks;
  for (size_t path = 0; clip_ != nullptr && path < tracks.size(); ++path)
    tracks[path] = clip_->track(index, GltfPath(path));
  const JsonValue node = file_.node(index), matrix = node.member("matrix");
  GltfTrs trs{};
  if (matrix.size() == 0) {
    std::ranges::copy(node.member("translation").numbers<3>({0, 0, 0}), trs[0].begin());
    trs[1] = node.member("rotation").numbers<4>({0, 0, 0, 1});
    std::ranges::copy(node.member("scale").numbers<3>({1, 1, 1}), trs[2].begin());
  } else if (tracks == decltype(tracks)()) {
    return std::nullopt;
  } else {
    // glTF forbids a matrix on a node that has tracks, yet converters write one.
    const std::optional<GltfTrs> parts = GltfPose::of_matrix(matrix.numbers<16>({}).data()).as_trs();
    if (!parts) matrix.fail("shears or flattens, so a track cannot replace a part of it");
    trs = *parts;
  }
  for (size_t path = 0; path < tracks.size(); ++path) {
    if (tracks[path]) std::copy_n(tracks[path]->opening(), tracks[path]->width(), trs[path].begin());
  }
  return trs;
}

std::optional<size_t> GltfPosing::parent_of(size_t node) {
  if (!parents_) {
    parents_.emplace();
    for (size_t parent = 0, count = file_.root.member("nodes").size(); parent < count; ++parent) {
      for (const JsonValue& child : file_.node(parent).member("children").items())
        (*parents_)[child.whole()] = parent;
    }
  }
  const auto found = parents_->find(node);
  return found != parents_->end() ? std::optional(found->second) : std::nullopt;
}

std::vector<size_t> GltfPosing::lineage(size_t node, FunctionRef<bool(size_t)> is_known) {
  const size_t count = file_.root.member("nodes").size();
  std::vector<size_t> chain;
  for (std::optional link = node; link && !is_known(*link); link = parent_of(*link)) {
    if (chain.size() > count) fail("node {} is its own ancestor", *link);
    chain.push_back(*link);
  }
  std::ranges::reverse(chain);
  return chain;
}

const GltfPose& GltfPosing::in_scene(size_t node) {
  for (const size_t each : lineage(node, [&](size_t known) { return in_scene_.contains(known); })) {
    const std::optional<size_t> parent = parent_of(each);
    in_scene_[each] = (parent ? in_scene_.at(*parent) : GltfPose()) * local(each);
  }
  return in_scene_.at(node);
}

std::vector<std::pair<size_t, std::optional<GltfPose>>> GltfPosing::bindings_of(size_t index) {
  const JsonValue skin = file_.at("skins", index, "skin");
  std::vector<std::pair<size_t, std::optional<GltfPose>>> joints;
  for (const JsonValue& joint : skin.member("joints").items())
    joints.emplace_back(joint.whole(), std::nullopt);
  if (joints.empty()) skin.fail("has no joints");
  if (const auto accessor = skin.member("inverseBindMatrices").index()) {
    const GltfValues matrices = file_.values(*accessor, 16, 16);
    if (matrices.count < joints.size())
      skin.fail(fmt::format("has {} joints and {} inverse bind matrices", joints.size(), matrices.count));
    for (size_t i = 0; i < joints.size(); ++i) joints[i].second = GltfPose::of_matrix(matrices.row(i));
  }
  return joints;
}

const std::vector<GltfPose>& GltfPosing::joints_of(size_t skin) {
  if (const auto known = joints_.find(skin); known != joints_.end()) return known->second;
  std::vector<GltfPose> joints;
  for (const auto& [node, unbinding] : bindings_of(skin))
    joints.push_back(unbinding ? in_scene(node) * *unbinding : in_scene(node));
  return joints_[skin] = std::move(joints);
}

bool GltfPosing::Deformation::operator<(const Deformation& other) const {
  return std::tie(mesh, weights, skin, is_morphed) <
         std::tie(other.mesh, other.weights, other.skin, other.is_morphed);
}

GltfPosing::Deformation GltfPosing::deformation_of(size_t index) const {
  const JsonValue node = file_.node(index);
  Deformation deformation{node.member("mesh").whole()};
  const JsonValue mesh = file_.at("meshes", deformation.mesh, "mesh");
  for (const JsonValue& weight : (node.member("weights").size() > 0 ? node : mesh).member("weights").items())
    deformation.weights.push_back(weight.number());
  if (const GltfTrackPtr track = clip_ != nullptr ? clip_->track(index, GltfPath::Weights) : nullptr) {
    deformation.is_morphed = true;
    deformation.weights.resize(track->width());
  }
  // Viewers place a mesh that has no joints as they do any other.
  for (const JsonValue& primitive : mesh.member("primitives").items()) {
    if (primitive.member("attributes").member("JOINTS_0")) deformation.skin = node.member("skin").index();
  }
  return deformation;
}

void GltfPosing::morph(const JsonValue& target, double weight, GltfVertices& vertices) {
  for (const auto& [semantic, values] : vertices) {
    const GltfValues shifts = morph_shifts(file_, target, semantic, values.count);
    for (size_t i = 0; i < shifts.count; ++i) {
      for (size_t c = 0; c < std::min(values.width, shifts.width); ++c)
        values.row(i)[c] += weight * shifts.row(i)[c];
    }
  }
}

bool GltfPosing::skin(std::span<const GltfPose> joints, const JsonValue& primitive, GltfVertices& vertices) {
  const auto sets = joint_sets(primitive, vertices);
  const GltfValues& positions = vertices.at("POSITION");
  const auto normals = vertices.find("NORMAL");
  size_t mirrored = 0;
  CancelPoll poll;
  for (size_t i = 0; i < positions.count; ++i) {
    poll();
    GltfPose blend{Eigen::Matrix3d::Zero()};
    double total = 0;
    for (const auto& [indices, weights] : sets) {
      for (size_t c = 0; c < std::min(indices.width, weights.width); ++c) {
        const double joint = indices.row(i)[c], weight = weights.row(i)[c];
        if (!(weight > 0)) continue;
        if (!(joint >= 0 && joint < double(joints.size())))
          primitive.fail(
              fmt::format("binds vertex {} to joint {}, and its skin has {}", i, joint, joints.size()));
        blend.linear += weight * joints[size_t(joint)].linear;
        blend.offset += weight * joints[size_t(joint)].offset;
        total += weight;
      }
    }
    if (total == 0) file_.warn("vertices that no joint moves follow the first joint of their skin");
    // Weights that were rounded do not add up to one.
    blend = total > 0 ? GltfPose{blend.linear / total, blend.offset / total} : joints[0];
    Row(positions.row(i)) = blend.linear * Row(positions.row(i)) + (blend.offset - joints[0].offset);
    if (normals != vertices.end())
      Row(normals->second.row(i)) = turned_normal(blend.linear, Row(normals->second.row(i)));
    mirrored += blend.linear.determinant() < 0 ? 1 : 0;
  }
  return 2 * mirrored > positions.count;
}

bool GltfPosing::deform(const Deformation& deformation, const JsonValue& primitive, GltfVertices& vertices) {
  bool has_changed = deformation.skin.has_value();
  for (size_t i = 0; i < deformation.weights.size(); ++i) {
    if (deformation.weights[i] == 0) continue;
    morph(primitive.member("targets").item(i), deformation.weights[i], vertices);
    has_changed = true;
  }
  const bool mirrors = deformation.skin && skin(joints_of(*deformation.skin), primitive, vertices);
  if (const auto normals = vertices.find("NORMAL"); has_changed && normals != vertices.end()) {
    for (size_t i = 0; i < normals->second.count; ++i) Row(normals->second.row(i)).normalize();
  }
  return mirrors;
}

}  // namespace scree::io
