#include "core/physics/rigid/concave.hpp"

#include <mutex>
#include <unordered_map>

#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/concave/decompose.hpp"
#include "core/mesh/measure.hpp"
#include "core/physics/rigid/hull.hpp"
#include "core/physics/rigid/mass.hpp"
#include "core/shape/rough.hpp"
#include "core/spatial/closed_mesh.hpp"

namespace scree {
namespace {

uint64_t digest_of(const Component& mesh) {
  const MeshView view(mesh);
  uint64_t digest = hash_combine(view.point_count, view.face_count());
  for_each_index(view.point_count, [&](int32_t point) {
    for (const Word word : to_words(view.positions[point])) digest = hash_combine(digest, word);
  });
  for (const auto numbers : {view.face_starts, view.corner_points})
    for_each_index(numbers.size(), [&](int32_t i) { digest = hash_combine(digest, numbers[i]); });
  return digest;
}

Component flat_mesh_of(const ObjectPtr& prototype) {
  return flattened(static_cast<const Prototype&>(*prototype).mesh);
}

/// A run's shapes by what they were made from. Those that nothing else holds go when it has grown.
class KnownShapes {
 public:
  static ConcaveShape get(uint64_t key, FunctionRef<ConcaveShape()> make) {
    KnownShapes& known = Execution::current().shared<KnownShapes>();
    std::unique_lock lock(known.mutex_);
    if (const auto found = known.shapes_.find(key); found != known.shapes_.end()) return found->second;
    // Not under the lock: a thread that waits for a parallel loop may take up a task that asks for the same.
    lock.unlock();
    const ConcaveShape made = make();
    lock.lock();
    if (known.shapes_.size() >= known.purge_at_) {
      std::erase_if(known.shapes_, [](const auto& entry) { return entry.second.shape.use_count() == 1; });
      known.purge_at_ = 2 * known.shapes_.size() + 64;
    }
    return known.shapes_.try_emplace(key, made).first->second;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<uint64_t, ConcaveShape> shapes_;
  size_t purge_at_ = 64;
};

/// The mesh is closed and has only triangles. Nothing if it holds no volume, or is turned through itself.
std::optional<Shape::Filling> filling_of(const Component& mesh, double volume_of_parts) {
  // The sums over a hull's triangles hold for any closed surface.
  std::vector<Shape::Part> surfaces;
  for (const Component& part : parts_of(mesh)) {
    surfaces.push_back({.kind = Shape::Kind::Hull,
                        .points = read(part.points(), builtin::position),
                        .triangles = read(part[Domain::Corner], builtin::corner_point)});
  }
  const physics::Solid solid{Shape(std::move(surfaces))};
  const auto vector = [](double x, double y, double z) { return Vector{float(x), float(y), float(z)}; };
  const Shape::Filling filling{float(solid.volume), vector(solid.center[0], solid.center[1], solid.center[2]),
                               vector(solid.spread[0], solid.spread[4], solid.spread[8]),
                               vector(solid.spread[5], solid.spread[2], solid.spread[1])};
  return filling.volume > 1e-4 * volume_of_parts && filling.is_sound() ? std::optional(filling)
                                                                       : std::nullopt;
}

ConcaveShape decomposed(const Component& mesh, ConcaveLimits limits) {
  const Decomposition found = decompose(mesh, limits.tolerance, limits.max_parts);
  std::vector<Shape::Part> parts(found.parts.size());
  parallel_for(parts.size(), 1, [&](size_t i, size_t /*end*/) { parts[i] = hull_part(found.parts[i]); });
  if (const auto filling =
          found.solid ? filling_of(*found.solid, physics::Solid(Shape(parts)).volume) : std::nullopt) {
    for (Shape::Part& part : parts) part.filling = Shape::Filling();
    parts[0].filling = filling;
  }
  return {std::make_shared<const Shape>(std::move(parts)), found.error, found.has_shells};
}

/// Whether the hull holds too little air for a dent as deep as the tolerance.
bool is_as_good(const Shape& hull, const Component& mesh, double volume, double tolerance) {
  // With all the corners that it may have, it has left some of the mesh out.
  if (hull.parts[0].points.size() >= most_hull_corners || !is_closed(mesh)) return false;
  const auto [low, high] = bounds_of(MeshView(mesh));
  const double room = tolerance * std::pow(length(high - low), 3);
  return std::abs(physics::Solid(hull).volume - volume) <= tolerance * tolerance * std::min(room, volume);
}

}  // namespace

bool ConcaveLimits::are_missed_by(const ConcaveShape& made) const {
  return made.error > std::max(tolerance, least_tolerance);
}

ConcaveShape concave_shape_of(const Component& mesh, ConcaveLimits limits) {
  const uint64_t key =
      hash_combine(hash_combine(digest_of(mesh), to_words(limits.tolerance)[0]), limits.max_parts);
  return KnownShapes::get(key, [&] { return decomposed(mesh, limits); });
}

ConcaveShape concave_shape_of_instance(const ObjectPtr& prototype) {
  const Component mesh = flat_mesh_of(prototype);
  return KnownShapes::get(digest_of(mesh), [&] {
    const ConcaveLimits limits;
    const auto hull = std::make_shared<const Shape>(std::vector{hull_part(mesh)});
    const FaceMeasures size = measure_faces(MeshView(mesh));
    if (!(size.area > 0) || is_as_good(*hull, mesh, size.volume, limits.tolerance)) return ConcaveShape{hull};
    return decomposed(mesh, limits);
  });
}

uint64_t digest_of_instance(const ObjectPtr& prototype) { return digest_of(flat_mesh_of(prototype)); }

}  // namespace scree
