#include "core/base/execution.hpp"
#include "core/field/build/inputs.hpp"
#include "core/spatial/bounding_planes.hpp"
#include "core/spatial/exact_solid.hpp"
#include "core/spatial/surface.hpp"
#include "nodes/nodes.hpp"

namespace scree {
namespace {

using Volume = Shared<SoftVolume>;

std::shared_ptr<SoftVolume> combined(SoftVolume::Kind kind, std::vector<Volume> parts) {
  auto volume = std::make_shared<SoftVolume>();
  volume->kind = kind;
  volume->parts = std::move(parts);
  return volume;
}

struct StrengthSockets {
  explicit StrengthSockets(Node* node)
      : inside(node, "inside", "1", "The strength inside, from 0 to 1."),
        outside(node, "outside", "0", "The strength outside, from 0 to 1.") {}

  void set_on(SoftVolume& volume, const Call& call) const {
    volume.inside = checked("inside", call.get(inside));
    volume.outside = checked("outside", call.get(outside));
  }
  static float checked(const char* name, float strength) {
    if (strength >= 0 && strength <= 1) return strength;
    throw Error(fmt::format("the {} strength must be from 0 to 1, not {}", name, strength),
                "to scale a force, multiply it by a number as well as by the volume");
  }

  Input<float> inside, outside;
};

struct SoftVolumeNode final : Node {
  SoftVolumeNode() : Node("soft_volume", "A region whose strength fades with distance.") {
    details =
        "Each face is an endless plane, and d is the largest distance outside any of them, so corners are "
        "mitered. The strength is `inside` at d ≤ 0, `outside` at d ≥ `distance`, and linear between. A "
        "closed mesh's planes face outward however it is wound; an open mesh's follow its normals. With "
        "`exact`, d is instead the true distance outside a closed mesh of any shape, so corners are round.";
  }
  Input<Geometry> mesh{this, "mesh", required(),
                       "A convex mesh, unless `exact` is set. An empty one has nothing inside it."};
  Input<float> distance{this, "distance", "0", "How far outside the mesh the fade ends."};
  StrengthSockets strengths{this};
  Input<bool> invert{this, "invert", "false", "Gives 1 minus the strength."};
  Input<bool> exact{this, "exact", "false", "Takes a closed mesh of any shape, and is slower."};
  Output<Volume> result{this, "volume", "The soft volume."};

  void run(Call& call) const override {
    const auto volume = std::make_shared<SoftVolume>();
    strengths.set_on(*volume, call);
    if (call.get(invert)) {
      volume->inside = 1 - volume->inside;
      volume->outside = 1 - volume->outside;
    }
    volume->distance = call.get(distance);
    if (!(volume->distance >= 0)) fail("the distance must be 0 or more, not {}", volume->distance);

    const Geometry geometry = call.get(mesh);
    const Component* faces = find_faces(geometry);
    if (faces != nullptr && call.get(exact)) {
      volume->kind = SoftVolume::Kind::Solid;
      volume->solid = call.memo<ExactSolid>(2 * faces->version() + 1,
                                            [&] { return std::make_shared<const ExactSolid>(*faces); });
      if (!volume->solid->solid.is_closed())
        throw Error("with `exact`, the mesh must be closed",
                    "close it with merge_by_distance and fill_holes");
    } else if (faces != nullptr) {
      const auto found = call.memo<MeshPlanes>(
          2 * faces->version(), [&] { return std::make_shared<const MeshPlanes>(bounding_planes(*faces)); });
      if (!found->convex) {
        warn("the mesh is not convex, so its planes cut off part of it",
             found->closed ? "set `exact: true`; or make a soft_volume of each convex part, and join them "
                             "with soft_volume_union"
                           : "this mesh is open, so check that its normals point outward; or join convex "
                             "parts with soft_volume_union");
      }
      volume->planes = found->planes;
      if (!volume->planes.empty()) volume->kind = SoftVolume::Kind::Planes;
    }
    call.set(result, volume);
  }
};

struct VolumeCombination final : Node {
  VolumeCombination(const char* name, const char* summary, SoftVolume::Kind kind)
      : Node(name, summary), kind(kind) {}
  Input<std::vector<Volume>> volumes{this, "volumes", omissible(), "The soft volumes to combine."};
  Output<Volume> result{this, "volume", "The combined volume."};
  SoftVolume::Kind kind;

  void run(Call& call) const override { call.set(result, combined(kind, call.get(volumes))); }
};

struct Invert final : Node {
  Invert() : Node("soft_volume_invert", "Swaps a soft volume's inside and outside: 1 minus its strength.") {}
  Input<Volume> volume{this, "volume", required(), "The soft volume to invert."};
  Output<Volume> result{this, "volume", "The inverted volume."};

  void run(Call& call) const override {
    const auto inverted = combined(SoftVolume::Kind::Union, {call.get(volume)});
    std::swap(inverted->inside, inverted->outside);
    call.set(result, inverted);
  }
};

struct Properties final : Node {
  Properties() : Node("soft_volume_properties", "Gives a soft volume new strengths inside and outside.") {
    details = "A strength s becomes `outside` + s·(`inside` − `outside`).";
  }
  Input<Volume> volume{this, "volume", required(), "Any soft volume."};
  StrengthSockets strengths{this};
  Output<Volume> result{this, "volume", "The volume with its new strengths."};

  void run(Call& call) const override {
    const auto remapped = combined(SoftVolume::Kind::Union, {call.get(volume)});
    strengths.set_on(*remapped, call);
    call.set(result, remapped);
  }
};

struct Sample final : Node {
  Sample() : Node("sample_soft_volume", "A soft volume's strength at one place, or at many.") {}
  Input<Volume> volume{this, "volume", required(), "The soft volume."};
  Input<Field<Vector>> position{this, "position", "position", "Where to sample it."};
  Output<Field<float>> result{this, "strength", "From 0 to 1. A single value if `position` is."};

  void check(Check& check) const override {
    for (const StaticType type : check.types(position)) check.set_type(result, {Type::Float, type.field});
  }
  void run(Call& call) const override { call.set(result, strength(call.get(volume), call.get(position))); }
};

}  // namespace

void add_soft_volume_nodes(Registry& registry) {
  registry.add<SoftVolumeNode>();
  registry.add(std::make_unique<VolumeCombination>(
      "soft_volume_union", "The largest of several strengths, or 0 if there are none.",
      SoftVolume::Kind::Union));
  registry.add(std::make_unique<VolumeCombination>(
      "soft_volume_intersect", "The smallest of several strengths; 1 of none.", SoftVolume::Kind::Intersect));
  registry.add<Invert>();
  registry.add<Properties>();
  registry.add<Sample>();
  registry.add(Function{.name = "strength",
                        .parameters = {{"volume", Type::SoftVolume}},
                        .call = [](std::span<const Value> arguments) -> Value {
                          return strength(arguments[0].as<Volume>(),
                                          field::attribute<Vector>(builtin::position));
                        },
                        .reads = Function::Reads::Element});
}

}  // namespace scree
