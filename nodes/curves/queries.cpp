// The nodes that measure curves, and find places on them.
#include "core/curves/frames.hpp"
#include "core/field/build/checked.hpp"
#include "core/field/build/kernel.hpp"
#include "core/field/build/lookup.hpp"
#include "core/field/build/math.hpp"
#include "core/spatial/segment_scene.hpp"
#include "nodes/curves/families.hpp"

namespace scree::curves {
namespace {

template <Plain T>
void put(const field::Chunk& chunk, int plane, size_t i, T value) {
  const Words words = to_words(value);
  for (int p = 0; p < plane_count(type_of<T>); ++p) chunk.out<Word>(plane + p)[i] = words[p];
}

/// Takes a factor and a curve. Gives a position, a tangent, a rotation, a Spot, and whether there is no such
/// curve.
class Sampler final : public field::Kernel {
 public:
  explicit Sampler(const Component& curves)
      : view_(curves), lengths_(view_), frames_(frames_of(view_, lengths_)) {}

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) {
      const int32_t index = chunk.in<int32_t>(1)[i];
      const bool exists = index >= 0 && index < view_.count();
      Spot spot{0, 0, 0};
      if (exists) {
        double factor = chunk.in(0)[i];
        if (view_[index].closed && factor != 1) factor -= std::floor(factor);
        spot = lengths_.spot_at(index, view_[index], factor * lengths_.of(index));
      }
      const CurveFrame frame = exists ? frame_at(view_, frames_, spot) : CurveFrame();
      put(chunk, 0, i, exists ? position_at(view_, spot) : Vector());
      put(chunk, 3, i, frame.tangent.rounded());
      put(chunk, 6, i, frame.rotation());
      put(chunk, 10, i, spot.from);
      put(chunk, 11, i, spot.to);
      put(chunk, 12, i, float(spot.share));
      put(chunk, 13, i, !exists);
    }
  }

 private:
  CurvesView view_;
  CurveLengths lengths_;
  List<CurveFrame> frames_;
};

/// Takes an origin, and gives nearest_curve's outputs.
class Finder final : public field::Kernel {
 public:
  explicit Finder(const Component& curves) : view_(curves), lengths_(view_), scene_(view_) {}

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) {
      const Vector origin{chunk.in(0)[i], chunk.in(1)[i], chunk.in(2)[i]};
      const std::optional<SegmentScene::Hit> hit = scene_.nearest(origin);
      put(chunk, 0, i, hit ? position_at(view_, hit->spot) : origin);
      put(chunk, 3, i, hit ? float(hit->distance) : 0);
      put(chunk, 4, i, hit ? factor_at(*hit) : 0);
      put(chunk, 5, i, hit ? hit->curve : -1);
    }
  }

 private:
  float factor_at(const SegmentScene::Hit& hit) const {
    const auto [from, to, share] = hit.spot;
    const double total = lengths_.of(hit.curve),
                 along = std::lerp(lengths_.along(from), to < from ? total : lengths_.along(to), share);
    return total > 0 ? float(along / total) : 0;
  }

  CurvesView view_;
  CurveLengths lengths_;
  SegmentScene scene_;
};

template <class Kernel>
Shared<Kernel> kernel_for(const Call& call, const Component& curves) {
  return call.memo<Kernel>(curves.version(), [&] {
    CurvesView(curves).require_finite();
    return std::make_shared<const Kernel>(curves);
  });
}

AnyField between(const AnyField& from, const AnyField& to, const FloatField& share) {
  if (from.type == Type::Rotation) return field::slerp(RotationField(from), RotationField(to), share);
  if (!has_float_planes(from.type)) return field::select(share <= 0.5F, from, to);
  AnyField blended = from;
  for (int p = 0; p < plane_count(from.type); ++p)
    blended.planes[p] = field::mix(field::component(from, p), field::component(to, p), share).planes[0];
  return blended;
}

struct MeasureCurves final : Node {
  MeasureCurves() : Node("measure_curves", "Measures curves, and turns their points to follow them.") {
    details =
        "It stores `f@length` on curves. On points it stores `f@along` in meters, `f@factor` from 0 to 1, "
        "`v@tangent`, which at a corner is halfway between the two directions, and `rotation`. That has X "
        "along "
        "the tangent. Its Z starts as near to upright as it can be, and twists as little as it can.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "Its curves are measured."};
  Output<Geometry> result{this, "geometry", "The geometry with those attributes."};
  Output<float> total{this, "length", "Of all the curves together."};
  Output<int32_t> count{this, "count", "The number of curves."};

  void run(Call& call) const override {
    Geometry measured = call.take(geometry);
    const CurvesView view(curves_of(measured, "geometry"));
    view.require_finite();
    const CurveLengths lengths(view);
    double sum = 0;
    for (int32_t i = 0; i < view.count(); ++i) sum += lengths.of(i);
    call.set(total, float(sum));
    call.set(count, view.count());
    if (view.count() > 0 && call.wants(result)) store(view, lengths, measured.edit(ComponentKind::Curves));
    call.set(result, std::move(measured));
  }

  static void store(const CurvesView& view, const CurveLengths& lengths, Component& curves) {
    const auto make = [&]<class T>(Domain domain, std::string_view name, T) {
      curves[domain].set(name, Array(type_of<T>, curves[domain].size()));
      return curves[domain].find(name)->edit<T>();
    };
    const auto totals = make(Domain::Curve, "length", 0.0F), along = make(Domain::Point, "along", 0.0F),
               factors = make(Domain::Point, "factor", 0.0F);
    const auto tangents = make(Domain::Point, "tangent", Vector());
    const auto rotations = make(Domain::Point, builtin::rotation.name, Rotation());
    const List<CurveFrame> frames = frames_of(view, lengths);
    view.for_each([&](int32_t index, const Curve& curve) {
      totals.set(index, float(lengths.of(index)));
      for (int32_t point = curve.first; point < curve.end(); ++point) {
        along.set(point, float(lengths.along(point)));
        factors.set(point, lengths.of(index) > 0 ? float(lengths.along(point) / lengths.of(index)) : 0);
        tangents.set(point, frames[point].tangent.rounded());
        rotations.set(point, frames[point].rotation());
      }
    });
  }
};

struct SampleCurve final : Node {
  SampleCurve() : Node("sample_curve", "Finds the place at a share of a curve's length.") {
    details =
        "The outputs are single values if `factor` and `curve` are. A curve of no length has a zero tangent.";
  }

  Input<Geometry> curves{this, "curves", required(), "The curves to read."};
  Input<Field<float>> factor{
      this, "factor", required(),
      "From 0 to 1. Beyond that it stays at an open curve's end, and goes round a closed one."};
  Input<Field<int32_t>> curve{this, "curve", "0", "The index of the curve."};
  Input<AnyField> value{this, "value", "0.0", "Evaluated on the curves' points."};
  Output<Field<Vector>> position{this, "position", "The place."};
  Output<Field<Vector>> tangent{this, "tangent", "The direction of the segment there."};
  Output<Field<Rotation>> rotation{this, "rotation",
                                   "With X along the tangent, and Z as `measure_curves` has it."};
  Output<AnyField> sampled{this, "value", "Blended between the two points, or else that of the nearer."};

  void check(Check& check) const override {
    const bool is_field = check.takes_a_field({&factor, &curve});
    check.set_type(position, {Type::Vector, is_field});
    check.set_type(tangent, {Type::Vector, is_field});
    check.set_type(rotation, {Type::Rotation, is_field});
    const std::vector<StaticType> types = check.types(value);
    check.set_type(sampled, {types.empty() ? Type::Float : types[0].type, is_field});
  }

  void run(Call& call) const override {
    const Component source = curves_of(call.get(curves), "curves");
    std::vector<AnyField> found = field::call(
        kernel_for<Sampler>(call, source), {call.get(factor), call.get(curve)},
        {Type::Vector, Type::Vector, Type::Rotation, Type::Int, Type::Int, Type::Float, Type::Bool});
    const Array values = call.wants(sampled) && source.points().size() > 0
                             ? field::evaluate(source, Domain::Point, call.get(value))
                             : Array(call.get(value).type, 0);
    found[3] = between(field::element_at(values, found[3]), field::element_at(values, found[4]),
                       FloatField(found[5]));
    const auto report = [count = source[Domain::Curve].size()](int32_t wrong) {
      if (count == 0) fail("curve {} is out of range: there are no curves to sample", wrong);
      fail("curve {} is out of range: the curves run from 0 to {}", wrong, count - 1);
    };
    for (size_t output = 0; output < outputs.size(); ++output)
      call.results()[output] = field::checked(found[output], BoolField(found[6]), call.get(curve), report);
  }
};

struct NearestCurve final : Node {
  NearestCurve() : Node("nearest_curve", "Finds the nearest place on any of some curves.") {
    details =
        "The outputs are single values if `origin` is. Of two segments at one distance, the first wins. "
        "Without "
        "curves it gives the origin, a distance of 0 and the curve -1.";
  }

  Input<Geometry> curves{this, "curves", required(), "The curves to search."};
  Input<Field<Vector>> origin{this, "origin", "position", "Where to look from."};
  Output<Field<Vector>> position{this, "position", "The nearest place."};
  Output<Field<float>> distance{this, "distance", "From the origin to there."};
  Output<Field<float>> factor{this, "factor", "How far along its curve that is, from 0 to 1."};
  Output<Field<int32_t>> curve{this, "curve", "The index of that curve."};

  void check(Check& check) const override {
    const bool is_field = check.takes_a_field({&origin});
    check.set_type(position, {Type::Vector, is_field});
    check.set_type(distance, {Type::Float, is_field});
    check.set_type(factor, {Type::Float, is_field});
    check.set_type(curve, {Type::Int, is_field});
  }

  void run(Call& call) const override {
    std::ranges::copy(field::call(kernel_for<Finder>(call, curves_of(call.get(curves), "curves")),
                                  {call.get(origin)}, {Type::Vector, Type::Float, Type::Float, Type::Int}),
                      call.results().begin());
  }
};

}  // namespace

void add_query_nodes(Registry& registry) {
  registry.add<MeasureCurves>();
  registry.add<SampleCurve>();
  registry.add<NearestCurve>();
}

}  // namespace scree::curves
