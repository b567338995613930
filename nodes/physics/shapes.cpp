#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/geometry/instances.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/split.hpp"
#include "core/physics/rigid/concave.hpp"
#include "core/physics/rigid/hull.hpp"
#include "nodes/physics/families.hpp"

namespace scree::body_nodes {
namespace {

using Kind = Shape::Kind;

ShapePtr shape_of(std::vector<Shape::Part> parts) { return std::make_shared<const Shape>(std::move(parts)); }

float positive(float value, std::string_view socket) {
  if (!(value > 0) || !std::isfinite(2 * value))
    fail("'{}' is {}, and must be finite and above zero", socket, value);
  return value;
}

uint64_t version_of(const Geometry& geometry) {
  uint64_t version = 0;
  for (const ComponentKind kind : all_components)
    version = hash_combine(version, geometry.find(kind) != nullptr ? geometry.find(kind)->version() : 0);
  return version;
}

/// The geometry's mesh, with its instances realized.
Component surface_of(const Geometry& geometry) {
  std::vector<Geometry> meshes;
  for (const ComponentKind kind : all_components) {
    const Component* component = geometry.find(kind);
    if (component != nullptr)
      meshes.emplace_back(kind == ComponentKind::Mesh ? *component : realize_instances(*component, false));
  }
  const Geometry joined = join(meshes);
  return meshes.empty() ? Component(ComponentKind::Mesh) : *joined.find(ComponentKind::Mesh);
}

struct ShapeNode : Node {
  using Node::Node;
  Output<ShapePtr> result{this, "shape", "The collision shape."};
};

struct BoxShape final : ShapeNode {
  BoxShape() : ShapeNode("box_shape", "A box, centered on the body's pivot.") {}
  Input<Vector> size{this, "size", "1", "The whole length of its edges."};

  void run(Call& call) const override {
    for (int axis = 0; axis < 3; ++axis) positive(call.get(size)[axis], "size");
    call.set(result, shape_of({{Kind::Box, call.get(size)}}));
  }
};

struct SphereShape final : ShapeNode {
  SphereShape() : ShapeNode("sphere_shape", "A sphere, centered on the body's pivot.") {}
  Input<float> radius{this, "radius", "0.5", "In meters."};

  void run(Call& call) const override {
    const float width = 2 * positive(call.get(radius), "radius");
    call.set(result, shape_of({{Kind::Sphere, {width, width, width}}}));
  }
};

struct RoundShape final : ShapeNode {
  RoundShape(Kind kind, const char* name, const char* summary) : ShapeNode(name, summary), kind(kind) {}
  Input<float> radius{this, "radius", "0.5", "In meters."};
  Input<float> height{this, "height", "2", "From end to end."};
  Kind kind;

  void run(Call& call) const override {
    const float width = 2 * positive(call.get(radius), "radius"),
                length = positive(call.get(height), "height");
    if (kind == Kind::Capsule && length < width) {
      throw Error(fmt::format("a capsule of radius {} is at least {} high, not {}", width / 2, width, length),
                  "'height' runs from end to end, and includes the round caps");
    }
    call.set(result, shape_of({{kind, {width, width, length}}}));
  }
};

struct PlaneShape final : ShapeNode {
  PlaneShape() : ShapeNode("plane_shape", "The ground: solid everywhere below z = 0.") {
    details = "It reaches 10 km each way. Its body must be static or kinematic.";
  }

  void run(Call& call) const override { call.set(result, shape_of({{Kind::Plane}})); }
};

struct ConvexHullShape final : ShapeNode {
  ConvexHullShape() : ShapeNode("convex_hull_shape", "The smallest convex solid around a geometry.") {
    details =
        "A hull keeps at most 256 corners. A flat one is given a thickness of 0.2% of its length. For a "
        "concave thing that moves, use `concave_shape`.";
  }
  Input<Geometry> geometry{this, "geometry", required(),
                           "A mesh, instances or points, about the body's pivot."};

  void run(Call& call) const override {
    const Geometry given = call.get(geometry);
    call.set(result, call.memo<Shape>(version_of(given), [&] {
      const Component surface = surface_of(given);
      for (const ComponentKind kind : all_components) {
        if (surface.points().size() == 0 && given.size(kind) > 0)
          return shape_of({hull_part(*given.find(kind))});
      }
      return shape_of({hull_part(surface)});
    }));
  }
};

struct MeshShape final : ShapeNode {
  MeshShape() : ShapeNode("mesh_shape", "The faces of a mesh, which may be concave or open.") {
    details =
        "Both sides of a face are solid, and the inside of a closed mesh is hollow. Its body must be static "
        "or kinematic, and touches no other mesh or plane.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "A mesh or instances, about the body's pivot."};

  void run(Call& call) const override {
    const Geometry given = call.get(geometry);
    call.set(result,
             call.memo<Shape>(version_of(given), [&] { return shape_of({mesh_part(surface_of(given))}); }));
  }
};

struct ConcaveShapeNode final : ShapeNode {
  ConcaveShapeNode()
      : ShapeNode("concave_shape",
                  "Convex parts that follow a mesh, so that it may be concave and still move.") {
    details =
        "No place in a part lies farther outside the mesh than the tolerance, in hollows too. Mass and "
        "inertia "
        "are those of the mesh, or of the parts if it is open. An open mesh counts as a thin shell wherever "
        "its inside can be reached. Equal meshes are worked out once.";
  }
  Input<Geometry> geometry{this, "geometry", required(), "A mesh or instances, about the body's pivot."};
  Input<float> tolerance{this, "tolerance", "0.02",
                         "As a share of the diagonal of the mesh's bounds. Less than 0.0001 counts as that."};
  Input<int32_t> max_parts{this, "max_parts", "64",
                           "It wins over the tolerance, with a warning. From 1 to 4096."};
  Output<Geometry> parts{this, "parts", "The hulls as pieces, to look at."};
  Output<float> error{this, "error", "The share of the diagonal that was reached."};

  void run(Call& call) const override {
    if (!(call.get(tolerance) >= 0)) fail("'tolerance' is {}, and must be zero or more", call.get(tolerance));
    if (call.get(max_parts) < 1 || call.get(max_parts) > 4096)
      fail("'max_parts' is {}, and must be from 1 to 4096", call.get(max_parts));
    const ConcaveLimits limits{call.get(tolerance), size_t(call.get(max_parts))};
    const Geometry given = call.get(geometry);
    const uint64_t key =
        hash_combine(hash_combine(version_of(given), to_words(limits.tolerance)[0]), limits.max_parts);
    const Shared<ConcaveShape> made = call.memo<ConcaveShape>(key, [&] {
      return std::make_shared<const ConcaveShape>(concave_shape_of(surface_of(given), limits));
    });
    if (limits.are_missed_by(*made)) {
      warn(fmt::format("with {} parts at most, the error is {:.3g}, which is above the tolerance of {}",
                       limits.max_parts, made->error, limits.tolerance),
           made->has_shells ? "raise `max_parts` or `tolerance`; the mesh is open and counts as a thin "
                              "shell, so if it is meant to be solid, close it with fill_holes"
                            : "raise `max_parts` or `tolerance`");
    }
    call.set(result, made->shape);
    call.set(error, made->error);
    if (call.wants(parts))
      call.set(parts, Geometry(split_into_pieces(shape_mesh(*made->shape), std::nullopt)));
  }
};

struct CompoundShape final : ShapeNode {
  CompoundShape()
      : ShapeNode("compound_shape", "Several shapes as one, which may be concave and still move.") {
    details = "Its mass is spread evenly over the parts, and where they overlap it counts twice.";
  }
  Input<std::vector<ShapePtr>> shapes{this, "shapes", required(), "The parts. `offset_shape` places each."};

  void run(Call& call) const override {
    constexpr size_t most_parts = 1U << 16U;
    std::vector<Shape::Part> parts;
    for (const ShapePtr& shape : call.get(shapes)) {
      if (shape) parts.insert(parts.end(), shape->parts.begin(), shape->parts.end());
      if (parts.size() > most_parts) fail("a compound has at most {} parts", most_parts);
    }
    if (parts.empty()) fail("a compound needs at least one shape");
    call.set(result, shape_of(std::move(parts)));
  }
};

struct OffsetShape final : ShapeNode {
  OffsetShape() : ShapeNode("offset_shape", "A shape, turned and then moved away from the body's pivot.") {}
  Input<ShapePtr> shape{this, "shape", required(), "The shape to place."};
  Input<Vector> translation{this, "translation", "0", "Where its origin goes."};
  Input<Rotation> rotation{this, "rotation", "[0, 0, 0]", "How it is turned about its origin."};

  void run(Call& call) const override {
    const ShapePtr given = call.get(shape);
    if (!given) fail("the shape is empty");
    const Rotation turn = normalize(call.get(rotation));
    std::vector<Shape::Part> parts = given->parts;
    for (Shape::Part& part : parts) {
      part.translation = turn * part.translation + call.get(translation);
      part.rotation = normalize(turn * part.rotation);
      if (!is_finite(part.translation) || !std::isfinite(part.rotation.w)) fail("the offset is not finite");
    }
    call.set(result, shape_of(std::move(parts)));
  }
};

}  // namespace

void add_shapes(Registry& registry) {
  registry.add<BoxShape>();
  registry.add<SphereShape>();
  registry.add(
      std::make_unique<RoundShape>(Kind::Capsule, "capsule_shape", "A cylinder with round ends, along Z."));
  registry.add(std::make_unique<RoundShape>(Kind::Cylinder, "cylinder_shape",
                                            "A cylinder along Z, centered on the body's pivot."));
  registry.add<PlaneShape>();
  registry.add<ConvexHullShape>();
  registry.add<ConcaveShapeNode>();
  registry.add<MeshShape>();
  registry.add<CompoundShape>();
  registry.add<OffsetShape>();
}

}  // namespace scree::body_nodes
