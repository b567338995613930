#include "core/spatial/body_scene.hpp"

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/geometry/builtin.hpp"

namespace scree {
namespace {

/// Around everywhere that the body has been in the last seconds.
AlignedBox swept_bounds(const BodyScene::Body& body, Vector scale, double seconds) {
  const AlignedBox& own = *body.shape->bounds();
  // The rows are the body's axes, each over its scale.
  const auto in_world = [&, s = Precise(scale)](Precise p) {
    return body.axes.origin + body.axes.slope({p.x * s.x * s.x, p.y * s.y * s.y, p.z * s.z * s.z});
  };
  const auto ball = [](Precise center, double radius) { return AlignedBox{center, center}.grown(radius); };
  AlignedBox box;
  for (int i = 0; i < 8; ++i) box.add(in_world(own.corner(i)));
  const Precise middle = in_world(own.middle());
  const double radius = body.shape->radius() * largest_coordinate(scale);
  box = box.within(ball(middle, radius));
  if (seconds == 0) return box;
  const double lever = radius + length(middle - body.center);
  box = box.grown(length(body.spin) * seconds * lever).within(ball(body.center, lever));
  for (const Precise end : {box.low, box.high}) box.add(end - body.velocity * seconds);
  return box.grown(4 * body.error_at({box.farthest(), 0, 0}));
}

}  // namespace

const Component* find_bodies(const Geometry& geometry) {
  const Component* bodies = geometry.find(ComponentKind::Physics);
  if (bodies == nullptr &&
      std::ranges::any_of(all_components, [&](auto kind) { return geometry.size(kind) > 0; })) {
    throw Error("the geometry given as the bodies has none",
                "make bodies with rigid_bodies; a mesh goes to the `mesh` of raycast or particle_bounce");
  }
  return bodies;
}

uint64_t BodyScene::Contents::version() const {
  const auto of = [](const Component* component) { return component != nullptr ? component->version() : 0; };
  return hash_combine(hash_combine(of(bodies), of(mesh)), to_words(history)[0]);
}

double BodyScene::Body::error_at(Precise place, double distance) const {
  // Where a moving body was is worked out from its velocities, which have rounding of their own.
  return (is_static ? 1 : 4) *
         (2.5e-6 + 5e-7 * (std::max(largest_coordinate(place), largest_coordinate(axes.origin)) + distance));
}

template <class Make>
const ShapeIndex* BodyScene::index_for(uint64_t key, const BodyScene* earlier, const Make& make) {
  std::shared_ptr<const ShapeIndex>& index = shapes_[key];
  if (!index && earlier != nullptr && earlier->shapes_.contains(key)) index = earlier->shapes_.at(key);
  if (!index) {
    index = make();
    ++Execution::current().counters.shapes_built;
  }
  return index.get();
}

BodyScene::BodyScene(const Contents& contents, const BodyScene* earlier) : version_(contents.version()) {
  if (contents.bodies != nullptr) add_bodies(contents.bodies->points(), contents.history, earlier);
  if (contents.mesh == nullptr) return;
  const auto make = [&] { return std::make_shared<const ShapeIndex>(*contents.mesh); };
  unbounded_.push_back({index_for(contents.mesh->version(), earlier, make), LocalAxes(), -1, ~Word{0}});
}

void BodyScene::add_bodies(const Attributes& attributes, float history, const BodyScene* earlier) {
  const auto column = [&](const Builtin& attribute) { return read(attributes, attribute); };
  const Array shapes = column(builtin::shape), positions = column(builtin::position),
              rotations = column(builtin::rotation), scales = column(builtin::scale),
              triggers = column(builtin::trigger), groups = column(builtin::collision_group),
              motions = column(builtin::motion), centers = column(builtin::center_of_mass),
              velocities = column(builtin::velocity), spins = column(builtin::angular_velocity);
  constexpr size_t tree_bytes_per_body = 200;
  require_memory(attributes.size() * (sizeof(Body) + tree_bytes_per_body));
  bounded_.reserve(attributes.size());
  std::vector<AlignedBox> boxes;
  for (size_t i = 0; i < attributes.size(); ++i) {
    if (i % 1024 == 0) check_canceled();
    if (triggers.view<bool>()[i]) continue;
    const auto* shape = shapes.object<Shape>(i);
    if (shape == nullptr || shape->parts.empty())
      throw Error(fmt::format("body {} has no shape", i), "give it one with set_shape");
    const auto finite = [&](const Array& array, const Builtin& attribute) {
      for (int p = 0; p < plane_count(array.type()); ++p) {
        if (!std::isfinite(array.plane<float>(p)[i]))
          fail("the {} of body {} is not finite", attribute.name, i);
      }
      return array.words(i);
    };
    const auto vector = [&](const Array& array, const Builtin& attribute) {
      return from_words<Vector>(finite(array, attribute));
    };
    const Vector position = vector(positions, builtin::position), scale = vector(scales, builtin::scale);
    const auto rotation = from_words<Rotation>(finite(rotations, builtin::rotation));
    if (scale.x == 0 || scale.y == 0 || scale.z == 0)
      throw Error(fmt::format("the scale of body {} is zero", i), "delete the body, or give it a size");

    const bool uneven = std::abs(scale.x) != std::abs(scale.y) || std::abs(scale.x) != std::abs(scale.z);
    const auto make = [&] { return std::make_shared<const ShapeIndex>(*shape, uneven); };
    Body body{index_for(hash_combine(shape->digest, uint64_t(uneven)), earlier, make),
              LocalAxes(position, rotation, scale), int32_t(i), groups.plane()[i]};
    if (history > 0 && motions.text(i) != "static") {
      body.is_static = false;
      body.center =
          Precise(position) + LocalAxes({}, rotation).slope(vector(centers, builtin::center_of_mass));
      body.velocity = vector(velocities, builtin::velocity);
      body.spin = vector(spins, builtin::angular_velocity);
    }
    if (!body.shape->bounds()) {
      unbounded_.push_back(body);
      continue;
    }
    boxes.push_back(swept_bounds(body, scale, history));
    if (!(boxes.back().farthest() < BoxTree::farthest))
      fail("body {} reaches more than {:g} m from the origin", i, BoxTree::farthest);
    bounded_.push_back(body);
  }
  tree_ = BoxTree(std::move(boxes));
}

void BodyScene::along(const Ray& ray, const double& reach, FunctionRef<void(const Body&)> visit) const {
  for (const Body& body : unbounded_) visit(body);
  tree_.along(ray, reach, [&](size_t index) { visit(bounded_[index]); });
}

std::optional<BodyScene::Hit> BodyScene::cast(const Ray& ray, double reach, Word mask) const {
  if (!std::isfinite(dot(ray.origin, ray.origin)) || !(length(ray.direction) > 0) || !(reach >= 0))
    return std::nullopt;
  std::optional<Hit> best;
  // A place that was found on a surface, and then rounded, is still on it.
  const double slack = float_grain * largest_coordinate(ray.origin);
  const auto consider = [&](const Body& body) {
    if ((body.groups & mask) == 0) return;
    const std::optional<ShapeHit> hit = body.shape->cast(body.axes, ray, reach, slack);
    if (!hit || (best && std::pair(hit->distance, body.index) > std::pair(best->distance, best->body)))
      return;
    if (body.shape->is_compound()) {
      const std::optional<Elevation> inside = body.shape->over_solids(body.axes, ray.origin, 0);
      if (inside && inside->height < -slack) return;
    }
    best = {body.index, hit->distance, hit->normal};
    reach = hit->distance;
  };
  std::ranges::for_each(unbounded_, consider);
  tree_.roughly_along(ray, reach, [&](size_t index) { consider(bounded_[index]); });
  return best;
}

}  // namespace scree
