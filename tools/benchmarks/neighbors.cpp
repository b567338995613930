// Sorts unsorted points and lists about 30 neighbors for each, against nanoflann.
#include "core/geometry/neighbors.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <nanoflann.hpp>
#include <random>

#include "core/geometry/builtin.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

// The radius reads the clock, so that every frame searches anew.
constexpr const char* graph = R"(
scree: 1
inputs:
  cloud: {type: geometry}
  radius: {type: float}
nodes:
  near: {type: particle_collision, geometry: $cloud, radius: $radius + 0 * time, max_collisions: 1000}
outputs: {sorted: $near.geometry, neighbors: $near.neighbors}
)";

struct Points {
  size_t kdtree_get_point_count() const { return places.size(); }
  float kdtree_get_pt(size_t point, size_t axis) const { return (&places[point].x)[axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }

  std::vector<Vector> places;
};

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Points>, Points, 3>;

/// Appends a row straight to a list, which is nanoflann's quickest way.
struct Appender {
  bool addPoint(float /*squared_distance*/, uint32_t point) {
    list.push_back(static_cast<int32_t>(point));
    return true;
  }
  float worstDist() const { return squared_radius; }
  static bool full() { return true; }

  std::vector<int32_t>& list;
  float squared_radius;
};

/// Without `times_build`, nanoflann is given its tree, which it builds on one thread.
template <bool clustered, bool times_build = true>
class Search : public Workload {
 public:
  explicit Search(const Setup& setup)
      : radius_((clustered ? 0.008F : 0.0193F) * std::cbrt(1e6F / float(setup.size))),
        rows_(setup.size),
        lists_((setup.size + block - 1) / block) {
    std::mt19937 random(1);
    const auto draw = [&](auto&& spread) { return Vector{spread(random), spread(random), spread(random)}; };
    std::vector<Vector> centers(200);
    for (Vector& center : centers) center = draw(std::uniform_real_distribution<float>());
    for (size_t i = 0; i < setup.size; ++i) {
      const Vector center = centers[random() % centers.size()];
      points_.places.push_back(clustered ? center + draw(std::normal_distribution<float>(0, 0.02F))
                                         : draw(std::uniform_real_distribution<float>()));
    }
    load_points(setup);
  }

  double run_graph() override { return next_frame(); }

  double run_baseline() override {
    std::optional<Tree> built;
    const double building =
        timed([&] { built.emplace(3, points_, nanoflann::KDTreeSingleIndexAdaptorParams(16)); });
    const Tree& tree = *built;
    return (times_build ? building : 0) + timed([&] {
             tbb::parallel_for(size_t{0}, lists_.size(), [&](size_t b) {
               lists_[b].clear();
               Appender appender{lists_[b], radius_ * radius_};
               for (size_t i = b * block; i < std::min(rows_.size(), (b + 1) * block); ++i) {
                 const size_t point = tree.vAcc[i], begin = lists_[b].size();
                 tree.findNeighbors(appender, &points_.places[point].x, {});
                 rows_[point] = {uint32_t(b), uint32_t(begin), uint32_t(lists_[b].size())};
               }
             });
           });
  }

  void check() override {
    const Array original = read(instance_->output("sorted").geometry().find(ComponentKind::Points)->points(),
                                builtin::original_index);
    const auto lists = instance_->output("neighbors").template as<Shared<Neighbors>>();
    tbb::parallel_for(size_t{0}, rows_.size(), [&](size_t i) {
      const int32_t point = original.ints()[i];
      const auto [list, begin, end] = rows_[point];
      std::vector<int32_t> ours, theirs(lists_[list].begin() + begin, lists_[list].begin() + end), differing;
      for (const int32_t other : lists->row(i)) ours.push_back(original.ints()[other]);
      std::ranges::sort(ours);
      std::ranges::sort(theirs);
      std::ranges::set_symmetric_difference(ours, theirs, std::back_inserter(differing));
      // nanoflann leaves out a pair at exactly the radius.
      for (const int32_t other : differing) {
        require(std::abs(length(points_.places[other] - points_.places[point]) / radius_ - 1) < 1e-5,
                fmt::format("whether points {} and {} are neighbors", point, other));
      }
    });
  }

 protected:
  void load_points(const Setup& setup) {
    load(setup, graph).set_input("radius", radius_);
    // Made within the run, so that its peak memory counts the input too.
    Component cloud(ComponentKind::Points, setup.size);
    instance_->execution().run(
        [&] { cloud.points().set(builtin::position.name, Array::of(points_.places)); });
    instance_->set_input("cloud", Geometry(std::move(cloud)));
  }

  static constexpr size_t block = 4096;
  struct Row {
    uint32_t list, begin, end;
  };

  float radius_;
  Points points_;
  std::vector<Row> rows_;
  std::vector<std::vector<int32_t>> lists_;
};

/// The same points, sorted by a search and then moved by up to a tenth of the radius, as in a simulation.
class SearchAgain final : public Search<false> {
 public:
  explicit SearchAgain(const Setup& setup) : Search(setup) {
    next_frame();
    const Array sorted =
        read(instance_->output("sorted").geometry().find(ComponentKind::Points)->points(), builtin::position);
    std::mt19937 random(2);
    std::uniform_real_distribution<float> step(-0.06F * radius_, 0.06F * radius_);
    for (size_t i = 0; i < sorted.size(); ++i)
      points_.places[i] = sorted.view<Vector>()[i] + Vector{step(random), step(random), step(random)};
    unsorted_ = std::move(instance_);
    load_points(setup);
  }

  double run_baseline() override {
    return timed([&] { unsorted_->evaluate(*unsorted_->frame() + 1); });
  }
  void check() override {
    Search::run_baseline();
    Search::check();
  }

 private:
  std::unique_ptr<Instance> unsorted_;
};

template <class W>
Registration million(const char* name, const char* baseline, double speed) {
  return Registration::of<W>(
      {.name = name, .baseline = baseline, .target = 1 / speed, .size = 1'000'000, .rounds = 5});
}

const Registration uniform = million<Search<false>>("neighbors", "nanoflann's build and queries", 12);
const Registration queries = million<Search<false, false>>("neighbors_queries", "nanoflann's queries", 4);
const Registration clustered =
    million<Search<true>>("neighbors_clustered", "nanoflann's build and queries", 4);
const Registration moved = million<SearchAgain>("neighbors_moved", "the same unsorted", 1.5);

}  // namespace
}  // namespace scree::bench
