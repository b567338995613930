// The nodes that make faces of curves.
#include "core/base/execution.hpp"
#include "core/curves/regions.hpp"
#include "core/curves/sweep.hpp"
#include "core/field/build/inputs.hpp"
#include "core/field/build/math.hpp"
#include "nodes/curves/families.hpp"
#include "nodes/modeling/marks.hpp"

namespace scree::curves {
namespace {

struct CurvesToMesh final : Node {
  CurvesToMesh() : Node("curves_to_mesh", "Sweeps a profile along curves, to make tubes, rails or ribbons.") {
    details =
        "The profile's Y is the Z of `measure_curves`, so on a level path it stands upright, and its +X "
        "points to "
        "the left. Corners are mitered. A closed profile within another makes a hollow, and the faces look "
        "outwards however the profiles run. The mesh's points get the attributes of the points of both, and "
        "its "
        "faces those of the curves. `v@uv` runs from 0 to 1 round the profile and along the curve. A curve "
        "of no "
        "length gives nothing.";
  }

  Input<Geometry> curves{this, "curves", required(), "The paths."};
  Input<Geometry> profile{this, "profile", omissible(),
                          "Curves in the XY plane. By default, a circle of each point's `radius`."};
  Input<int32_t> segments{this, "segments", "12", "The faces round that circle; at least 3."};
  Input<bool> caps{this, "caps", "true",
                   "Whether to close the ends of open curves, where the profile is closed."};
  Input<Field<float>> scale{this, "scale", "1", "For each point: a factor on the profile's size."};
  Input<Field<float>> twist{this, "twist", "0", "For each point: how far the profile is turned, in degrees."};
  Output<Geometry> result{this, "geometry", "The mesh alone."};
  Output<Field<bool>> cap{this, "cap", "Selects the caps, which come last."};

  void check(Check& check) const override { check.forbid_both(*this, profile, segments); }

  void run(Call& call) const override {
    const Component paths = curves_of(call.get(curves), "curves");
    if (call.get(segments) < 3) fail("'segments' must be at least 3, but is {}", call.get(segments));
    call.set(cap, false);
    if (paths.points().size() == 0) return call.set(result, Geometry());
    const Component shape =
        call.has(profile) ? curves_of(call.get(profile), "profile") : make_circle(1, call.get(segments));
    const FloatField size =
        call.has(profile) ? call.get(scale) : call.get(scale) * field::attribute<float>(builtin::radius);
    const std::vector<Array> arrays =
        field::evaluate(paths, Domain::Point, std::array<AnyField, 2>{size, call.get(twist)});
    Swept swept = sweep_curves(paths, {shape, arrays[0], arrays[1], call.get(caps)});
    if (call.wants(cap) && swept.cap_count > 0)
      call.set(cap,
               modeling::Marks(swept.mesh, swept.cap_count).add_last(swept.mesh, "cap", swept.cap_count));
    call.set(result, geometry_of(std::move(swept.mesh)));
  }
};

struct FillCurves final : Node {
  FillCurves() : Node("fill_curves", "Fills closed, flat curves with faces.") {
    details =
        "A curve within another of the same plane is a hole, and one within a hole is filled again. A region "
        "without holes is one face. However the curves run, the faces look along the positive axis that is "
        "nearest to their normal, so those of a floor plan look up. A curve that ends where it starts counts "
        "as "
        "closed. `v@uv` spans the box round each region.";
  }

  Input<Geometry> curves{this, "curves", required(), "The outlines. They may touch, but should not cross."};
  Output<Geometry> result{this, "geometry", "The mesh alone."};

  void run(Call& call) const override {
    const Component outlines = curves_of(call.get(curves), "curves");
    const CurvesView view(outlines);
    const Regions regions(view, Regions::Use::Fill);
    size_t open = 0, empty = 0;
    for (int32_t i = 0; i < view.count(); ++i)
      (view[i].closed ? empty : open) += regions.ways[i] == 0 ? 1 : 0;
    if (open > 0)
      warn(fmt::format("{} of the curves are open, and are left out", open),
           "close a curve with set_attributes: `domain: curve, values: {b@closed: true}`");
    if (empty > 0)
      warn(fmt::format("{} of the curves enclose nothing, and are left out", empty),
           "a curve must not cross itself");
    if (regions.bent > 0)
      warn(fmt::format("{} of the curves are not flat, so their faces are bent", regions.bent));
    call.set(result, geometry_of(fill_curves(outlines, regions)));
  }
};

}  // namespace

void add_surface_nodes(Registry& registry) {
  registry.add<CurvesToMesh>();
  registry.add<FillCurves>();
}

}  // namespace scree::curves
