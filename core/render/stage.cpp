#include "core/render/stage.hpp"

#include <unordered_set>

#include "core/base/execution.hpp"
#include "core/curves/curves.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/shape/anchors.hpp"
#include "core/shape/bonds.hpp"
#include "core/shape/shape.hpp"
#include "core/spatial/embree.hpp"

namespace scree::io {
namespace {

/// Embree's ids: the balls, the lines, and then the instances.
constexpr unsigned balls_id = 0, lines_id = 1, first_instance_id = 2;
constexpr Color line_color{0.06F, 0.07F, 0.1F}, trigger_color{0.05F, 0.5F, 0.25F};

/// Lines of a grid on a plane, which fade where a pixel covers much of a cell and far from the subject.
float grid_strength(const Camera& camera, const Plane& plane, const Hit& hit, float pixel, float cell) {
  const float fade =
      1 - length(hit.position - camera.subject.center()) / (1.5F * length(camera.subject.size()));
  if (fade <= 0) return 0;
  const Vector first = normalize(std::abs(plane.normal.y) < 0.9F ? cross({0, 1, 0}, plane.normal)
                                                                 : cross({0, 0, 1}, plane.normal));
  const Vector view = (hit.position - camera.position) / hit.distance;
  float strength = 0;
  for (const Vector axis : {first, cross(plane.normal, first)}) {
    const float slant = dot(view, axis) / dot(view, plane.normal),
                width = pixel * std::sqrt(1 + slant * slant) / cell;
    const float place = dot(hit.position - plane.origin, axis) / cell;
    strength = std::max(strength, std::max(0.0F, 1 - std::abs(place - std::rint(place)) / width) *
                                      std::max(0.0F, 1 - 5 * width));
  }
  return strength * fade;
}

/// So that the bonds between them can be seen.
Component with_glued_bodies_shrunk(Component physics) {
  const Array kinds = read(physics.edges(), builtin::kind), enabled = read(physics.edges(), builtin::enabled),
              motions = read(physics.points(), builtin::motion),
              before = read(physics.points(), builtin::scale);
  const EditView<Vector> scales = materialize(physics.points(), builtin::scale).edit<Vector>();
  for (const Builtin* end : {&builtin::point1, &builtin::point2}) {
    const Array bodies = read(physics.edges(), *end);
    for (size_t edge = 0; edge < bodies.size(); ++edge) {
      const int32_t body = bodies.ints()[edge];
      if (body >= 0 && enabled.view<bool>()[edge] && kinds.text(edge) == bond::kind &&
          motions.text(body) == "dynamic")
        scales.set(body, before.view<Vector>()[body] * 0.3F);
    }
  }
  return physics;
}

/// A body that shows a sphere, which then needs no facets.
template <class Ball>
std::optional<Ball> ball_of(const Placed& placed) {
  if (placed.shape == nullptr || placed.shape->parts.size() != 1) return std::nullopt;
  const Shape::Part& part = placed.shape->parts[0];
  const Vector size = part.size * placed.transform.scale;
  if (part.kind != Shape::Kind::Sphere || size.x != size.y || size.x != size.z) return std::nullopt;
  return Ball{placed.transform * part.translation, std::abs(size.x) / 2};
}

}  // namespace

const Model& Stage::model_for(uint64_t key, FunctionRef<Model()> make) {
  std::shared_ptr<const Model>& model = models_[key];
  if (!model) model = earlier_models_[key];
  if (!model) model = std::make_shared<const Model>(make());
  return *model;
}

void Stage::add_instance(const Instance& instance, Vector translation) {
  if (instances_.size() % 1024 == 0) check_canceled();
  // Embree inverts the transform, so a flattened instance keeps a little thickness.
  const float least = 1e-5F * length(instance.scale);
  if (!(least > 1e-17F)) return;
  const auto thick = [&](float scale) { return std::abs(scale) < least ? least : scale; };
  const Vector scale{thick(instance.scale.x), thick(instance.scale.y), thick(instance.scale.z)};
  const Rotation turn = normalize(instance.rotation);
  const Vector columns[] = {turn * Vector{scale.x, 0, 0}, turn * Vector{0, scale.y, 0},
                            turn * Vector{0, 0, scale.z}, translation};
  const embree::GeometryPtr geometry = embree::make_geometry(RTC_GEOMETRY_TYPE_INSTANCE);
  rtcSetGeometryInstancedScene(geometry.get(), instance.model->scene());
  rtcSetGeometryTransform(geometry.get(), 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, columns);
  embree::attach(scene_.get(), geometry, unsigned(first_instance_id + instances_.size()));
  instances_.push_back({instance.model, turn, scale, instance.fallback, instance.color, instance.id});
}

Array Stage::ids_of(const Attributes& points) const {
  if (id_by_ == builtin::id.name) return read(points, builtin::id);
  const Array* stored = find_typed(points, id_by_, Type::Int);
  return stored != nullptr ? *stored : Array::filled(points.size(), -1);
}

Array Stage::ids_beside_bodies(const Attributes& points) {
  Array own = ids_of(points);
  if (!body_ids_ || id_by_ != builtin::id.name) return own;
  const std::unordered_set<int32_t> taken(body_ids_->ints().begin(), body_ids_->ints().end());
  if (std::ranges::none_of(own.ints(), [&](int32_t id) { return taken.contains(id); })) return own;
  has_withheld_ids_ = true;
  return Array::filled(points.size(), -1);
}

void Stage::add_line(Vector from, Vector to, Color color, float boldness) {
  if (!is_preview_ || !is_finite(from) || !is_finite(to) || from == to) return;
  const float pixels = boldness * std::max(0.55F, float(picture_height_) / 800);
  for (const Vector end : {from, to})
    lines_.dots.push_back({end, pixels * camera_.pixel_at(end, picture_height_)});
  lines_.colors.push_back(color);
}

void Stage::add_mesh(const Component& mesh) {
  const Model& model =
      model_for(mesh.version(), [&] { return Model(mesh, textures_, coloring_.corner_colors(mesh)); });
  add_instance({&model, {}, {1, 1, 1}, camera_.has_only_mesh ? palette_color(0) : neutral_color}, {});
  if (mesh[Domain::Face].size() == 0) add_balls(mesh, coloring_.point_colors(mesh), ids_of(mesh.points()));
  if (!is_preview_) {
    // The ids of a mesh's points tell no things apart.
    Component labeled = mesh;
    labeled.points().remove(builtin::id.name);
    corner_ids_ = at_corners(labeled, id_by_, Type::Int);
    return;
  }
  if (std::exchange(mesh_version_, mesh.version()) != mesh.version()) loose_edges_ = loose_edges(mesh);
  add_edges(mesh, loose_edges_);
}

void Stage::add_placed(const Component& component, const std::optional<Array>& colors, const Array& ids) {
  const Tints tints(component, coloring_, colors);
  require_memory(component.points().size() *
                 (component.points().find(builtin::instance.name) != nullptr ? 512 : 0));
  for_each_placed(component, appearance_, [&](const Placed& placed) {
    const Component& mesh = placed.prototype->mesh;
    if (placed.is_outline) {
      const Array first = read(mesh.edges(), builtin::point1), second = read(mesh.edges(), builtin::point2),
                  places = read(mesh.points(), builtin::position);
      const auto end = [&](const Array& points, size_t edge) {
        return placed.transform * places.view<Vector>()[points.ints()[edge]];
      };
      for (size_t edge = 0; edge < first.size(); ++edge)
        add_line(end(first, edge), end(second, edge), trigger_color);
      return;
    }
    const Tints::Tint tint = tints[placed.index];
    if (const std::optional<Dots::Dot> ball = is_preview_ ? std::nullopt : ball_of<Dots::Dot>(placed)) {
      balls_.dots.push_back(*ball);
      balls_.colors.push_back(tint.color);
      balls_.ids.push_back(ids.ints()[placed.index]);
      return;
    }
    const Instance instance{&model_for(mesh.version(), [&] { return Model(mesh, textures_); }),
                            placed.transform.rotation,
                            placed.transform.scale,
                            tint.color,
                            tint.is_own ? std::optional(tint.color) : std::nullopt,
                            ids.ints()[placed.index]};
    add_instance(instance, placed.transform.translation);
  });
}

void Stage::add_balls(const Component& component, const std::optional<Array>& colors, const Array& ids) {
  const Attributes& points = component.points();
  const Array positions = read(points, builtin::position), instances = read(points, builtin::instance),
              radii = read(points, builtin::radius);
  const float largest = is_preview_ ? largest_ball(points, length(camera_.subject.size())) : Bounds::far;
  const Array* on_curve = points.find(on_curve_attribute);
  require_memory(points.size() * 128);
  for (size_t i = 0; i < points.size(); ++i) {
    const Vector center = positions.view<Vector>()[i];
    if (instances.plane()[i] != 0 || !is_finite(center)) continue;
    const float least = is_preview_ ? 0.7F * camera_.pixel_at(center, picture_height_) : 0;
    const bool is_bead = is_preview_ && on_curve != nullptr && on_curve->view<bool>()[i];
    const float own = is_bead ? 2 * least : radii.view<float>()[i];
    if (!is_preview_) balls_.ids.push_back(ids.ints()[i]);
    balls_.dots.push_back({center, std::max(least, std::min(own, largest))});
    balls_.colors.push_back(colors ? colors->view<Color>()[i] : palette_color(0));
  }
}

void Stage::add_edges(const Component& component, std::span<const int32_t> edges) {
  const Array first = read(component.edges(), builtin::point1),
              second = read(component.edges(), builtin::point2);
  const Array places = read(component.points(), builtin::position);
  const Array colors = coloring_.edge_colors(component).value_or(Array::filled(first.size(), line_color));
  require_memory(edges.size() * 256);
  for (const int32_t edge : edges) {
    // White is what a join gives to those that had no color, and would be lost against the background.
    const Color color = colors.view<Color>()[edge];
    add_line(places.view<Vector>()[first.ints()[edge]], places.view<Vector>()[second.ints()[edge]],
             color == Color{1, 1, 1} ? line_color : color);
  }
}

void Stage::add_tubes(const Component& curves, const std::optional<Array>& colors, const Array& ids) {
  const Attributes& points = curves.points();
  const Array* on_curve = points.find(on_curve_attribute);
  if (on_curve == nullptr) return;
  const Array ends[] = {read(curves.edges(), builtin::point1), read(curves.edges(), builtin::point2)};
  const Array places = read(points, builtin::position), radii = read(points, builtin::radius);
  require_memory(curves.edges().size() * 256);
  for (size_t edge = 0; edge < curves.edges().size(); ++edge) {
    const auto end = [&](int side) {
      const int32_t point = ends[side].ints()[edge];
      return Dots::Dot{places.view<Vector>()[point], std::max(0.0F, radii.view<float>()[point])};
    };
    const int32_t first = ends[0].ints()[edge];
    if (!on_curve->view<bool>()[first] || !(length(end(0).center - end(1).center) > 0)) continue;
    lines_.dots.insert(lines_.dots.end(), {end(0), end(1)});
    lines_.colors.push_back(colors ? colors->view<Color>()[first] : palette_color(0));
    lines_.ids.push_back(ids.ints()[first]);
  }
}

void Stage::add_constraints(const Component& physics) {
  const Attributes &bodies = physics.points(), &edges = physics.edges();
  const Array positions = read(bodies, builtin::position), rotations = read(bodies, builtin::rotation),
              scales = read(bodies, builtin::scale), motions = read(bodies, builtin::motion);
  const Array enabled = read(edges, builtin::enabled), kinds = read(edges, builtin::kind);
  const std::optional<Array> colors =
      coloring_.name().empty() ? std::nullopt : coloring_.edge_colors(physics);
  const Array ends[] = {read(edges, builtin::point1), read(edges, builtin::point2)},
              anchors[] = {read(edges, builtin::anchor1), read(edges, builtin::anchor2)};
  for (size_t edge = 0; edge < edges.size(); ++edge) {
    // Bonds would show as cracks.
    if (!enabled.view<bool>()[edge] || (!colors && kinds.text(edge) == bond::kind)) continue;
    const Color color = colors ? colors->view<Color>()[edge] : line_color;
    const float boldness = colors ? 1.6F : 1;
    Vector pivots[2];
    for (int side = 0; side < 2; ++side) {
      pivots[side] = anchors[side].view<Vector>()[edge];
      const int32_t body = ends[side].ints()[edge];
      if (body < 0) continue;
      const Transform pose{positions.view<Vector>()[body], rotations.view<Rotation>()[body],
                           scales.view<Vector>()[body]};
      pivots[side] = pose * pivots[side];
      if (kinds.text(edge) != bond::kind || motions.text(body) == "dynamic")
        add_line(pose.translation, pivots[side], color, boldness);
    }
    add_line(pivots[0], pivots[1], color, boldness);
  }
}

void Stage::attach_dots() {
  for (const auto& [id, set] : {std::pair(balls_id, &balls_), {lines_id, &lines_}}) {
    if (set->dots.empty()) continue;
    const embree::GeometryPtr geometry = embree::make_geometry(
        id == balls_id ? RTC_GEOMETRY_TYPE_SPHERE_POINT : RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE);
    rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, set->dots.data(),
                               0, sizeof(Dots::Dot), set->dots.size());
    if (id == lines_id) {
      auto* starts = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
          geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, sizeof(unsigned), set->colors.size()));
      embree::check();
      for (unsigned i = 0; i < set->colors.size(); ++i) starts[i] = 2 * i;
    }
    embree::attach(scene_.get(), geometry, id);
  }
}

void Stage::set(const Geometry& frame) {
  scene_ = embree::make_scene();
  earlier_models_ = std::exchange(models_, {});
  instances_.clear();
  balls_ = {};
  lines_ = {};
  body_ids_ = corner_ids_ = std::nullopt;
  if (!is_preview_ && frame.size(ComponentKind::Physics) > 0)
    body_ids_ = ids_of(frame.find(ComponentKind::Physics)->points());
  if (frame.size(ComponentKind::Mesh) > 0) add_mesh(*frame.find(ComponentKind::Mesh));
  for (const ComponentKind kind : components_by(&ComponentType::file_rank)) {
    if (frame.size(kind) == 0 || !type_of_component(kind).posed) continue;
    const Component& component = *frame.find(kind);
    const Array ids =
        kind == ComponentKind::Physics ? ids_of(component.points()) : ids_beside_bodies(component.points());
    const std::optional<Array> colors = coloring_.point_colors(component);
    const bool shows_bonds = is_preview_ && kind == ComponentKind::Physics &&
                             !coloring_.values_on(component) && !coloring_.name().empty() &&
                             coloring_.edge_colors(component);
    add_placed(shows_bonds ? with_glued_bodies_shrunk(component) : component, colors, ids);
    if (kind == ComponentKind::Physics) {
      if (is_preview_) add_constraints(component);
    } else {
      add_balls(component, colors, ids);
      is_preview_ ? add_edges(component, Array::counting(component.edges().size()).ints())
                  : add_tubes(component, colors, ids);
    }
  }
  earlier_models_.clear();
  attach_dots();
  embree::commit(scene_.get());
  RTCBounds box;
  rtcGetSceneBounds(scene_.get(), &box);
  bounds_ = {};
  bounds_.add({box.lower_x, box.lower_y, box.lower_z});
  bounds_.add({box.upper_x, box.upper_y, box.upper_z});

  planes_ = planes_of(frame);
  has_own_floor_ =
      !is_preview_ || std::ranges::any_of(planes_, [](const Plane& plane) { return plane.normal.z > 0.5F; });
  if (!has_own_floor_)
    planes_.push_back({{0, 0, camera_.bottom - 0.02F * length(camera_.subject.size())}, {0, 0, 1}});
  // A wall between the camera and the action is left out.
  std::erase_if(planes_,
                [&](const Plane& plane) { return dot(camera_.position - plane.origin, plane.normal) <= 0; });
}

Hit Stage::look_at_planes(Vector direction) const {
  Hit hit{.distance = horizon_};
  const Plane* nearest = nullptr;
  for (const Plane& plane : planes_) {
    const float distance = dot(plane.origin - camera_.position, plane.normal) / dot(direction, plane.normal);
    if (distance > 0 && distance < hit.distance) nearest = &plane, hit.distance = distance;
  }
  if (nearest == nullptr) return hit;
  hit.kind = Hit::Kind::Floor;
  hit.position = camera_.position + direction * hit.distance;
  hit.flat_normal = hit.normal = nearest->normal;
  if (body_ids_) hit.id = body_ids_->ints()[nearest->body];
  float tone = 0.9F + 0.1F * std::abs(nearest->normal.z);
  if (has_own_floor_)
    tone *= 1 - 0.22F * grid_strength(camera_, *nearest, hit, camera_.pixel_at(hit.position, picture_height_),
                                      grid_cell_);
  hit.color = {tone, tone, tone};
  return hit;
}

Hit Stage::look(Vector direction) const {
  const Hit behind = look_at_planes(direction);
  // What lies in the floor shows, and so does what falls through one that is only there for shadows.
  const std::optional<embree::Hit> first = embree::first_hit(
      scene_.get(), camera_.position, direction, 0, has_own_floor_ ? behind.distance * 1.001F : Bounds::far);
  if (!first || (has_own_floor_ && first->distance > behind.distance * 1.0001F)) return behind;

  const auto [distance, id, element, u, v] = *first;
  Hit hit{Hit::Kind::Surface, distance, camera_.position + direction * distance};
  if (id == balls_id) {
    hit.flat_normal = hit.normal = normalize(hit.position - balls_.dots[element].center);
    hit.color = balls_.colors[element];
    if (!is_preview_) hit.id = balls_.ids[element];
  } else if (id == lines_id && is_preview_) {
    hit.kind = Hit::Kind::Line;
    hit.color = lines_.colors[element];
  } else if (id == lines_id) {
    const Vector start = lines_.dots[2 * element].center, along = lines_.dots[2 * element + 1].center - start;
    const Vector offset = hit.position - start;
    hit.flat_normal = hit.normal =
        normalize(offset - along * saturate(dot(offset, along) / dot(along, along)));
    hit.color = lines_.colors[element];
    hit.id = lines_.ids[element];
  } else {
    const Instance& instance = instances_[id - first_instance_id];
    const Model::Surface surface = instance.model->surface_at(element, u, v);
    if (!is_preview_)
      hit.id = instance.id ? *instance.id : corner_ids_ ? corner_ids_->ints()[surface.corner] : -1;
    const Vector s = instance.scale;
    const auto turned = [&](Vector normal) {
      return normalize(instance.rotation * normalize(Vector{normal.x / s.x, normal.y / s.y, normal.z / s.z}));
    };
    hit.flat_normal = turned(surface.flat_normal);
    hit.normal = turned(surface.normal);
    hit.color = instance.color.value_or(surface.color.value_or(instance.fallback));
    if (instance.color && surface.color && coloring_.name().empty()) hit.color = hit.color * *surface.color;
  }
  if (!(length(hit.flat_normal) > 0.5F)) hit.flat_normal = -direction;
  if (!(length(hit.normal) > 0.5F)) hit.normal = hit.flat_normal;
  if (dot(hit.flat_normal, direction) > 0) hit.flat_normal = -hit.flat_normal;
  if (dot(hit.normal, hit.flat_normal) < 0) hit.normal = -hit.normal;
  return hit;
}

bool Stage::is_blocked(Vector origin, Vector direction, float reach) const {
  // Most rays start on the floor and pass far from everything.
  float enter = 0, leave = reach;
  for (int axis = 0; axis < 3; ++axis) {
    const float a = (bounds_.low[axis] - origin[axis]) / direction[axis],
                b = (bounds_.high[axis] - origin[axis]) / direction[axis];
    enter = std::max(enter, std::min(a, b));
    leave = std::min(leave, std::max(a, b));
  }
  if (bounds_.empty() || enter > leave) return false;
  return embree::is_blocked(scene_.get(), origin, direction, 0, reach);
}

}  // namespace scree::io
