#include "tools/view/scene/fields.hpp"

#include <numbers>
#include <set>

#include "core/base/hash.hpp"
#include "core/field/build/inputs.hpp"
#include "core/field/build/walk.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/mesh/mesh.hpp"
#include "core/shape/shape.hpp"
#include "core/spatial/exact_solid.hpp"
#include "core/spatial/soft_volume.hpp"
#include "tools/view/scene/encoder.hpp"

namespace scree::view {
namespace {

/// Cells along the longest side of the region.
constexpr int arrows_in_region = 11, arrows_in_slice = 23, texels_in_slice = 256;
constexpr size_t most_arrows_on_points = 1200;
/// The attribute that holds the field's values. No graph can spell it.
constexpr std::string_view values_attribute = "the field";

float longest(Vector size) { return std::max({size.x, size.y, size.z}); }

/// How far from the origin the farthest of the volume's planes fades out.
float reach_of(const SoftVolume* volume) {
  float reach = 0;
  std::set<const SoftVolume*> seen{nullptr};
  for (std::vector pending{volume}; !pending.empty();) {
    const SoftVolume* next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    for (const BoundingPlane& plane : next->planes)
      reach = std::max(reach, std::abs(plane.offset) + next->distance);
    if (next->solid) {
      const auto [low, high] = bounds_of(MeshView(next->solid->mesh));
      reach = std::max(reach, std::max(longest(high), longest(-low)) + next->distance);
    }
    for (const auto& part : next->parts) pending.push_back(part.get());
  }
  return reach;
}

/// Points at the centers of cells, along X first, then Y, then Z.
struct Grid {
  Grid(const io::Bounds& region, int cells, std::optional<int> axis, float offset)
      : cell(longest(region.size()) / float(cells)) {
    for (int a = 0; a < 3; ++a)
      counts[a] = a == axis ? 1 : std::clamp(int(std::lrint(region.size()[a] / cell)), 1, cells);
    const auto along = [&](int a, int i) {
      return std::lerp(region.low[a], region.high[a],
                       a == axis ? offset : (float(i) + 0.5F) / float(counts[a]));
    };
    std::vector<Vector> places;
    for (int z = 0; z < counts[2]; ++z) {
      for (int y = 0; y < counts[1]; ++y) {
        for (int x = 0; x < counts[0]; ++x) places.push_back({along(0, x), along(1, y), along(2, z)});
      }
    }
    component = Component(ComponentKind::Points, places.size());
    component.points().set(builtin::position.name, Array::of(places));
  }

  float cell;
  std::array<int, 3> counts{};
  Component component{ComponentKind::Points};
};

/// What a field depends on.
struct Reads {
  explicit Reads(const AnyField& field) {
    using field::Expression;
    const auto visit = [&](const Expression& e) -> field::Id {
      const bool is_attribute = e.kind == Expression::Kind::Attribute;
      if (is_attribute && e.text == builtin::position.name) {
        position = true;
      } else if (is_attribute && !is_private(e.text)) {
        attributes.emplace(e.text, e.type);
      }
      index = index || e.kind == Expression::Kind::Index;
      others = others || e.neighbors || e.per_pair || e.kind == Expression::Kind::AtPoint;
      return 0;
    };
    field::Walk walk;
    for (const field::Plane& plane : field.planes)
      walk.from(plane, [](const Expression&) { return true; }, visit);
  }

  bool edges() const {
    return attributes.contains(builtin::point1.name) || attributes.contains(builtin::point2.name);
  }

  /// `others` are other elements: neighbors, or the ends of edges.
  bool position = false, index = false, others = false;
  /// Apart from the position.
  std::map<std::string, Type, std::less<>> attributes;
};

/// The context, with the field's values on each part that has all it reads. A mesh beside other things is
/// scenery, and gets them only if nothing else does. Empty if no part can have them; `why_not` then says
/// why, if any was tried.
std::vector<Drawn> evaluate_on(std::span<const Drawn> context, const AnyField& field, Domain domain,
                               std::string& why_not) {
  std::vector<Drawn> holders(context.begin(), context.end());
  bool found = false;
  for (const bool on_mesh : {false, true}) {
    for (Drawn& drawn : holders) {
      Component& component = drawn.component;
      if ((component.kind == ComponentKind::Mesh) != on_mesh || component[domain].size() == 0) continue;
      try {
        component[domain].set(values_attribute, field::evaluate(component, domain, field));
        found = true;
      } catch (const Error& error) {
        if (why_not.empty()) why_not = error.what();
      }
    }
    if (found) return holders;
  }
  return {};
}

bool is_zero(const Array& values) {
  for (int p = 0; p < plane_count(values.type()); ++p) {
    if (std::any_of(values.plane<float>(p), values.plane<float>(p) + values.size(),
                    [](float value) { return value != 0; }))
      return false;
  }
  return true;
}

/// Some of the points that have values and can move. The choice goes by id, so it lasts from frame to frame.
Component sample_points(std::span<const Drawn> holders) {
  size_t count = 0;
  for (const Drawn& drawn : holders)
    count += drawn.component.points().find(values_attribute) != nullptr ? drawn.component.points().size() : 0;
  const size_t step = std::bit_ceil(1 + count / most_arrows_on_points);
  std::vector<Vector> places, vectors;
  for (const Drawn& drawn : holders) {
    const Attributes& points = drawn.component.points();
    const Array* values = points.find(values_attribute);
    if (values == nullptr) continue;
    const Array positions = read(points, builtin::position), ids = read(points, builtin::id);
    const std::vector<bool> is_static = io::static_flags(drawn.component);
    for (size_t i = 0; i < points.size(); ++i) {
      if (is_static[i] || mix_bits(ids.plane()[i]) % step != 0) continue;
      places.push_back(positions.view<Vector>()[i]);
      vectors.push_back(values->view<Vector>()[i]);
    }
  }
  Component sample(ComponentKind::Points, places.size());
  sample.points().set(builtin::position.name, Array::of(places));
  sample.points().set(values_attribute, Array::of(vectors));
  return sample;
}

void add_faint_context(const FieldView::Setting& setting) {
  for (const Drawn& drawn : setting.context) {
    setting.scene["layers"].push_back(setting.writer.write(drawn));
    setting.scene["layers"].back()["style"] = "faint";
  }
}

/// One unit long, along Z and about its middle.
std::shared_ptr<const Prototype> make_arrow() {
  constexpr int sides = 12;
  constexpr std::pair<float, float> rings[] = {
      {0, -0.5F}, {0.04F, -0.5F}, {0.04F, 0.16F}, {0.13F, 0.16F}, {0, 0.5F}};
  std::vector<Vector> places;
  std::vector<int32_t> corners;
  for (const auto& [radius, height] : rings) {
    const auto first = int32_t(places.size());
    for (int i = 0; i < sides; ++i) {
      const float angle = 2 * std::numbers::pi_v<float> * float(i) / sides;
      places.push_back({radius * std::cos(angle), radius * std::sin(angle), height});
      const int32_t here = first + i, next = first + (i + 1) % sides;
      if (first > 0) corners.insert(corners.end(), {here - sides, next - sides, next, here});
    }
  }
  return std::make_shared<const Prototype>(
      "arrow",
      make_mesh(Array::of(places), Array::filled(corners.size() / 4, int32_t{4}), Array::of(corners)));
}

/// Clear where the field is not a number.
BlockPtr slice_colors(const Array& values, const io::Coloring& coloring) {
  Array alphas = Array::filled(values.size(), 1.0F);
  auto* out = alphas.edit_plane<float>();
  for (size_t i = 0; values.type() == Type::Float && i < values.size(); ++i)
    out[i] = std::isnan(values.view<float>()[i]) ? 0 : 1;
  return color_block(coloring.colors_of(values), &alphas);
}

}  // namespace

AnyField field_of(const Value& value) {
  if (value.type() == Type::SoftVolume)
    return strength(value.as<Shared<SoftVolume>>(), field::attribute<Vector>(builtin::position));
  if (!can_be_field(value.type())) fail("a {} cannot be shown as a field", name_of(value.type()));
  return value.field();
}

io::Bounds FieldView::region_for(const Value& field, const io::Bounds& subject) {
  io::Bounds wanted;
  if (subject.empty()) {
    const float reach = field.type() == Type::SoftVolume ? reach_of(field.as<Shared<SoftVolume>>().get()) : 0;
    wanted.add({}, reach > 1e-12F && reach < 1e12F ? 1.25F * reach : 5);
    return wanted;
  }
  io::Bounds both = region_;
  both.add(subject);
  const float side = longest(subject.size());
  if (both.size() == region_.size() && side > longest(region_.size()) / 4) return region_;
  // A flat subject still has room above and below it.
  const Vector half = subject.size() / 2 + Vector{side, side, side} * 0.15F;
  wanted.add(subject.center() - half);
  wanted.add(subject.center() + half);
  return region_ = wanted;
}

io::Coloring FieldView::fit_legend(std::span<const Geometry> geometries, Type type, const Setting& setting) {
  io::Coloring coloring(values_attribute);
  Json& legend = setting.scene["legend"] = legend_.fit(coloring, geometries, setting.look);
  legend["name"] = type == Type::Vector ? "length" : "value";
  legend["found"] = true;
  return coloring;
}

void FieldView::add_arrows(Component points, float size, bool from_tails, const Setting& setting) {
  const io::Coloring coloring = fit_legend(std::array{Geometry(points)}, Type::Vector, setting);
  const float strongest = coloring.range() ? std::abs(coloring.range()->high) : 1;
  const Array values = *points.points().find(values_attribute),
              tails = read(points.points(), builtin::position);
  if (is_zero(values)) setting.scene["notes"].push_back("It is zero everywhere here.");
  std::vector<Rotation> rotations;
  std::vector<Vector> places, scales;
  for (size_t i = 0; i < values.size(); ++i) {
    const Vector value = values.view<Vector>()[i];
    const bool shows = std::isnormal(length(value));
    // Lengths grow with the root of the strength, so that weak ones still show.
    const float own = shows ? size * std::sqrt(std::clamp(length(value) / strongest, 0.04F, 1.0F)) : 0;
    rotations.push_back(shows ? rotation_from_z(normalize(value)) : Rotation{});
    scales.push_back({own, own, own});
    places.push_back(tails.view<Vector>()[i] + rotations.back() * Vector{0, 0, from_tails ? own / 2 : 0});
  }
  points.points().set(builtin::position.name, Array::of(places));
  points.points().set(builtin::rotation.name, Array::of(rotations));
  points.points().set(builtin::scale.name, Array::of(scales));
  points.points().set(builtin::instance.name, Array::filled(Type::Geometry, values.size(), make_arrow()));
  Json layer = setting.writer.colored_by(coloring).write({points, ComponentKind::Points});
  layer.update({{"name", "arrows"}, {"origins", Json::object()}, {"style", "guide"}});
  setting.scene["layers"].push_back(std::move(layer));
}

void FieldView::write_on_elements(std::span<const Drawn> holders, bool has_arrows, Type type, float side,
                                  const Setting& setting) {
  if (has_arrows) {
    add_faint_context(setting);
    Component sample = sample_points(holders);
    const float size = side / std::max(8.0F, 1.7F * std::cbrt(float(sample.points().size())));
    return add_arrows(std::move(sample), size, true, setting);
  }
  std::vector<Geometry> geometries;
  for (const Drawn& drawn : holders) geometries.emplace_back(drawn.component);
  const io::Coloring coloring = fit_legend(geometries, type, setting);
  setting.scene["recolored"] = true;
  for (const Drawn& drawn : holders)
    setting.scene["layers"].push_back(setting.writer.colored_by(coloring).write(drawn));
}

io::Bounds FieldView::write(const Value& value, const Setting& setting) {
  const Look& look = setting.look;
  Json& scene = setting.scene;
  const AnyField field = field_of(value);
  const Reads reads(field);
  const bool has_arrows = field.type == Type::Vector && !reads.edges();
  const bool fills_space = !reads.others && !reads.edges();
  const io::Bounds around = region_for(value, setting.subject);
  scene["field"] = {{"arrows", has_arrows}, {"has_choice", fills_space && !setting.context.empty()}};

  std::string why_not;
  // With `unless_zero`, only if there is something to see there.
  const auto show_on_elements = [&](bool unless_zero) {
    const std::vector<Drawn> holders =
        evaluate_on(setting.context, field, reads.edges() ? Domain::Edge : Domain::Point, why_not);
    if (holders.empty() || (unless_zero && is_zero(*sample_points(holders).points().find(values_attribute))))
      return false;
    write_on_elements(holders, has_arrows, field.type, longest(around.size()) * look.reach, setting);
    return true;
  };
  const bool is_of_elements = !reads.position && (reads.index || !reads.attributes.empty());
  if (!fills_space || look.on_elements.value_or(is_of_elements && !has_arrows)) {
    if (show_on_elements(false)) return setting.subject;
    if (!fills_space) {
      throw Error(fmt::format("this field reads {}, so it has no value in empty space{}",
                              reads.edges() ? "the ends of edges" : "other elements",
                              why_not.empty() ? "" : ", and on this geometry: " + why_not),
                  "store it with set_attributes, and color by that attribute");
    }
    if (!why_not.empty()) scene["notes"].push_back(fmt::format("On this geometry: {}.", why_not));
  }

  io::Bounds region;
  for (const float side : {-0.5F, 0.5F}) region.add(around.center() + around.size() * (side * look.reach));
  const std::optional<int> axis = has_arrows ? look.axis : look.axis.value_or(2);
  const int arrow_count = axis ? arrows_in_slice : arrows_in_region;
  Grid grid(region, has_arrows ? arrow_count : texels_in_slice, axis, look.offset);
  Attributes& points = grid.component.points();
  std::vector<std::string> supplied;
  for (const auto& [name, type] : reads.attributes) {
    points.set(name, default_array(name, type, points.size()));
    supplied.push_back(spelling_of(name, type));
  }
  const Array values = field::evaluate(grid.component, Domain::Point, field);
  points.set(values_attribute, values);
  // Drag and vortices act only on what moves.
  if (has_arrows && !look.on_elements && !supplied.empty() && is_zero(values) && show_on_elements(true))
    return setting.subject;

  if (!supplied.empty())
    scene["notes"].push_back(fmt::format("Shown with the default {}.", listed(supplied)));
  add_faint_context(setting);
  Json json{{"low", json_of(region.low)}, {"high", json_of(region.high)}};
  if (axis) {
    json["axis"] = *axis;
    json["at"] = std::lerp(region.low[*axis], region.high[*axis], look.offset);
  }
  if (has_arrows) {
    add_arrows(grid.component, 0.9F * grid.cell, false, setting);
  } else {
    const io::Coloring coloring = fit_legend(std::array{Geometry(grid.component)}, field.type, setting);
    json["counts"] = grid.counts;
    json["color"] = setting.writer.needs(slice_colors(values, coloring));
  }
  scene["field"]["region"] = std::move(json);
  return region;
}

}  // namespace scree::view
