#include "core/physics/matter/tearing.hpp"

#include <set>

#include "core/physics/matter/ropes.hpp"

namespace scree::matter {
namespace {

class Tear {
 public:
  explicit Tear(const Component& matter)
      : view_(matter),
        rests_(column(matter.points(), rest_position)),
        stitches_(column(matter.edges(), sewn)),
        corners_at_(members_of(view_.corner_points, view_.point_count)),
        edges_at_(view_.topology.point_edges()),
        corner_points_(view_.corner_points.begin(), view_.corner_points.end()),
        is_side_(view_.edge_count()),
        is_split_(view_.point_count) {
    for (int32_t edge = 0; edge < view_.edge_count(); ++edge)
      ends_.push_back({view_.first_ends[edge], view_.second_ends[edge]});
    for (const int32_t edge : view_.topology.corner_edges()) {
      if (edge >= 0) is_side_[edge] = true;
    }
  }

  /// Gives a new point the faces and loose edges that lie toward the other, unless that is all of them or
  /// none.
  bool split(int32_t point, int32_t toward) {
    if (is_split_[point]) return false;
    const View<Vector> rest = rests_.view<Vector>();
    const Indices faces = view_.topology.corner_faces();
    std::vector<int32_t*> going;
    size_t count = 0;
    for (const int32_t corner : corners_at_.of(point)) {
      Vector way;
      for (const int32_t other : view_.points_of(faces[corner])) way = way + (rest[other] - rest[point]);
      ++count;
      if (dot(way, rest[toward] - rest[point]) > 0) going.push_back(&corner_points_[corner]);
    }
    for (const int32_t edge : edges_at_.of(point)) {
      if (is_side_[edge] || stitches_.ints()[edge] != 0) continue;
      ++count;
      if (view_.first_ends[edge] == toward) going.push_back(&ends_[edge].second);
      if (view_.second_ends[edge] == toward) going.push_back(&ends_[edge].first);
    }
    if (going.empty() || going.size() == count) return false;
    for (int32_t* end : going) *end = view_.point_count + int32_t(splits.size());
    splits.emplace_back(point, float(going.size()) / float(count));
    is_split_[point] = true;
    return true;
  }

  MeshEdit edit() const {
    MeshEdit edit;
    Sources& points =
        edit[Domain::Point].emplace(Sources::counting(view_.point_count, view_.point_count + splits.size()));
    points.indices.resize(view_.point_count);
    points.distinct = false;
    for (const auto& [point, share] : splits) points.add(point);
    // Each edge keeps its row for the first face that has it, and those that have parted from that follow.
    std::vector<IndexPair> ends = ends_;
    std::vector<bool> is_seen(ends.size());
    const Indices corner_edges = view_.topology.corner_edges();
    std::vector<std::pair<IndexPair, int32_t>> parted;
    view_.topology.for_each_side([&](int32_t, int32_t corner, int32_t next) {
      const int32_t edge = corner_edges[corner];
      if (edge < 0) return;
      IndexPair own{corner_points_[corner], corner_points_[next]};
      if (view_.corner_points[corner] != view_.first_ends[edge]) std::swap(own.first, own.second);
      if (!is_seen[edge]) ends[edge] = own;
      is_seen[edge] = true;
      if (own.first != ends[edge].first || own.second != ends[edge].second) parted.emplace_back(own, edge);
    });
    EdgeList edges(ends.size() + parted.size());
    for (int32_t edge = 0; edge < view_.edge_count(); ++edge)
      edges.add(ends[edge].first, ends[edge].second, edge);
    for (const auto& [own, edge] : parted) edges.add(own.first, own.second, edge);
    edges.finish(points.size(), edit);
    edit.set(builtin::corner_point, corner_points_);
    return edit;
  }

  /// Each new point's origin, and its share of that.
  std::vector<std::pair<int32_t, float>> splits;

 private:
  MeshView view_;
  Array rests_, stitches_;
  Adjacency corners_at_, edges_at_;
  std::vector<int32_t> corner_points_;
  std::vector<IndexPair> ends_;
  std::vector<bool> is_side_, is_split_;
};

}  // namespace

Strains::Strains(const Fabric& fabric) {
  // A short edge among long ones shows every error of the solver as a large strain.
  std::vector<float> sizes(fabric.points.size());
  for (const auto [ends, size] : fabric.sides) {
    for (const int32_t point : {ends.first, ends.second}) sizes[point] = std::max(sizes[point], size / 2);
  }
  const auto add = [&](const Fabric::Edge& edge, int32_t chain) {
    const auto [a, b] = edge.ends;
    const float strain = fabric.mean(&Fabric::Point::tear_strain, std::array{a, b});
    if (std::isfinite(strain))
      fibers_.push_back(
          {edge.ends, edge.length + strain * std::max(edge.length, std::min(sizes[a], sizes[b])), chain});
  };
  for (const Fabric::Edge& side : fabric.sides) add(side, -1);
  for (int32_t number = 0; const std::vector<Fabric::Edge>& chain : chains_of(fabric)) {
    for (const Fabric::Edge& thread : chain) add(thread, number);
    ++number;
  }
}

std::vector<IndexPair> Strains::overstrained(const Points& points) const {
  std::vector<std::pair<float, const Fiber*>> found;
  for (const Fiber& fiber : fibers_) {
    const Quad way = points.between(fiber.ends.first, fiber.ends.second);
    if (dot(way, way) > fiber.longest * fiber.longest)
      found.emplace_back(-length(way) / fiber.longest, &fiber);
  }
  std::ranges::sort(found);
  std::set<int32_t> chains, near;
  std::vector<IndexPair> edges;
  for (const auto& [excess, fiber] : found) {
    const auto [a, b] = fiber->ends;
    const bool is_first = int(near.insert(a).second) + int(near.insert(b).second) == 2;
    if (fiber->chain >= 0 ? chains.insert(fiber->chain).second : is_first) edges.push_back(fiber->ends);
  }
  return edges;
}

bool tear(Component& matter, std::span<const IndexPair> edges) {
  const size_t count = matter.points().size();
  Tear tear(matter);
  for (const auto [a, b] : edges) {
    if (!tear.split(a, b)) tear.split(b, a);
  }
  if (tear.splits.empty()) return false;
  apply(tear.edit(), matter);

  Attributes& points = matter.points();
  const auto divide = [&]<class T>(const Builtin& attribute, T /*type*/) {
    if (points.find(attribute.name) == nullptr) return;
    const EditView<T> values = stored(points, attribute).edit<T>();
    for (size_t added = count; const auto& [point, share] : tear.splits) {
      values.set(added++, values[point] * share);
      values.set(point, values[point] * (1 - share));
    }
  };
  divide(builtin::mass, 0.0F);
  divide(builtin::force, Vector{});
  // What has torn off a pin or a body is free.
  const Array lasts = column(points, last_position);
  for (size_t added = count; added < points.size(); ++added) {
    stored(points, pinned).edit<bool>().set(added, false);
    stored(points, body).edit<int32_t>().set(added, -1);
    stored(points, builtin::position).edit<Vector>().set(added, lasts.view<Vector>()[added]);
  }
  const Grouping things = things_in(matter);
  std::vector<bool> is_torn(things.count);
  for (size_t added = count; const auto& [point, share] : tear.splits)
    is_torn[things.numbers[point]] = is_torn[things.numbers[added++]] = true;
  const EditView<float> pressures = stored(points, pressure).edit<float>();
  for (size_t point = 0; point < points.size(); ++point) {
    if (is_torn[things.numbers[point]]) pressures.set(point, 0);
  }
  return true;
}

void unpick(Component& matter, std::span<const IndexPair> stitches) {
  if (stitches.empty()) return;
  const MeshView view(matter);
  const Adjacency edges_at = view.topology.point_edges();
  const EditView<bool> enabled = stored(matter.edges(), builtin::enabled).edit<bool>();
  for (const auto [a, b] : stitches) {
    for (const int32_t edge : edges_at.of(a)) {
      if (view.second_ends[edge] == b) enabled.set(edge, false);
    }
  }
}

}  // namespace scree::matter
