#include <algorithm>

#include "core/geometry/instances.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/mesh.hpp"
#include "core/shape/anchors.hpp"
#include "core/shape/shape.hpp"
#include "nodes/physics/families.hpp"

namespace scree::body_nodes {
namespace {

constexpr Color awake_color{0.9F, 0.45F, 0.1F}, asleep_color{0.15F, 0.3F, 0.7F},
    static_color{0.35F, 0.35F, 0.35F}, kinematic_color{0.1F, 0.6F, 0.5F}, trigger_color{0.6F, 0.2F, 0.7F};
constexpr Color holding_color{0.1F, 0.8F, 0.1F}, broken_color{0.9F, 0.05F, 0.05F},
    contact_color{1, 0.9F, 0.1F};

Component draw_shapes(const Attributes& bodies, float plane_size) {
  Component shown(ComponentKind::Points, bodies.size());
  for (const Builtin* pose : {&builtin::position, &builtin::rotation, &builtin::scale})
    shown.points().set(pose->name, read(bodies, *pose));
  Array shapes = read(bodies, builtin::shape), instances(Type::Geometry, bodies.size());
  Table prototypes;
  for (const ObjectPtr& shape : shapes.table()) {
    prototypes.push_back(shape ? std::make_shared<const Prototype>(
                                     "shape", shape_mesh(static_cast<const Shape&>(*shape), plane_size))
                               : nullptr);
  }
  std::copy_n(shapes.plane(), shapes.size(), instances.edit_plane());
  instances.set_table(std::move(prototypes));
  shown.points().set(builtin::instance.name, std::move(instances));

  const Array motions = read(bodies, builtin::motion), asleep = read(bodies, builtin::asleep),
              triggers = read(bodies, builtin::trigger);
  std::vector<Color> colors;
  for (size_t i = 0; i < bodies.size(); ++i) {
    colors.push_back(triggers.view<bool>()[i]         ? trigger_color
                     : motions.text(i) == "static"    ? static_color
                     : motions.text(i) == "kinematic" ? kinematic_color
                     : asleep.view<bool>()[i]         ? asleep_color
                                                      : awake_color);
  }
  shown.points().set(builtin::color.name, Array::of(colors));
  return realize_instances(shown);
}

/// Marks are solid, so that every file format and renderer shows them.
class Marks {
 public:
  /// An octahedron that is widest a fifth of the way along.
  void add(Vector from, Vector to, float width, Color color) {
    const Vector along = to - from;
    if (!is_finite(along) || normalize(along) == Vector{}) return;
    const Rotation turn = rotation_from_z(normalize(along));
    const auto first = static_cast<int32_t>(points_.size());
    for (const Vector side : {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{-1, 0, 0}, Vector{0, -1, 0}})
      points_.push_back(from + along / 5 + turn * side * (width / 2));
    points_.insert(points_.end(), {from, to});
    colors_.resize(points_.size(), color);
    for (int32_t i = 0; i < 4; ++i) {
      const int32_t here = first + i, next = first + (i + 1) % 4;
      corners_.insert(corners_.end(), {first + 4, next, here, first + 5, here, next});
    }
  }

  Component mesh() const {
    Component mesh =
        make_mesh(Array::of(points_), Array::filled(corners_.size() / 3, 3), Array::of(corners_));
    mesh.points().set(builtin::color.name, Array::of(colors_));
    return mesh;
  }

 private:
  std::vector<Vector> points_;
  std::vector<Color> colors_;
  std::vector<int32_t> corners_;
};

void draw_constraints(const Component& physics, float size, Marks& marks) {
  const Attributes &bodies = physics.points(), &edges = physics.edges();
  const Array positions = read(bodies, builtin::position), rotations = read(bodies, builtin::rotation),
              scales = read(bodies, builtin::scale);
  const Array first = read(edges, builtin::point1), second = read(edges, builtin::point2),
              kinds = read(edges, builtin::kind), enabled = read(edges, builtin::enabled),
              anchors1 = read(edges, builtin::anchor1), anchors2 = read(edges, builtin::anchor2),
              frames = read(edges, builtin::frame1);
  const auto pose_of = [&](int32_t body) {
    return body < 0 ? Transform{}
                    : Transform{positions.view<Vector>()[body], rotations.view<Rotation>()[body],
                                scales.view<Vector>()[body]};
  };
  for (size_t i = 0; i < edges.size(); ++i) {
    const Transform a = pose_of(first.ints()[i]), b = pose_of(second.ints()[i]);
    const Vector on_a = a * anchors1.view<Vector>()[i], on_b = b * anchors2.view<Vector>()[i];
    const bool holds = enabled.view<bool>()[i];
    const Color color = holds ? holding_color : broken_color;
    marks.add(on_a, a.translation, size / 4, color);
    if (second.ints()[i] >= 0) marks.add(on_b, b.translation, size / 4, color);
    if (holds && kinds.text(i) == "distance") marks.add(on_b, on_a, size / 4, color);
    const Vector axis = a.rotation * (frames.view<Rotation>()[i] * Vector{0, 0, size});
    marks.add(on_a - axis / 2, on_a + axis * 2, size, color);
  }
}

void draw_contacts(const Attributes& contacts, float size, Marks& marks) {
  const Array positions = read(contacts, builtin::position), normals = read(contacts, builtin::normal);
  const Array* phases = contacts.find("phase");
  for (size_t i = 0; i < contacts.size(); ++i) {
    if (phases != nullptr && phases->type() == Type::String && phases->text(i) == "end") continue;
    const Vector place = positions.view<Vector>()[i];
    marks.add(place, place + normals.view<Vector>()[i] * (2 * size), size / 2, contact_color);
  }
}

struct PhysicsMesh final : Node {
  PhysicsMesh()
      : Node("physics_mesh", "Draws collision shapes, constraints and contacts as a colored mesh.") {
    details =
        "Dynamic bodies are orange, or blue while they sleep; static ones gray, kinematic ones teal and "
        "triggers purple. A constraint is a green arrow along its axis, tied to its bodies, and red once "
        "broken. A contact is a yellow arrow along its normal.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "The bodies and constraints."};
  Input<Geometry> contacts{this, "contacts", "empty", "The output of that name of a `time_step`."};
  Input<bool> shapes{this, "shapes", "true", "Whether to draw the shapes, which may hide the rest."};
  Input<bool> constraints{this, "constraints", "true", "Whether to draw the constraints."};
  Input<float> size{this, "size", "0.1", "The width of the arrows, in meters."};
  Input<float> plane_size{this, "plane_size", "20", "The side of the square that stands for a plane."};
  Output<Geometry> result{this, "mesh", "The drawing, with `color` on its points."};

  void run(Call& call) const override {
    for (const Input<float>* socket : {&size, &plane_size}) {
      if (!(call.get(*socket) > 0) || !std::isfinite(call.get(*socket)))
        fail("'{}' must be finite and above zero", inputs[socket->index].name);
    }
    const Geometry given = call.get(geometry), touching = call.get(contacts);
    std::vector<Geometry> parts;
    Marks marks;
    if (has_bodies(given)) {
      const Component& physics = *given.find(ComponentKind::Physics);
      if (call.get(shapes)) parts.emplace_back(draw_shapes(physics.points(), call.get(plane_size)));
      if (call.get(constraints)) draw_constraints(physics, call.get(size), marks);
    }
    if (const Component* points = touching.find(ComponentKind::Points))
      draw_contacts(points->points(), call.get(size), marks);
    parts.emplace_back(marks.mesh());
    call.set(result, join(parts));
  }
};

}  // namespace

void add_drawing(Registry& registry) { registry.add<PhysicsMesh>(); }

}  // namespace scree::body_nodes
