#include "core/io/readers/gltf_rig.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"

namespace scree::io {
namespace {

constexpr size_t vertices_per_task = 1024;

using Lanes = float __attribute__((vector_size(16)));
/// The columns of a pose, and then those of its rate.
using Joint = std::array<Lanes, 8>;

Joint joint_of(const GltfMotion& motion) {
  const auto lanes = [](Precise v) { return Lanes{float(v.x), float(v.y), float(v.z), 0}; };
  const Affine &pose = motion.pose, &rate = motion.rate;
  return {lanes(pose.x), lanes(pose.y), lanes(pose.z), lanes(pose.offset),
          lanes(rate.x), lanes(rate.y), lanes(rate.z), lanes(rate.offset)};
}

Vector vector_of(Lanes lanes) { return {lanes[0], lanes[1], lanes[2]}; }
Lanes times(const Lanes* columns, Vector v) { return columns[0] * v.x + columns[1] * v.y + columns[2] * v.z; }

/// Where the joint leaves no surface, the normal stays as it was.
Vector turned_normal(const Joint& joint, Vector normal) {
  const Vector x = vector_of(joint[0]), y = vector_of(joint[1]), z = vector_of(joint[2]), yz = cross(y, z);
  const Vector turned = yz * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z;
  const float size = length(turned);
  return size > 1e-18F ? turned * ((dot(x, yz) < 0 ? -1.0F : 1.0F) / size) : normalize(normal);
}

/// Zero where there are no such numbers.
Vector row_of(const GltfValues& values, size_t row) {
  const auto at = [&](size_t column) { return column < values.width ? float(values.row(row)[column]) : 0; };
  return {at(0), at(1), at(2)};
}

}  // namespace

GltfValues morph_shifts(GltfFile& file, const JsonValue& target, const std::string& semantic, size_t count) {
  const std::optional<size_t> accessor = target.member(semantic).index();
  if (!accessor) return {};
  GltfValues shifts = file.values(*accessor, 1, 4);
  if (shifts.count != count)
    target.member(semantic).fail(
        fmt::format("has {} elements, where the primitive has {}", shifts.count, count));
  return shifts;
}

std::vector<std::pair<GltfValues, GltfValues>> joint_sets(const JsonValue& primitive,
                                                          const GltfVertices& vertices) {
  std::vector<std::pair<GltfValues, GltfValues>> sets;
  for (size_t set = 0; vertices.contains(fmt::format("JOINTS_{}", set)); ++set) {
    const auto weights = vertices.find(fmt::format("WEIGHTS_{}", set));
    if (weights == vertices.end()) primitive.fail(fmt::format("has JOINTS_{0} and no WEIGHTS_{0}", set));
    sets.emplace_back(vertices.at(fmt::format("JOINTS_{}", set)), weights->second);
  }
  return sets;
}

void GltfRig::add(GltfFile& file, const JsonValue& primitive, const GltfVertices& vertices,
                  const std::vector<bool>& targets, bool is_skinned) {
  targets_.resize(targets.size());
  for (size_t i = 0; i < targets.size(); ++i) {
    if (targets[i]) add_target(file, primitive.member("targets").item(i), vertices, targets_[i]);
  }
  if (is_skinned) add_influences(primitive, vertices);
  const GltfValues& positions = vertices.at("POSITION");
  const GltfValues normals = vertices.contains("NORMAL") ? vertices.at("NORMAL") : GltfValues();
  require_memory((size() + positions.count) * sizeof(Vertex));
  for (size_t i = 0; i < positions.count; ++i)
    vertices_.push_back({row_of(positions, i), row_of(normals, i)});
}

void GltfRig::add_target(GltfFile& file, const JsonValue& target, const GltfVertices& vertices,
                         std::vector<Shift>& shifts) {
  const size_t count = vertices.at("POSITION").count;
  const GltfValues moves = morph_shifts(file, target, "POSITION", count),
                   turns = vertices.contains("NORMAL") ? morph_shifts(file, target, "NORMAL", count)
                                                       : GltfValues();
  require_memory((shift_count_ + count) * sizeof(Shift));
  for (size_t i = 0; i < count; ++i) {
    const Vertex by{row_of(moves, i), row_of(turns, i)};
    if (by.position == Vector{} && by.normal == Vector{}) continue;
    shifts.push_back({int32_t(size() + i), by});
    ++shift_count_;
  }
  for (const std::string& semantic : target.keys()) {
    if (semantic != "POSITION" && semantic != "NORMAL" && vertices.contains(semantic))
      file.warn("clips morph only positions and normals, and other attributes keep their default weights");
  }
}

/// GltfPosing refuses the joints that are out of range, before anything is deformed.
void GltfRig::add_influences(const JsonValue& primitive, const GltfVertices& vertices) {
  const auto sets = joint_sets(primitive, vertices);
  for (size_t i = 0, count = vertices.at("POSITION").count; i < count; ++i) {
    const size_t first = influences_.size();
    double total = 0;
    for (const auto& [joints, weights] : sets) {
      for (size_t c = 0; c < std::min(joints.width, weights.width); ++c) {
        const double joint = joints.row(i)[c], weight = weights.row(i)[c];
        if (!(weight > 0 && joint >= 0 && joint <= UINT32_MAX)) continue;
        influences_.push_back({uint32_t(joint), float(weight)});
        total += weight;
      }
    }
    for (Influence& each : std::span(influences_).subspan(first)) each.weight = float(each.weight / total);
    if (total == 0) influences_.push_back({0, 1});
    ranges_.emplace_back(first, influences_.size());
  }
}

void GltfRig::keep(std::span<const int32_t> indices) {
  std::vector<int32_t> places(size(), -1);
  for (size_t i = 0; i < indices.size(); ++i) {
    places[indices[i]] = int32_t(i);
    vertices_[i] = vertices_[indices[i]];
    if (!ranges_.empty()) ranges_[i] = ranges_[indices[i]];
  }
  vertices_.resize(indices.size());
  for (std::vector<Shift>& shifts : targets_) {
    for (Shift& shift : shifts) shift.vertex = places[shift.vertex];
    std::erase_if(shifts, [](const Shift& shift) { return shift.vertex < 0; });
  }
}

void GltfRig::deform(const Pose& pose, const Output& out, size_t first) const {
  std::vector<Joint> joints;
  for (const GltfMotion& motion : pose.joints) joints.push_back(joint_of(motion));
  parallel_for(size(), vertices_per_task, [&](size_t begin, size_t end) {
    std::vector<Vertex> morphed(vertices_.data() + begin, vertices_.data() + end);
    std::vector<Vector> drifts(end - begin);
    for (size_t target = 0; target < targets_.size(); ++target) {
      const auto weight = float(pose.weights[target]), rate = float(pose.weight_rates[target]);
      if (weight == 0 && rate == 0) continue;
      const std::vector<Shift>& shifts = targets_[target];
      for (auto shift = std::ranges::lower_bound(shifts, int32_t(begin), {}, &Shift::vertex);
           shift != shifts.end() && size_t(shift->vertex) < end; ++shift) {
        const size_t i = shift->vertex - begin;
        morphed[i] = {morphed[i].position + shift->by.position * weight,
                      morphed[i].normal + shift->by.normal * weight};
        drifts[i] = drifts[i] + shift->by.position * rate;
      }
    }
    for (size_t i = begin; i < end; ++i) {
      Joint blend = ranges_.empty() ? joints[0] : Joint{};
      for (auto [k, last] = ranges_.empty() ? std::pair<size_t, size_t>() : ranges_[i]; k < last; ++k) {
        const auto [joint, weight] = influences_[k];
#pragma GCC unroll 8
        for (size_t c = 0; c < blend.size(); ++c) blend[c] += joints[joint][c] * weight;
      }
      const auto [position, normal] = morphed[i - begin];
      out.positions.set(first + i, vector_of(times(blend.data(), position) + blend[3]));
      if (out.normals) out.normals->set(first + i, turned_normal(blend, normal));
      if (!out.velocities) continue;
      const Lanes carried = times(&blend[4], position) + blend[7];
      out.velocities->set(first + i, vector_of(carried + times(blend.data(), drifts[i - begin])));
    }
  });
}

}  // namespace scree::io
