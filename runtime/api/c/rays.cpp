#include "runtime/api/c/rays.hpp"

#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/drawing.hpp"
#include "runtime/api/c/boundary.hpp"

namespace scree::c {

void RayTargets::follow(const Geometry& geometry) {
  const BodyScene::Contents bodies{.bodies = geometry.find(ComponentKind::Physics)};
  if (!bodies_ || bodies_->version() != bodies.version()) {
    const Array ids =
        bodies.bodies != nullptr ? read(bodies.bodies->points(), builtin::id) : Array(Type::Int, 0);
    bodies_ = std::make_shared<const BodyScene>(bodies, bodies_.get());
    ids_.assign(ids.ints().begin(), ids.ints().end());
  }
  uint64_t version = 0;
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind, Domain::Face) > 0)
      version = hash_combine(version, geometry.find(kind)->version());
  }
  if (surface_ && version == faces_version_) return;
  const std::optional<Component> surface = io::surface_of(geometry);
  surface_ =
      std::make_shared<const BodyScene>(BodyScene::Contents{.mesh = surface ? &*surface : nullptr}, nullptr);
  faces_version_ = version;
}

void RayTargets::cast(const Array& origins, const Array& directions, float length, Word mask,
                      scree_hit* hits) const {
  if (origins.size() != directions.size())
    fail("there are {} origins, but {} directions", origins.size(), directions.size());
  if (!(length >= 0)) fail("a ray's length cannot be {}", length);
  if (origins.size() > 0) given(hits, "hits");
  parallel_for(origins.size(), 256, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Ray ray{origins.view<Vector>()[i], normalize(Precise(directions.view<Vector>()[i]))};
      std::optional<BodyScene::Hit> hit = bodies_->cast(ray, length, mask);
      // A ground is often both a body and a mesh, and then the body is the answer.
      const double nearer = hit ? hit->distance * (1 - 1e-5) - 1e-6 * largest_coordinate(ray.origin) : length;
      if (const auto on_face = surface_->cast(ray, nearer, ~Word{0})) hit = on_face;
      const Vector at = hit ? ray.at(hit->distance).rounded() : origins.view<Vector>()[i],
                   normal = hit ? hit->normal.rounded() : Vector{};
      const int32_t body = hit ? hit->body : -1;
      hits[i] = {.hit = hit ? 1 : 0,
                 .body = body,
                 .id = body >= 0 ? ids_[body] : -1,
                 .distance = hit ? float(hit->distance) : INFINITY,
                 .position = {at.x, at.y, at.z},
                 .normal = {normal.x, normal.y, normal.z}};
    }
  });
}

}  // namespace scree::c
