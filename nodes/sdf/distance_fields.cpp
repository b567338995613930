#include "core/field/run/evaluate.hpp"
#include "core/geometry/builtin.hpp"
#include "core/node/elements.hpp"
#include "core/node/grouping.hpp"
#include "core/sdf/operations.hpp"
#include "core/sdf/probe.hpp"
#include "core/spatial/surface.hpp"
#include "nodes/nodes.hpp"

namespace scree {
namespace {

struct SdfMaker : Node {
  using Node::Node;
  Output<SdfPtr> result{this, "sdf", "The distance field."};
};

Input<float> voxel_size_socket(Node* node) {
  return {node, "voxel_size", required(),
          "The smallest detail. Half as much takes four times the time and memory."};
}

struct MeshToSdf final : SdfMaker {
  MeshToSdf() : SdfMaker("mesh_to_sdf", "Makes a distance field of what a mesh encloses.") {
    details =
        "Parts may overlap, and be wound either way. A closed part that lies within another and is wound "
        "against it is a void. A gap wider than a voxel lets the outside in, with a warning.";
  }

  Input<Geometry> mesh{this, "mesh", required(), "It should be closed, unless it is given a thickness."};
  Input<float> voxel_size = voxel_size_socket(this);
  Input<float> thickness{this, "thickness", omissible(),
                         "Makes a shell this thick round the faces instead, whether or not they are closed."};

  void run(Call& call) const override {
    const Geometry source = call.get(mesh);
    const Component* found = find_faces(source);
    const Component faces = found != nullptr ? *found : Component(ComponentKind::Mesh);
    call.set(result, call.has(thickness) ? shell_to_sdf(faces, call.get(thickness), call.get(voxel_size))
                                         : mesh_to_sdf(faces, call.get(voxel_size)));
  }
};

struct PointsToSdf final : SdfMaker {
  PointsToSdf() : SdfMaker("points_to_sdf", "Makes a distance field of a ball round each point.") {}

  Input<Geometry> points{this, "points", required(), "The points of any component."};
  Input<Field<float>> radius{this, "radius", "radius", "Of each ball. 0 or less gives none."};
  Input<float> voxel_size = voxel_size_socket(this);
  ElementSockets elements{this, false};

  void run(Call& call) const override {
    const Geometry source = call.get(points);
    const Component* found = elements.to_read(call, source);
    const Component chosen = found != nullptr ? *found : Component(ComponentKind::Points);
    const Array radii = found != nullptr ? evaluate_selected(chosen, Domain::Point, {call.get(radius)},
                                                             call.get(elements.selection))[0]
                                         : Array();
    call.set(result, points_to_sdf(read(chosen.points(), builtin::position), radii, call.get(voxel_size)));
  }
};

struct Combination final : SdfMaker {
  Combination(const char* name, const char* summary, sdf::Operation operation)
      : SdfMaker(name, summary), operation(operation) {}

  Input<std::vector<SdfPtr>> sdfs{
      this, "sdfs", omissible(),
      "The distance fields. The finest voxel size is used. None give an empty one."};
  sdf::Operation operation;

  void run(Call& call) const override { call.set(result, combine(call.get(sdfs), operation)); }
};

struct Subtract final : SdfMaker {
  Subtract() : SdfMaker("sdf_subtract", "Carves distance fields out of another.") {}

  Input<SdfPtr> whole{this, "sdf", required(), "What is carved."};
  Input<std::vector<SdfPtr>> cutters{this, "cutters", required(),
                                     "What is taken away. The finest voxel size of all is used."};

  void run(Call& call) const override {
    std::vector<SdfPtr> all = call.get(cutters);
    all.insert(all.begin(), call.get(whole));
    call.set(result, combine(std::move(all), sdf::Operation::Subtract));
  }
};

struct Offset final : SdfMaker {
  Offset() : SdfMaker("sdf_offset", "Grows or shrinks a distance field's surface.") {
    details =
        "Growing rounds corners. To grow and then shrink by as much closes cracks, and the reverse removes "
        "thin parts.";
  }

  Input<SdfPtr> source{this, "sdf", required(), "The distance field."};
  Input<float> distance{this, "distance", required(),
                        "How far the surface moves outwards. Negative shrinks it."};

  void run(Call& call) const override { call.set(result, offset(call.get(source), call.get(distance))); }
};

struct Smooth final : SdfMaker {
  Smooth() : SdfMaker("sdf_smooth", "Smooths a distance field's surface.") {
    details = "Each pass takes the mean of 3 by 3 by 3 voxels, which wears down bumps and fills dents.";
  }

  Input<SdfPtr> source{this, "sdf", required(), "The distance field."};
  Input<int32_t> iterations{this, "iterations", "1",
                            "The number of passes. Four times as many reach twice as far."};

  void run(Call& call) const override { call.set(result, smooth(call.get(source), call.get(iterations))); }
};

struct SampleSdf final : Node {
  SampleSdf()
      : Node("sample_sdf", "The signed distance to a distance field's surface, at one place or many.") {
    details =
        "It is right to within a voxel, however far away the surface is. The outputs are single values if "
        "`position` is. An empty field is infinitely far away, and has a zero normal.";
  }

  Input<SdfPtr> source{this, "sdf", required(), "The distance field."};
  Input<Field<Vector>> position{this, "position", "position", "Where to sample it."};
  Output<Field<float>> distance{this, "distance", "Negative inside."};
  Output<Field<Vector>> normal{this, "normal", "The direction in which the distance grows."};

  void check(Check& check) const override {
    for (const StaticType type : check.types(position)) {
      check.set_type(distance, {Type::Float, type.field});
      check.set_type(normal, {Type::Vector, type.field});
    }
  }
  void run(Call& call) const override {
    const SdfPtr sdf = call.get(source);
    const auto probe =
        call.memo<SdfProbe>(sdf ? sdf->version : 0, [&] { return std::make_shared<const SdfProbe>(sdf); });
    std::ranges::copy(sample(probe, call.get(position)), call.results().begin());
  }
};

struct SdfToMesh final : Node {
  SdfToMesh() : Node("sdf_to_mesh", "Makes a closed mesh of a distance field's surface, facing outwards.") {}

  Input<SdfPtr> source{this, "sdf", required(), "The distance field."};
  Input<float> adaptivity{this, "adaptivity", "0",
                          "From 0, for quads the size of a voxel, to 1, for few faces where it is flat."};
  Output<Geometry> result{this, "geometry", "The mesh."};

  void run(Call& call) const override {
    call.set(result, geometry_of(sdf_to_mesh(call.get(source), share("adaptivity", call.get(adaptivity)))));
  }
};

}  // namespace

void add_sdf_nodes(Registry& registry) {
  registry.add<MeshToSdf>();
  registry.add<PointsToSdf>();
  registry.add(std::make_unique<Combination>("sdf_union", "What is inside any of several distance fields.",
                                             sdf::Operation::Union));
  registry.add(std::make_unique<Combination>(
      "sdf_intersect", "What is inside all of several distance fields.", sdf::Operation::Intersect));
  registry.add<Subtract>();
  registry.add<Offset>();
  registry.add<Smooth>();
  registry.add<SampleSdf>();
  registry.add<SdfToMesh>();
}

}  // namespace scree
