#include "tools/view/scene/layers.hpp"

#include "core/base/hash.hpp"
#include "core/curves/curves.hpp"
#include "core/geometry/component_type.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/mesh/topology.hpp"
#include "core/render/framing.hpp"
#include "core/shape/anchors.hpp"
#include "core/shape/bonds.hpp"
#include "core/shape/shape.hpp"

namespace scree::view {
namespace {

constexpr std::array pickable_domains{Domain::Point, Domain::Edge, Domain::Face};

/// Numbers a domain's elements before they are drawn as something else, and travels with them.
std::string origin_attribute(Domain domain) { return fmt::format(".origin_{}", name_of(domain)); }

/// Which elements of the source those of a domain stand for. Null if nothing tells.
Json origins_of(const Drawn& drawn, Domain domain, Needs& needs) {
  const Component& component = drawn.component;
  if (type_of_component(drawn.source).drawn == nullptr) return {{"domain", name_of(domain)}};
  const auto named = [&](Domain source, const Array& indices) -> Json {
    return {{"domain", name_of(source)}, {"index", needs(block_of(indices))}};
  };
  for (const Domain source : {domain, Domain::Face, Domain::Edge, Domain::Point}) {
    if (const Array* indices = component[domain].find(origin_attribute(source)))
      return named(source, *indices);
  }
  // A face that was made anew stands for what its first point does.
  for (const Domain source : pickable_domains) {
    const Array* indices = component.points().find(origin_attribute(source));
    if (indices == nullptr || domain != Domain::Face) continue;
    const Array points = read(component[Domain::Corner], builtin::corner_point);
    const Indices starts = Topology(component).face_starts();
    return named(source, gather(*indices, gather(points, {starts.begin(), component[domain].size()}).ints()));
  }
  return nullptr;
}

/// Which of a list of models each point shows, or -1.
class Placements {
 public:
  explicit Placements(size_t size)
      : choices_(Array::filled(size, int32_t{-1})), out_(choices_.edit_plane<int32_t>()) {}

  /// Points with the same `source` show the same model.
  void set(size_t point, const void* source, FunctionRef<BlockPtr()> model_of) {
    const auto [known, is_new] = by_source_.try_emplace(source);
    if (is_new) {
      BlockPtr model = model_of();
      const auto [entry, is_distinct] = by_key_.try_emplace(model->key, int32_t(list_.size()));
      if (is_distinct) list_.push_back(list_needs_(std::move(model)));
      known->second = entry->second;
    }
    out_[point] = known->second;
  }

  Json finish(Needs& needs) {
    if (list_.empty()) return nullptr;
    return {{"models", needs(list_needs_.finish(list_))}, {"choice", needs(block_of(choices_))}};
  }

 private:
  Array choices_;
  int32_t* out_;
  std::unordered_map<const void*, int32_t> by_source_;
  std::unordered_map<uint64_t, int32_t> by_key_;
  Json list_ = Json::array();
  Needs list_needs_;
};

/// A point's last byte has seven bits of opacity, and above them whether the color is its own.
uint32_t packed_tint(io::Tints::Tint tint, float alpha = 1) {
  return packed(tint.color, uint8_t(io::to_byte(alpha) / 2U | (tint.is_own ? 128U : 0U)));
}

void add_stored(Json& json, const char* key, const Attributes& attributes, const Builtin& attribute,
                Needs& needs) {
  if (const Array* stored = io::find_typed(attributes, attribute.name, attribute.type))
    json[key] = needs(block_of(*stored));
}

/// The mesh is one thing that stands at the origin.
void add_surface(Json& json, const Component& mesh, const LayerWriter& writer) {
  const io::Coloring& coloring = writer.coloring;
  const io::Coloring::Range range = coloring.range().value_or(io::Coloring::Range());
  const uint64_t variant =
      hash_combine(std::hash<std::string>()(coloring.name()), std::bit_cast<uint64_t>(range));
  Placements placements(1);
  placements.set(0, &mesh, [&] {
    return writer.models.of(mesh, variant, [&] { return coloring.corner_colors(mesh); });
  });
  json["surface"] = placements.finish(writer.needs);
  const bool is_subject = writer.has_only_mesh && coloring.name().empty();
  json["surface"]["tint"] = packed_tint({is_subject ? io::palette_color(0) : io::neutral_color});
}

void add_shapes(Json& json, const Component& component, const LayerWriter& writer) {
  const Array* shapes = component.points().find(builtin::shape.name);
  if (shapes == nullptr || component.kind != ComponentKind::Physics) return;
  Placements outlines(shapes->size());
  for (size_t i = 0; i < shapes->size(); ++i) {
    const auto* shape = shapes->object<Shape>(i);
    // An endless plane shows as a grid anyway.
    if (shape == nullptr || (shape->parts.size() == 1 && shape->has(Shape::Kind::Plane))) continue;
    outlines.set(i, shape, [&] {
      return writer.models.outline_of(writer.models.appearance().mesh_of(*shape, false)->mesh);
    });
  }
  json["shapes"] = outlines.finish(writer.needs);
}

void add_points(Json& json, const Component& component, const LayerWriter& writer) {
  const Attributes& points = component.points();
  Needs& needs = writer.needs;
  const std::optional<Array> colors = writer.coloring.point_colors(component);
  const Array* alphas = io::find_typed(points, io::alpha_attribute, Type::Float);
  const auto alpha_of = [&](size_t i) { return alphas != nullptr ? alphas->view<float>()[i] : 1; };
  const bool has_balls = component.kind != ComponentKind::Physics;
  const bool has_models =
      type_of_component(component).posed &&
      (points.find(builtin::instance.name) != nullptr || points.find(builtin::shape.name) != nullptr);
  json["tint"] = packed_tint({io::palette_color(0)});
  Array tints = Array::filled(points.size(), json["tint"].get<int32_t>());
  Word* out = tints.edit_plane();
  for (size_t i = 0; has_balls && (colors || alphas != nullptr) && i < points.size(); ++i)
    out[i] = packed_tint({colors ? colors->view<Color>()[i] : io::palette_color(0)}, alpha_of(i));

  if (has_models) {
    const io::Tints tint_of(component, writer.coloring, colors);
    Placements solids(points.size()), triggers(points.size());
    io::for_each_placed(component, writer.models.appearance(), [&](const io::Placed& placed) {
      const Component& mesh = placed.prototype->mesh;
      (placed.is_outline ? triggers : solids).set(placed.index, &mesh, [&] {
        return placed.is_outline ? writer.models.outline_of(mesh) : writer.models.of(mesh);
      });
      out[placed.index] = packed_tint(tint_of[placed.index], alpha_of(placed.index));
    });
    json["solids"] = solids.finish(needs);
    json["triggers"] = triggers.finish(needs);
    if (writer.outlines_shapes) add_shapes(json, component, writer);
    add_stored(json, "rotation", points, builtin::rotation, needs);
    add_stored(json, "scale", points, builtin::scale, needs);
  }
  if (colors || alphas != nullptr || has_models) json["tints"] = needs(block_of(tints));
  if (points.find(on_curve_attribute) != nullptr) {
    json["balls"] = {{"radius", writer.subject_size / 400}};
  } else if (has_balls) {
    const float usual = from_words<float>(builtin::radius.default_words);
    json["balls"] = {{"radius", std::min(usual, io::largest_ball(points, writer.subject_size))}};
    add_stored(json["balls"], "radii", points, builtin::radius, needs);
  }
}

void add_lines(Json& json, const Component& component, const LayerWriter& writer) {
  const Attributes& edges = component.edges();
  Needs& needs = writer.needs;
  const std::optional<Array> colors = writer.coloring.edge_colors(component);
  Json lines;
  if (component[Domain::Face].size() > 0 && (!colors || writer.coloring.name().empty())) {
    const BlockPtr& loose = writer.models.loose_edges_of(component);
    if (loose->bytes.empty()) return;
    lines["only"] = needs(loose);
  }
  lines["point1"] = needs(block_of(read(edges, builtin::point1)));
  lines["point2"] = needs(block_of(read(edges, builtin::point2)));
  if (colors) lines["color"] = needs(color_block(*colors));
  if (component.kind != ComponentKind::Physics) {
    json["edges"] = std::move(lines);
    return;
  }
  if (bond::is_among(edges)) {
    const Array kinds = read(edges, builtin::kind);
    std::vector<int32_t> others;
    for (int32_t edge = 0; edge < int32_t(edges.size()); ++edge) {
      if (kinds.text(edge) != bond::kind) others.push_back(edge);
    }
    // Bonds lie inside the bodies, and would show only as cracks. Colored, they show through.
    if (colors && !writer.coloring.name().empty()) {
      lines["through"] = true;
    } else if (others.empty()) {
      return;
    } else {
      lines["only"] = needs(block_of(Array::of(others)));
    }
  }
  add_stored(lines, "enabled", edges, builtin::enabled, needs);
  add_stored(lines, "anchor1", edges, builtin::anchor1, needs);
  add_stored(lines, "anchor2", edges, builtin::anchor2, needs);
  json["constraints"] = std::move(lines);
}

}  // namespace

std::vector<Drawn> drawn_apart(const Geometry& geometry) {
  std::vector<Drawn> all;
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind) == 0) continue;
    Component source = *geometry.find(kind);
    for (const Domain domain : pickable_domains) {
      if (type_of_component(kind).drawn != nullptr && source[domain].size() > 0)
        source[domain].set(origin_attribute(domain), Array::counting(source[domain].size()));
    }
    const Geometry shown = drawable(Geometry(std::move(source)));
    for (const ComponentKind as : all_components) {
      if (shown.size(as) > 0) all.push_back({*shown.find(as), kind});
    }
  }
  return all;
}

Json LayerWriter::write(const Drawn& drawn) const {
  const Component& component = drawn.component;
  Json json{{"name", fmt::format("{} as {}", name_of(drawn.source), name_of(component.kind))},
            {"component", name_of(drawn.source)},
            {"count", component.points().size()},
            {"position", needs(block_of(read(component.points(), builtin::position)))},
            {"origins", Json::object()}};
  component[Domain::Face].size() > 0 ? add_surface(json, component, *this)
                                     : add_points(json, component, *this);
  if (component.edges().size() > 0) add_lines(json, component, *this);
  for (const Domain domain : pickable_domains) {
    if (component[domain].size() > 0) json["origins"][name_of(domain)] = origins_of(drawn, domain, needs);
  }
  return json;
}

}  // namespace scree::view
