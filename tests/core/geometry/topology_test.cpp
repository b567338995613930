#include "core/geometry/topology.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/mesh/normals.hpp"
#include "core/mesh/primitives.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"

namespace scree::test {
namespace {

using Ints = std::vector<int32_t>;

/// A mesh as plain lists. Edges and faces name their points by a tag that never changes, so that nothing
/// here is remapped.
struct Model {
  struct Point {
    int32_t tag, id;
    std::string name;
    bool operator==(const Point&) const = default;
  };

  void drop_loose_ends() {
    const auto is_gone = [&](int32_t tag) {
      return std::none_of(points.begin(), points.end(), [&](const Point& point) { return point.tag == tag; });
    };
    for (std::vector<Ints>* list : {&edges, &faces}) {
      std::erase_if(*list, [&](const Ints& tags) { return std::any_of(tags.begin(), tags.end(), is_gone); });
    }
  }

  std::vector<Point> points;
  std::vector<Ints> edges, faces;
};

Model model_of(const Component& mesh) {
  Model model;
  const Ints tags = values_of<int32_t>(*mesh.points().find("tag")),
             ids = values_of<int32_t>(mesh, builtin::id);
  const auto names = values_of<std::string>(mesh, builtin::name);
  for (size_t i = 0; i < tags.size(); ++i) model.points.push_back({tags[i], ids[i], names[i]});
  const Ints first = values_of<int32_t>(mesh, builtin::point1),
             second = values_of<int32_t>(mesh, builtin::point2);
  for (size_t i = 0; i < first.size(); ++i) model.edges.push_back({tags.at(first[i]), tags.at(second[i])});
  const Ints corners = values_of<int32_t>(mesh, builtin::corner_point);
  size_t corner = 0;
  for (const int32_t count : values_of<int32_t>(mesh, builtin::corner_count)) {
    model.faces.emplace_back();
    for (int32_t i = 0; i < count; ++i) model.faces.back().push_back(tags.at(corners.at(corner++)));
  }
  EXPECT_EQ(corner, corners.size());
  return model;
}

/// Makes each edit both to a mesh and to its model.
class RandomEdits {
 public:
  explicit RandomEdits(unsigned seed) : random_(seed), mesh_(new_part()), model_(model_of(mesh_)) {
    next_id_ = static_cast<int32_t>(model_.points.size());
  }

  void edit_and_compare() {
    constexpr std::array edits{&RandomEdits::join_part,    &RandomEdits::delete_points,
                               &RandomEdits::delete_edges, &RandomEdits::delete_faces,
                               &RandomEdits::reorder,      &RandomEdits::duplicate};
    (this->*edits[below(edits.size())])();
    const Model found = model_of(mesh_);
    ASSERT_TRUE(found.points == model_.points);
    ASSERT_EQ(found.edges, model_.edges);
    ASSERT_EQ(found.faces, model_.faces);
  }

 private:
  int below(size_t limit) { return static_cast<int>(random_() % limit); }

  Component new_part() {
    const int columns = 1 + below(3);
    Component part = below(2) == 0 ? make_grid(1, 1, columns, 2) : make_sphere(1, 2 + columns, 2);
    const size_t size = part.points().size();
    part.points().set("tag", Array::counting(size, next_tag_));
    if (below(2) == 0) part.points().set("name", Array::of(std::vector(size, std::to_string(next_tag_))));
    next_tag_ += static_cast<int32_t>(size);
    return part;
  }

  /// Removes some items from the list, and the same elements from the mesh. Returns those items.
  template <class T>
  std::vector<T> remove_some(std::vector<T>& list, Domain domain) {
    const int odds = 1 + below(8);
    std::vector<bool> flags;
    std::vector<T> kept, removed;
    for (const T& item : list) {
      flags.push_back(below(odds) == 0);
      (flags.back() ? removed : kept).push_back(item);
    }
    list = kept;
    remove_elements(mesh_, domain, Array::of(flags));
    return removed;
  }

  void join_part() {
    const Component part = new_part();
    Model added = model_of(part);
    for (Model::Point& point : added.points) model_.points.push_back({point.tag, next_id_++, point.name});
    model_.edges.insert(model_.edges.end(), added.edges.begin(), added.edges.end());
    model_.faces.insert(model_.faces.end(), added.faces.begin(), added.faces.end());
    mesh_ = *join(std::array{Geometry(mesh_), Geometry(), Geometry(part)}).find(ComponentKind::Mesh);
  }

  void delete_points() {
    remove_some(model_.points, Domain::Point);
    model_.drop_loose_ends();
  }

  void delete_edges() {
    for (const Ints& edge : remove_some(model_.edges, Domain::Edge)) {
      std::erase_if(model_.faces, [&](const Ints& face) {
        for (size_t i = 0; i < face.size(); ++i) {
          const Ints side{face[i], face[(i + 1) % face.size()]};
          if (std::is_permutation(side.begin(), side.end(), edge.begin())) return true;
        }
        return false;
      });
    }
  }

  void delete_faces() { remove_some(model_.faces, Domain::Face); }

  void reorder() {
    const std::vector<Model::Point> before = model_.points;
    Ints order(before.size());
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random_);
    const bool reverse = below(2) == 0;
    for (size_t i = 0; i < order.size(); ++i)
      model_.points[reverse ? order[i] : i] = before[reverse ? i : order[i]];
    reorder_points(mesh_, Array::of(order), reverse);
  }

  void duplicate() {
    Ints counts, numbers, tags;
    for (const Model::Point& point : std::exchange(model_.points, {})) {
      counts.push_back(below(4) == 0 ? below(4) : 1);
      for (int32_t copy = 0; copy < counts.back(); ++copy) {
        model_.points.push_back(copy == 0 ? point : Model::Point{next_tag_++, next_id_++, point.name});
        numbers.push_back(copy);
        tags.push_back(model_.points.back().tag);
      }
    }
    model_.drop_loose_ends();
    EXPECT_EQ(values_of<int32_t>(duplicate_points(mesh_, Array::of(counts))), numbers);
    mesh_.points().set("tag", Array::of(tags));
  }

  std::mt19937 random_;
  int32_t next_tag_ = 0, next_id_ = 0;
  Component mesh_;
  Model model_;
};

TEST(Topology, RandomEditsAgreeWithAPlainModel) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    RandomEdits edits(seed);
    for (int step = 0; step < 30; ++step) {
      ASSERT_NO_FATAL_FAILURE(edits.edit_and_compare()) << "seed " << seed << ", step " << step;
    }
  }
}

Geometry points_with(std::string_view name, Array values) {
  Component points(ComponentKind::Points, values.size());
  points.points().set(name, std::move(values));
  return Geometry(std::move(points));
}

Component joined(const Geometry& a, const Geometry& b, JoinIds ids = JoinIds::Unique) {
  const Geometry both = join(std::array{a, b}, ids);
  return *both.find(both.find(ComponentKind::Points) != nullptr ? ComponentKind::Points
                                                                : ComponentKind::Mesh);
}

TEST(Join, TypesWidenOrAreAnError) {
  const Geometry whole = points_with("a", Array::of(Ints{2}));
  EXPECT_EQ(values_of<float>(*joined(whole, points_with("a", Array::filled(1, 0.5F))).points().find("a")),
            (std::vector{2.0F, 0.5F}));
  EXPECT_TRUE(mentions(error_of([&] { joined(whole, points_with("a", Array::filled(1, Color{}))); }), "'a'"));
}

TEST(Join, KeptIdsStillAdvanceTheCounter) {
  const Component both = joined(Geometry(Component(ComponentKind::Points, 2)),
                                points_with("id", Array::of(Ints{7, 1})), JoinIds::Keep);
  EXPECT_EQ(values_of<int32_t>(both, builtin::id), (Ints{0, 1, 7, 1}));
  EXPECT_EQ(next_free_id(both), 8);
}

TEST(Join, RunningOutOfIdsIsAnError) {
  const Geometry last = points_with("id", Array::of(Ints{INT32_MAX}));
  EXPECT_TRUE(mentions(error_of([&] { joined(last, last); }), "used up"));
}

TEST(Join, KeepsTheOrderOnlyIfNoPointIsAdded) {
  const Geometry two(Component(ComponentKind::Points, 2));
  const uint64_t order = two.find(ComponentKind::Points)->order;
  EXPECT_EQ(joined(two, Geometry(Component(ComponentKind::Points))).order, order);
  EXPECT_NE(joined(two, two).order, order);
}

TEST(Join, TheWorldStaysTheWorld) {
  Geometry tied(Component(ComponentKind::Points, 2));
  Attributes& edges = tied.edit(ComponentKind::Points).edges() = Attributes(1);
  edges.set("point1", Array::of(Ints{1}));
  edges.set("point2", Array::of(Ints{-1}));
  Component both = joined(tied, tied);
  keep_points(both, Ints{3, 0});
  EXPECT_EQ(values_of<int32_t>(both, builtin::point1), Ints{0});
  EXPECT_EQ(values_of<int32_t>(both, builtin::point2), Ints{-1});
}

TEST(Join, AMeshWithoutNormalsGetsThoseOfItsFaces) {
  Component smooth = make_sphere(1, 4, 2);
  smooth.points().set("normal", smooth_normals(smooth));
  const auto normals = values_of<Vector>(corner_normals(joined(Geometry(smooth), Geometry(make_grid(1, 1)))));
  EXPECT_TRUE(all_near({normals.front(), normals.back()}, {{0, 0, -1}, {0, 0, 1}}));
}

}  // namespace
}  // namespace scree::test
