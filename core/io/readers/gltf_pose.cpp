#include "core/io/readers/gltf_pose.hpp"

#include <Eigen/Geometry>

#include "core/base/cancel_poll.hpp"

namespace scree::io {
namespace {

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

GltfPose GltfPosing::local(size_t index) const {
  const JsonValue node = file_.node(index), matrix = node.member("matrix");
  if (matrix.size() > 0) return GltfPose::of_matrix(matrix.numbers<16>({}).data());
  return GltfPose::of(node.member("translation").numbers<3>({0, 0, 0}).data(),
                      node.member("rotation").numbers<4>({0, 0, 0, 1}).data(),
                      node.member("scale").numbers<3>({1, 1, 1}).data());
}

const GltfPose& GltfPosing::in_scene(size_t node) {
  const size_t count = file_.root.member("nodes").size();
  for (size_t parent = 0; in_scene_.empty() && parent < count; ++parent) {
    for (const JsonValue& child : file_.node(parent).member("children").items())
      parents_[child.whole()] = parent;
  }
  std::vector<size_t> chain;
  GltfPose pose;
  for (auto link = node;; link = parents_[link]) {
    if (const auto known = in_scene_.find(link); known != in_scene_.end()) {
      pose = known->second;
      break;
    }
    chain.push_back(link);
    if (!parents_.contains(link)) break;
    if (chain.size() > count) fail("node {} is its own ancestor", link);
  }
  for (size_t i = chain.size(); i-- > 0;) in_scene_[chain[i]] = pose = pose * local(chain[i]);
  return in_scene_.at(node);
}

const std::vector<GltfPose>& GltfPosing::joints_of(size_t index) {
  if (const auto known = joints_.find(index); known != joints_.end()) return known->second;
  const JsonValue skin = file_.at("skins", index, "skin");
  std::vector<GltfPose> joints;
  for (const JsonValue& joint : skin.member("joints").items()) joints.push_back(in_scene(joint.whole()));
  if (joints.empty()) skin.fail("has no joints");
  if (const auto accessor = skin.member("inverseBindMatrices").index()) {
    const GltfValues matrices = file_.values(*accessor, 16, 16);
    if (matrices.count < joints.size())
      skin.fail(fmt::format("has {} joints and {} inverse bind matrices", joints.size(), matrices.count));
    for (size_t i = 0; i < joints.size(); ++i) joints[i] = joints[i] * GltfPose::of_matrix(matrices.row(i));
  }
  return joints_[index] = std::move(joints);
}

bool GltfPosing::Deformation::operator<(const Deformation& other) const {
  return std::tie(mesh, weights, skin) < std::tie(other.mesh, other.weights, other.skin);
}

GltfPosing::Deformation GltfPosing::deformation_of(size_t index) const {
  const JsonValue node = file_.node(index);
  Deformation deformation{node.member("mesh").whole()};
  const JsonValue mesh = file_.at("meshes", deformation.mesh, "mesh");
  for (const JsonValue& weight : (node.member("weights").size() > 0 ? node : mesh).member("weights").items())
    deformation.weights.push_back(weight.number());
  // Viewers place a mesh that has no joints as they do any other.
  for (const JsonValue& primitive : mesh.member("primitives").items()) {
    if (primitive.member("attributes").member("JOINTS_0")) deformation.skin = node.member("skin").index();
  }
  return deformation;
}

void GltfPosing::morph(const JsonValue& target, double weight, GltfVertices& vertices) {
  for (const auto& [semantic, values] : vertices) {
    const std::optional<size_t> accessor = target.member(semantic).index();
    if (!accessor) continue;
    const GltfValues shifts = file_.values(*accessor, 1, 4);
    if (shifts.count != values.count) {
      target.member(semantic).fail(
          fmt::format("has {} elements, where the primitive has {}", shifts.count, values.count));
    }
    for (size_t i = 0; i < values.count; ++i) {
      for (size_t c = 0; c < std::min(values.width, shifts.width); ++c)
        values.row(i)[c] += weight * shifts.row(i)[c];
    }
  }
}

bool GltfPosing::skin(std::span<const GltfPose> joints, const JsonValue& primitive, GltfVertices& vertices) {
  std::vector<std::pair<GltfValues, GltfValues>> sets;
  for (size_t set = 0; vertices.contains(fmt::format("JOINTS_{}", set)); ++set) {
    const auto weights = vertices.find(fmt::format("WEIGHTS_{}", set));
    if (weights == vertices.end()) primitive.fail(fmt::format("has JOINTS_{0} and no WEIGHTS_{0}", set));
    sets.emplace_back(vertices.at(fmt::format("JOINTS_{}", set)), weights->second);
  }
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
