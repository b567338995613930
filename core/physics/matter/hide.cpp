#include "core/physics/matter/hide.hpp"

#include "core/base/parallel.hpp"

namespace scree::matter {
namespace {

constexpr size_t members_per_patch = 4;

std::vector<Facet> all_facets(const Fabric& fabric) {
  const size_t count = fabric.points.size();
  std::vector<Corners> triangles = outer_faces(fabric.tetrahedra, count);
  for (const Fabric::Triangle& triangle : fabric.triangles) triangles.push_back(triangle.points);
  std::vector<IndexPair> segments;
  for (const Fabric::Edge& thread : fabric.threads) segments.push_back(thread.ends);
  std::vector<Facet> facets = facets_of(triangles, segments, count);
  std::vector<bool> is_linked(count);
  for (const auto [a, b] : fabric.links) is_linked[a] = is_linked[b] = true;
  for_each_index(count, [&](int32_t point) {
    if (!is_linked[point]) facets.push_back({{point, point, point}, 1, 1});
  });
  return facets;
}

/// Each pair that is one or two links apart, once.
std::vector<IndexPair> within_two(const Adjacency& neighbors, std::span<const int32_t> numbers) {
  constexpr size_t most_neighbors = 16;
  std::vector<IndexPair> pairs;
  std::vector<int32_t> seen_by(numbers.size(), -1);
  for_each_index(numbers.size(), [&](int32_t from) {
    const auto note = [&](int32_t to) {
      if (numbers[from] >= 0 && numbers[to] > numbers[from] && std::exchange(seen_by[to], from) != from)
        pairs.push_back({numbers[from], numbers[to]});
    };
    for (const int32_t over : neighbors.of(from)) {
      note(over);
      if (neighbors.of(over).size() <= most_neighbors) std::ranges::for_each(neighbors.of(over), note);
    }
  });
  return pairs;
}

}  // namespace

Hide::Hide(const Fabric& fabric) : spacings(fabric.points.size()) {
  const std::vector<Vector> rest = fabric.rest_places();
  const std::vector<Facet> given = all_facets(fabric);
  std::vector<GroupLink> links;
  for (const Facet& facet : given) {
    for (size_t corner = 0; corner < 3; ++corner) {
      if (facet.owns_side(corner)) links.push_back({facet.side(corner), 1});
    }
  }
  const Adjacency neighbors = neighbors_of(rest.size(), ends_of(links));
  for (size_t point = 0; point < rest.size(); ++point) {
    for (const int32_t other : neighbors.of(point))
      spacings[point] += length(rest[other] - rest[point]) / float(neighbors.of(point).size());
    if (spacings[point] == 0) spacings[point] = 2 * fabric.points[point].radius;
  }

  const Grouping fine = round_groups(neighbors, rest, members_per_patch);
  std::vector<Vector> centers(fine.count);
  for (size_t point = 0; point < rest.size(); ++point) centers[fine.numbers[point]] = rest[point];
  links = links_between(fine, links);
  const Adjacency fine_neighbors = neighbors_of(fine.count, ends_of(links));
  const Grouping coarse = round_groups(fine_neighbors, centers, members_per_patch);

  std::vector<int32_t> homes, fine_numbers(fine.count, -1), coarse_numbers(coarse.count, -1);
  for (const Facet& facet : given) {
    const auto [a, b, c] = std::tuple(fine.numbers[facet.points[0]], fine.numbers[facet.points[1]],
                                      fine.numbers[facet.points[2]]);
    homes.push_back(b == c ? b : a);
  }
  const Adjacency facets_in = members_of(homes, fine.count),
                  patches_in = members_of(coarse.numbers, coarse.count);
  for_each_index(coarse.count, [&](int32_t group) {
    Patch whole{.begin = int32_t(small.patches.size())};
    for (const int32_t member : patches_in.of(group)) {
      if (facets_in.of(member).empty()) continue;
      Patch patch{.begin = int32_t(facets.size())};
      for (const int32_t facet : facets_in.of(member)) {
        const auto [a, b, c] = facets.emplace_back(given[facet]).points;
        sizes_.push_back(length(cross(rest[b] - rest[a], rest[c] - rest[a])));
        patch.rest_center += quad(rest[a]) / float(facets_in.of(member).size());
        patch.part = whole.part = fabric.sweep.parts.numbers[a];
        patch.is_solid = whole.is_solid = fabric.points[a].stuff == Stuff::Soft;
        patch.meets_itself = patch.meets_itself || fabric.points[a].meets_itself;
      }
      patch.end = int32_t(facets.size());
      fine_numbers[member] = int32_t(small.patches.size());
      small.patches.push_back(patch);
      whole.rest_center += patch.rest_center;
      whole.meets_itself = whole.meets_itself || patch.meets_itself;
    }
    whole.end = int32_t(small.patches.size());
    if (whole.end == whole.begin) return;
    whole.rest_center /= float(whole.end - whole.begin);
    coarse_numbers[group] = int32_t(large.patches.size());
    large.patches.push_back(whole);
    meets_matter = meets_matter || whole.meets_itself || whole.part != large.patches[0].part;
  });
  small.neighbors = neighbors_of(small.patches.size(), within_two(fine_neighbors, fine_numbers));
  large.neighbors = neighbors_of(
      large.patches.size(),
      within_two(neighbors_of(coarse.count, ends_of(links_between(coarse, links))), coarse_numbers));
  facets.shrink_to_fit();
  sizes_.shrink_to_fit();
  small.patches.shrink_to_fit();
}

Span Hide::normals_of(size_t facet, const Paths& paths) const {
  const auto [a, b, c] = facets[facet].points;
  Span normals;
  const Quad first = without_fourth(paths.base[b] - paths.base[a]),
             second = without_fourth(paths.base[c] - paths.base[a]);
#pragma GCC unroll 2
  for (const Quad* shifts : {paths.from.data(), paths.to.data()}) {
    const Quad normal = cross(first + (shifts[b] - shifts[a]), second + (shifts[c] - shifts[a]));
    const float size = length(normal);
    // One that is crushed may turn over at any moment.
    if (!(size > 0.6F * sizes_[facet] && sizes_[facet] > 0)) return {Quad{-1, -1, -1}, Quad{1, 1, 1}};
    normals.add(normal * (1 / size));
  }
  return normals;
}

void Hide::follow(const Paths& paths, std::span<const Span> point_bounds, std::span<const uint8_t> is_new) {
  const auto renew = [&](Patch& patch) {
    patch.center = Quad{};
    patch.bounds = patch.normals = Span();
    for (int32_t facet = patch.begin; facet < patch.end; ++facet) {
      for (const int32_t point : facets[facet].points) patch.bounds.add(point_bounds[point]);
      const int32_t first = facets[facet].points[0];
      patch.center += without_fourth(paths.base[first]) + paths.to[first];
      if (patch.meets_itself && !patch.is_solid) patch.normals.add(normals_of(facet, paths));
    }
    patch.center /= float(patch.end - patch.begin);
  };
  parallel_for(large.patches.size(), 64, [&](size_t begin, size_t end) {
    for (Patch& whole : std::span(large.patches).subspan(begin, end - begin)) {
      const auto parts = std::span(small.patches).subspan(whole.begin, whole.end - whole.begin);
      whole.is_new = false;
      for (Patch& patch : parts) {
        patch.is_new = std::any_of(&facets[patch.begin], facets.data() + patch.end, [&](const Facet& facet) {
          return (is_new[facet.points[0]] | is_new[facet.points[1]] | is_new[facet.points[2]]) != 0;
        });
        if (patch.is_new) renew(patch);
        whole.is_new = whole.is_new || patch.is_new;
      }
      if (!whole.is_new) continue;
      whole.center = Quad{};
      whole.bounds = whole.normals = Span();
      for (const Patch& patch : parts) {
        whole.center += patch.center / float(parts.size());
        whole.bounds.add(patch.bounds);
        whole.normals.add(patch.normals);
      }
    }
  });
}

bool Hide::Level::may_touch(int32_t a, int32_t b) const {
  const Patch &first = patches[a], &second = patches[b];
  if (!first.bounds.meets(second.bounds)) return false;
  if (first.part != second.part) return true;
  if (!first.meets_itself || !second.meets_itself) return false;
  Span normals = first.normals;
  normals.add(second.normals);
  const Quad axis = normals.low + normals.high, least = lesser(axis * normals.low, axis * normals.high);
  const Quad now = second.center - first.center, rest = second.rest_center - first.rest_center;
  const bool faces_one_way =
      first.is_solid ? is_small : least[0] + least[1] + least[2] > 0.25F * length(axis);
  const bool is_smooth = faces_one_way && dot(now, now) >= (first.is_solid ? 0.25F : 0.4F) * dot(rest, rest);
  return !is_smooth || (a != b && std::ranges::find(neighbors.of(a), b) == neighbors.of(a).end());
}

}  // namespace scree::matter
