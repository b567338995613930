// The nodes that ask where points meet a mesh, and the one that bounces them off it or off bodies.
#include "core/base/execution.hpp"
#include "core/field/build/inputs.hpp"
#include "core/field/build/kernel.hpp"
#include "core/field/build/math.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/spatial/body_bounce.hpp"
#include "core/spatial/solid.hpp"
#include "core/spatial/surface.hpp"
#include "nodes/body_memo.hpp"
#include "nodes/particles/particles.hpp"

namespace scree::particles {
namespace {

Vector vector_in(const field::Chunk& chunk, int plane, size_t i) {
  return {chunk.in(plane)[i], chunk.in(plane + 1)[i], chunk.in(plane + 2)[i]};
}

void vector_out(const field::Chunk& chunk, int plane, size_t i, Vector value) {
  for (int a = 0; a < 3; ++a) chunk.out(plane + a)[i] = value[a];
}

struct Surface {
  Surface(const Component& mesh, bool with_inside) : scene(mesh) {
    if (with_inside) solid.emplace(mesh);
  }

  TriangleScene scene;
  std::optional<Solid> solid;
};

/// Asks a surface one thing for each element.
class SurfaceKernel final : public field::Kernel {
 public:
  using Ask = void (*)(const Surface& surface, const field::Chunk& chunk, size_t i);
  SurfaceKernel(Shared<Surface> surface, Ask ask) : surface_(std::move(surface)), ask_(ask) {}

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) ask_(*surface_, chunk, i);
  }

 private:
  Shared<Surface> surface_;
  Ask ask_;
};

std::shared_ptr<SurfaceKernel> kernel_for(const Call& call, const Input<Geometry>& mesh,
                                          SurfaceKernel::Ask ask, bool with_inside = false) {
  const Geometry geometry = call.get(mesh);
  const Component* faces = find_faces(geometry);
  const auto surface =
      call.memo<Surface>(2 * (faces != nullptr ? faces->version() : 0) + int(with_inside), [&] {
        return std::make_shared<const Surface>(faces != nullptr ? *faces : Component(ComponentKind::Mesh),
                                               with_inside);
      });
  return std::make_shared<SurfaceKernel>(surface, ask);
}

/// Position, normal and distance, from this plane on.
void write_hit(const field::Chunk& chunk, int plane, size_t i, const std::optional<SurfaceHit>& hit) {
  const SurfaceHit found = hit.value_or(SurfaceHit{.position = vector_in(chunk, 0, i)});
  vector_out(chunk, plane, i, found.position);
  vector_out(chunk, plane + 3, i, found.normal);
  chunk.out(plane + 6)[i] = found.distance;
}

/// A node whose outputs are single if all that it asks about is.
struct SurfaceQuery : Node {
  using Node::Node;
  Input<Geometry> mesh{this, "mesh", required(), "The surface. Both sides of its faces count."};
  Input<Field<Vector>> origin{this, "origin", "position", "Where to look from."};

  static void settle(Check& check, std::initializer_list<const InputSocket*> asked,
                     std::initializer_list<std::pair<const OutputSocket*, Type>> answers) {
    const bool field = check.takes_a_field(asked);
    for (const auto& [output, type] : answers) check.set_type(*output, {type, field});
  }
};

struct Raycast final : SurfaceQuery {
  Raycast() : SurfaceQuery("raycast", "Finds where a ray first meets a mesh.") {
    details = "The outputs are single values if the ray is. Of two faces at one distance, the first wins.";
  }
  Input<Field<Vector>> direction{this, "direction", "[0, 0, -1]", "Of any length. A zero one hits nothing."};
  Input<Field<float>> length{this, "length", omissible(), "How far the ray reaches. By default, no limit."};
  Output<Field<bool>> hit{this, "hit", "Whether it met the mesh."};
  Output<Field<Vector>> position{this, "position", "Where it did; else the origin."};
  Output<Field<Vector>> normal{this, "normal", "The normal of the face there; else zero."};
  Output<Field<float>> distance{this, "distance", "From the origin to there; else 0."};

  void check(Check& check) const override {
    settle(
        check, {&origin, &direction, &length},
        {{&hit, Type::Bool}, {&position, Type::Vector}, {&normal, Type::Vector}, {&distance, Type::Float}});
  }
  void run(Call& call) const override {
    const auto ask = [](const Surface& surface, const field::Chunk& chunk, size_t i) {
      // Scaled first, so that the square of its length neither overflows nor vanishes.
      const Vector given = vector_in(chunk, 3, i);
      const Vector unit =
          normalize(given / std::max({std::abs(given.x), std::abs(given.y), std::abs(given.z)}));
      const std::optional<SurfaceHit> found =
          surface.scene.cast(vector_in(chunk, 0, i), unit, 0, chunk.in(6)[i]);
      chunk.out<Word>(0)[i] = found ? 1 : 0;
      write_hit(chunk, 1, i, found);
    };
    std::ranges::copy(field::call(kernel_for(call, mesh, ask),
                                  {call.get(origin), call.get(direction),
                                   call.find(length).value_or(TriangleScene::unlimited)},
                                  {Type::Bool, Type::Vector, Type::Vector, Type::Float}),
                      call.results().begin());
  }
};

struct NearestSurface final : SurfaceQuery {
  NearestSurface() : SurfaceQuery("nearest_surface", "Finds the nearest place on a mesh.") {
    details =
        "The outputs are single values if `origin` is. Of two faces at one distance, the first wins. An "
        "empty mesh gives the origin, a zero normal and a distance of 0.";
  }
  Output<Field<Vector>> position{this, "position", "The nearest place."};
  Output<Field<Vector>> normal{this, "normal", "The normal of the face there."};
  Output<Field<float>> distance{this, "distance", "From the origin to there."};
  Output<Field<bool>> inside{
      this, "inside",
      "Whether the origin is within a closed mesh, whose parts may overlap, or behind an open one."};

  void check(Check& check) const override {
    settle(check, {&origin},
           {{&position, Type::Vector},
            {&normal, Type::Vector},
            {&distance, Type::Float},
            {&inside, Type::Bool}});
  }
  void run(Call& call) const override {
    const auto ask = [](const Surface& surface, const field::Chunk& chunk, size_t i) {
      write_hit(chunk, 0, i, surface.scene.nearest(vector_in(chunk, 0, i)));
    };
    const auto ask_inside = [](const Surface& surface, const field::Chunk& chunk, size_t i) {
      const Solid& solid = *surface.solid;
      const Vector place = vector_in(chunk, 0, i);
      chunk.out<Word>(0)[i] =
          Word(solid.is_closed() ? solid.contains(place) : solid.is_behind(surface.scene, place));
    };
    std::ranges::copy(field::call(kernel_for(call, mesh, ask, call.wants(inside)), {call.get(origin)},
                                  {Type::Vector, Type::Vector, Type::Float}),
                      call.results().begin());
    if (call.wants(inside))
      call.set(inside, Field<bool>(field::call(kernel_for(call, mesh, ask_inside, true), {call.get(origin)},
                                               {Type::Bool})[0]));
  }
};

template <class Obstacles>
void bounce_one(const Obstacles& obstacles, const field::Chunk& chunk, size_t i) {
  Particle particle{vector_in(chunk, 0, i), vector_in(chunk, 3, i)};
  const bool hit = bounce(obstacles, particle, chunk.in(6)[i], std::max(0.0F, chunk.in(7)[i]),
                          std::max(0.0F, chunk.in(8)[i]));
  vector_out(chunk, 0, i, particle.position);
  vector_out(chunk, 3, i, particle.velocity);
  chunk.out<Word>(6)[i] = hit ? 1 : 0;
}

class BodyBounceKernel final : public field::Kernel {
 public:
  explicit BodyBounceKernel(Shared<BodyScene> scene) : scene_(std::move(scene)) {}

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) bounce_one(*scene_, chunk, i);
  }

 private:
  Shared<BodyScene> scene_;
};

/// The largest finite value on any particle, and at least 0.
float longest_step(const Field<float>& delta_time, const Geometry& geometry) {
  if (const std::optional<float> same = delta_time.constant()) return *same;
  if (geometry.size(ComponentKind::Points) == 0) return 0;
  const Array steps = field::evaluate(*geometry.find(ComponentKind::Points), Domain::Point, delta_time);
  float longest = 0;
  for (const float step : std::span(steps.plane<float>(), steps.size())) {
    if (std::isfinite(step)) longest = std::max(longest, step);
  }
  return longest;
}

struct ParticleBounce final : Node {
  ParticleBounce()
      : Node("particle_bounce", "After a step, bounces the particles whose path met a mesh or a body.") {
    details =
        "The path is the straight line that `particle_step` took: velocity·`delta_time`, ending at the "
        "position. A particle counts as a point, and the mesh as still during the step. Bodies came to their "
        "poses at their `velocity` and `angular_velocity`, and are not pushed back. Sets `b@hit`.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The particles, straight after their step."};
  Input<Geometry> mesh{this, "mesh", omissible(), "What they bounce off. Both sides of its faces count."};
  Input<Geometry> bodies{this, "bodies", omissible(),
                         "Bodies to bounce off, as they are after the same step."};
  Input<Field<float>> restitution{this, "restitution", "0.3",
                                  "The share of the closing speed that comes back."};
  Input<Field<float>> friction{
      this, "friction", "0.2",
      "The sliding speed lost per unit of change in the closing speed, as for bodies."};
  Input<Field<float>> delta_time{this, "delta_time", "delta_time", "The length of the step, in seconds."};
  Input<Field<bool>> selection{this, "selection", "true", "The particles that may bounce."};
  Output<Geometry> result{this, "geometry", "The particles, with `b@hit` true on those that bounced."};

  void check(Check& check) const override {
    if (!check.given(mesh) && !check.given(bodies))
      check.error(nullptr, "particle_bounce needs 'mesh' or 'bodies'",
                  "give it what the particles bounce off");
  }

  std::shared_ptr<const field::Kernel> kernel(const Call& call) const {
    if (!call.has(bodies)) {
      return kernel_for(call, mesh, [](const Surface& surface, const field::Chunk& chunk, size_t i) {
        bounce_one(surface.scene, chunk, i);
      });
    }
    const Geometry moving = call.get(bodies), still = call.find(mesh).value_or(Geometry());
    return std::make_shared<BodyBounceKernel>(remembered_scene(
        call,
        {find_bodies(moving), find_faces(still), longest_step(call.get(delta_time), call.get(geometry))}));
  }

  void run(Call& call) const override {
    for (const auto* amount : {&restitution, &friction, &delta_time}) {
      check_not_negative(inputs[amount->index].name.c_str(), call.get(*amount));
    }
    const auto position = field::attribute<Vector>(builtin::position);
    const auto velocity = field::attribute<Vector>(builtin::velocity);
    const std::vector<AnyField> after = field::call(
        kernel(call), {position, velocity, call.get(delta_time), call.get(restitution), call.get(friction)},
        {Type::Vector, Type::Vector, Type::Bool});
    Geometry bounced = call.take(geometry);
    if (bounced.find(ComponentKind::Points) == nullptr && bounced.size(ComponentKind::Physics) > 0) {
      warn("the geometry has bodies but no particles",
           "bodies bounce by their `restitution`, off a static body in their world that has the mesh as its "
           "mesh_shape");
    } else if (has_particles(bounced)) {
      const auto if_selected = [&](const AnyField& value, const AnyField& otherwise) {
        return field::select(call.get(selection), value, otherwise);
      };
      const std::array<field::Assignment, 3> values{{{"position", if_selected(after[0], position)},
                                                     {"velocity", if_selected(after[1], velocity)},
                                                     {"hit", if_selected(after[2], Field<bool>(false))}}};
      field::assign(bounced.edit(ComponentKind::Points), Domain::Point, values);
    }
    call.set(result, std::move(bounced));
  }
};

}  // namespace

void add_surface_nodes(Registry& registry) {
  registry.add<ParticleBounce>();
  registry.add<Raycast>();
  registry.add<NearestSurface>();
}

}  // namespace scree::particles
