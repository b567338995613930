#include "core/physics/matter/stays.hpp"

#include "core/base/parallel.hpp"
#include "core/physics/matter/elements.hpp"

namespace scree::matter {
namespace {

constexpr size_t patch_size = 16, level_grain = 1024;
/// Springs in all directions have this many times their sheet's stiffness, each by its length squared over
/// its area.
constexpr float spring_per_sheet = 2.8F;

}  // namespace

/// At rest. A patch of no mass takes no part.
struct Stays::Patch {
  Vector center;
  /// The sum of its normals, each as long as its area.
  Vector facing;
  float mass = 0, area = 0, stiffness = 0;
  /// The most that one of its edges has been lengthened by.
  float growth = 0;
  int32_t size = 0;
};

Stays::Stays(const Fabric& fabric, std::span<const float> inertias) {
  std::vector<Patch> patches(fabric.points.size());
  for (const Fabric::Triangle& triangle : fabric.triangles) {
    const auto rest = [&](size_t corner) { return fabric.points[triangle.points[corner % 3]].rest; };
    const Vector normal = normalize(cross(rest(1) - rest(0), rest(2) - rest(0)));
    const float third = triangle.area() / 3;
    for (size_t corner = 0; corner < 3; ++corner) {
      Patch& patch = patches[triangle.points[corner]];
      patch.facing = patch.facing + normal * third;
      patch.area += third;
      patch.growth =
          std::max(patch.growth, triangle.lengths[corner] / length(rest(corner + 1) - rest(corner)));
    }
  }
  for (size_t i = 0; i < patches.size(); ++i) {
    const Fabric::Point& point = fabric.points[i];
    const bool takes_part =
        patches[i].area > 0 && !point.is_pinned && point.body < 0 && std::isinf(point.tear_strain);
    patches[i].center = point.rest;
    patches[i].mass = takes_part ? inertias[i] : 0;
    patches[i].stiffness = point.stretch_stiffness;
  }
  std::vector<GroupLink> links;
  for (const Fabric::Edge& side : fabric.sides) {
    if (patches[side.ends.first].mass > 0 && patches[side.ends.second].mass > 0)
      links.push_back({side.ends, 1});
  }
  while (!links.empty()) patches = add_level(patches, links);
  while (!levels_.empty() && levels_.back().stays.empty()) levels_.pop_back();
}

std::vector<Stays::Patch> Stays::add_level(std::span<const Patch> members, std::vector<GroupLink>& links) {
  std::vector<Vector> centers;
  for (const Patch& member : members) centers.push_back(member.center);
  const Adjacency neighbors = neighbors_of(members.size(), ends_of(links));
  Grouping groups = round_groups(neighbors, centers, patch_size);
  // What stands alone is left out.
  std::vector<int32_t> renamed(groups.count, -1);
  groups.count = 0;
  for (size_t i = 0; i < members.size(); ++i) {
    int32_t& number = renamed[groups.numbers[i]];
    if (number < 0 && !neighbors.of(i).empty()) number = groups.count++;
    groups.numbers[i] = number;
  }
  Level& level = levels_.emplace_back(
      Level{members_of(groups.numbers, groups.count), std::vector<float>(members.size())});
  std::vector<Patch> patches(groups.count);
  for (size_t number = 0; number < patches.size(); ++number) {
    Patch& patch = patches[number];
    patch.stiffness = INFINITY;
    for (const int32_t i : level.members.of(number)) {
      const Patch& member = members[i];
      patch.mass += member.mass;
      patch.center = patch.center + (member.center - patch.center) * (member.mass / patch.mass);
      patch.facing = patch.facing + member.facing;
      patch.area += member.area;
      patch.stiffness = std::min(patch.stiffness, member.stiffness);
      patch.growth = std::max(patch.growth, member.growth);
      ++patch.size;
    }
    for (const int32_t i : level.members.of(number)) level.shares[i] = members[i].mass / patch.mass;
    level.base.push_back(quad({}, 1 / patch.mass));
  }
  level.shift = level.start = Quads(patches.size());

  links = links_between(groups, links);
  std::vector<float> borders(patches.size());
  for (const auto [pair, weight] : links) {
    borders[pair.first] += weight;
    borders[pair.second] += weight;
  }
  for (const auto [pair, weight] : links) {
    const Patch &a = patches[pair.first], &b = patches[pair.second];
    // What is curved at rest gets longer when it is pulled flat.
    const float flatness = length(a.facing + b.facing) / (a.area + b.area),
                distance = length(b.center - a.center);
    const float area = weight * (a.area / borders[pair.first] + b.area / borders[pair.second]);
    if (!(flatness > 0.7F && distance * distance > (a.area + b.area) / 20)) continue;
    level.stays.push_back({pair.first, pair.second,
                           distance * std::max(a.growth, b.growth) / std::min(flatness, 1.0F),
                           std::min(a.stiffness, b.stiffness), (a.mass + b.mass) / float(a.size + b.size),
                           spring_per_sheet * area / (distance * distance)});
  }
  return patches;
}

void Stays::follow(const Points& points) {
  const Quads* below = &points.base;
  for (Level& level : levels_) {
    parallel_for(level.size(), level_grain, [&](size_t begin, size_t end) {
      for (size_t patch = begin; patch < end; ++patch) {
        const Quad first = (*below)[level.members.of(patch)[0]];
        Quad sum{};
        for (const int32_t member : level.members.of(patch))
          sum += ((*below)[member] - first) * level.shares[member];
        level.base[patch] = quad(vector_of(first + sum), level.base[patch][3]);
      }
    });
    below = &level.base;
  }
}

void Stays::solve(Points& points, float duration) {
  const auto shifts_below = [&](size_t depth) -> Quads& {
    return depth == 0 ? points.shift : levels_[depth - 1].shift;
  };
  for (size_t depth = 0; depth < levels_.size(); ++depth) {
    Level& level = levels_[depth];
    const Quads& below = shifts_below(depth);
    parallel_for(level.size(), level_grain, [&](size_t begin, size_t end) {
      for (size_t patch = begin; patch < end; ++patch) {
        Quad sum{};
        for (const int32_t member : level.members.of(patch)) sum += below[member] * level.shares[member];
        level.shift[patch] = level.start[patch] = sum;
      }
    });
  }
  for (size_t depth = levels_.size(); depth-- > 0;) {
    Level& level = levels_[depth];
    const float attained = depth == 0 ? stiffness_per_mass : 1.2F;
    for (const Stay& stay : level.stays) {
      const Quad a = level.base[stay.first], b = level.base[stay.second];
      const Quad way = without_fourth(b - a) + (level.shift[stay.second] - level.shift[stay.first]);
      const float squared = dot(way, way),
                  spring = (stay.stiffness * duration * duration - attained * stay.member_mass) * stay.shape;
      if (squared <= stay.length * stay.length || spring <= 0) continue;
      const float full = spring * (a[3] + b[3]);
      const Quad pull =
          way * ((1 - stay.length / std::sqrt(squared)) * spring / std::max(1 + full / 2, full));
      level.shift[stay.first] += pull * a[3];
      level.shift[stay.second] -= pull * b[3];
    }
    Quads& below = shifts_below(depth);
    parallel_for(level.size(), level_grain, [&](size_t begin, size_t end) {
      for (size_t patch = begin; patch < end; ++patch) {
        const Quad move = level.shift[patch] - level.start[patch];
        for (const int32_t member : level.members.of(patch)) below[member] += move;
      }
    });
  }
}

}  // namespace scree::matter
