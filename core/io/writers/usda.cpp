#include <numbers>

#include "core/curves/curves.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/io/bounds.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/writers/usd_prim.hpp"

namespace scree::io {
namespace {

Array scaled(Array values, float factor) {
  for (int p = 0; p < plane_count(values.type()); ++p) {
    for (float& value : std::span(values.edit_plane<float>(p), values.size())) value *= factor;
  }
  return values;
}

Array extent_of(const Array& positions, float margin) {
  const Bounds bounds(positions);
  const Vector around{margin, margin, margin};
  return Array::of(bounds.empty() ? std::vector<Vector>(2)
                                  : std::vector{bounds.low - around, bounds.high + around});
}

/// A prim and the index of the frame being written. A prototype has one value for all frames.
struct Sample {
  void set(const std::string& name, std::string_view type, const Array& values,
           std::string_view interpolation = {}) const {
    prim.set(frame, name, type, values, interpolation);
  }
  /// Sets the attribute under USD's name for it, and removes it from those left to become primvars.
  Array take(Attributes& attributes, const Builtin& attribute, const std::string& name,
             std::string_view type) const {
    Array values = read(attributes, attribute);
    set(name, type, values);
    attributes.remove(attribute.name);
    return values;
  }
  void set_primvar(const std::string& name, const Array& values, std::string_view interpolation) const {
    if (is_private(name)) return;
    if (name == builtin::color.name) return set("primvars:displayColor", "color3f", values, interpolation);
    if (name == builtin::normal.name) return set("normals", "normal3f", values, interpolation);
    if (name == alpha_attribute && values.type() == Type::Float)
      return set("primvars:displayOpacity", "float", values, interpolation);
    for (int uv_set = 0; name.starts_with(uv_attribute) && uv_set < Texture::max_uv_sets; ++uv_set) {
      if (name == uv_name(uv_set) && values.type() == Type::Vector)
        return set("primvars:" + usd_uv_name(uv_set), "texCoord2f", values, interpolation);
    }
    // Names in other scripts would all become underscores.
    const std::string identifier = usd_identifier(name);
    const std::string suffix = identifier.ends_with(name) && name != "st" && name != "indices"
                                   ? ""
                                   : fmt::format("_{:04x}", uint16_t(std::hash<std::string>()(name)));
    set("primvars:" + identifier + suffix, usd_type(values.type()), values, interpolation);
  }

  UsdPrim& prim;
  size_t frame;
};

/// USD moves an instance by its pivot, while a body's velocity is that of its center of mass, about which the
/// pivot swings.
void write_speeds(const Sample& to, Attributes& points, bool are_bodies) {
  Array velocities = read(points, builtin::velocity), spins = read(points, builtin::angular_velocity);
  points.remove(builtin::velocity.name);
  points.remove(builtin::angular_velocity.name);
  if (are_bodies) {
    const Array centers = read(points, builtin::center_of_mass), rotations = read(points, builtin::rotation),
                motions = read(points, builtin::motion);
    Array accelerations(Type::Vector, points.size());
    const auto velocity = velocities.edit<Vector>(), spin = spins.edit<Vector>(),
               acceleration = accelerations.edit<Vector>();
    for (size_t i = 0; i < points.size(); ++i) {
      if (motions.text(i) == "static") {
        velocity.set(i, {});
        spin.set(i, {});
      }
      const Vector swing = cross(rotations.view<Rotation>()[i] * centers.view<Vector>()[i], spin[i]);
      velocity.set(i, velocity[i] + swing);
      acceleration.set(i, cross(spin[i], swing));
    }
    if (!same_values(centers, Array::filled(points.size(), Vector{})))
      to.set("accelerations", "vector3f", accelerations);
  }
  to.set("velocities", "vector3f", velocities);
  to.set("angularVelocities", "vector3f", scaled(spins, 180 / std::numbers::pi_v<float>));
}

/// Takes the positions and the radii.
void write_widths(const Sample& to, Attributes& points) {
  const Array radii = read(points, builtin::radius);
  points.remove(builtin::radius.name);
  to.set("widths", "float", scaled(radii, 2), "vertex");
  const float largest = *std::max_element(radii.plane<float>(), radii.plane<float>() + radii.size());
  to.set("extent", "float3", extent_of(to.take(points, builtin::position, "points", "point3f"), largest));
}

class UsdWriter final : public Writer {
 public:
  UsdWriter(const std::string& path, ExportPtr output)
      : path_(path), output_(std::move(output)), file_(path), spool_(path) {}

  void write(const Geometry& geometry, int frame) override {
    const Geometry shown = output_->appearance.shown(geometry, true);
    if (shown.size(ComponentKind::Mesh) > 0) write_meshes(*shown.find(ComponentKind::Mesh));
    if (shown.size(ComponentKind::Physics) > 0)
      write_instancer("bodies", shown.find(ComponentKind::Physics)->points());
    if (shown.size(ComponentKind::Points) > 0) {
      const Component& points = *shown.find(ComponentKind::Points);
      write_instancer("instances", points_with_instances(points, true).points());
      write_points("particles", points_with_instances(points, false).points());
      write_edges("edges", points, loose_edges(points));
    }
    if (shown.size(ComponentKind::Curves) > 0) write_curves(*shown.find(ComponentKind::Curves));
    frames_.push_back(frame);
  }

  void finish() override {
    for (auto& [name, instancer] : instancers_) {
      instancer.prim->add_line(fmt::format("rel prototypes = [{}]", fmt::join(instancer.targets, ", ")));
    }
    file_.write(fmt::format(
        "#usda 1.0\n(\n    defaultPrim = \"World\"\n    doc = \"Written by Scree\"\n    metersPerUnit = 1\n  "
        "  upAxis = \"Z\"\n"
        "    startTimeCode = {0}\n    endTimeCode = {1}\n    timeCodesPerSecond = {2}\n    framesPerSecond = "
        "{2}\n)\n",
        frames_.empty() ? 0 : frames_.front(), frames_.empty() ? 0 : frames_.back(), output_->options.fps));
    world_.write(file_, frames_, "");
    file_.commit();
  }

  bool wants_every_frame() const override { return true; }

 private:
  struct Instancer {
    UsdPrim* prim = nullptr;
    std::unordered_map<uint64_t, int32_t> indices;
    std::vector<std::string> targets;
  };

  /// A mesh without a name is not the one named `mesh`, though both ask for that name.
  Sample sample_of(const std::string& type, const std::string& name) {
    return {world_.child(type + name, type, name.empty() ? "mesh" : name), frames_.size()};
  }

  const std::string& material_path(const ObjectPtr& object) {
    const auto [entry, is_new] = materials_.try_emplace(object);
    if (is_new) {
      const auto& material = static_cast<const Material&>(*object);
      UsdPrim& prim = world_.child("materials", "Scope", "materials")
                          .add_child("Material", material.name.empty() ? "material" : material.name);
      describe_material(prim, material, path_, *output_);
      entry->second = prim.path();
    }
    return entry->second;
  }

  void write_materials(const Sample& to, const Array& materials) {
    std::map<Word, std::vector<int32_t>> faces;
    for (size_t face = 0; face < materials.size(); ++face)
      faces[materials.plane()[face]].push_back(int32_t(face));
    for (const auto& [row, indices] : faces) {
      if (row == 0) continue;
      const std::string& path = material_path(materials.table()[row]);
      if (static_cast<const Material&>(*materials.table()[row]).double_sided)
        to.prim.add_line("uniform bool doubleSided = 1");
      if (faces.size() == 1 && (to.frame == 0 || to.frame == UsdPrim::always) && to.prim.material().empty())
        to.prim.bind_material(path);
      if (to.prim.material() == path) continue;
      UsdPrim& subset = to.prim.child(path, "GeomSubset", path.substr(path.rfind('/') + 1));
      subset.add_line("uniform token familyName = \"materialBind\"");
      to.prim.add_line("uniform token subsetFamily:materialBind:familyType = \"nonOverlapping\"");
      subset.bind_material(path);
      subset.set(to.frame, "indices", "int", Array::of(indices));
    }
  }

  void write_mesh(const Sample& to, const Component& mesh) {
    Component rest = mesh;
    to.prim.add_line("uniform token subdivisionScheme = \"none\"");
    to.set("extent", "float3", extent_of(to.take(rest.points(), builtin::position, "points", "point3f"), 0));
    to.take(rest[Domain::Face], builtin::corner_count, "faceVertexCounts", "int");
    to.take(rest[Domain::Corner], builtin::corner_point, "faceVertexIndices", "int");
    if (rest.points().find(builtin::velocity.name) != nullptr)
      to.take(rest.points(), builtin::velocity, "velocities", "vector3f");
    for (const auto& [domain, interpolation] :
         {std::pair(Domain::Corner, "faceVarying"), {Domain::Face, "uniform"}, {Domain::Point, "vertex"}}) {
      for (const auto& [name, array] : rest[domain]) {
        bool is_on_several = false;
        for (const Domain other : {Domain::Face, Domain::Point})
          is_on_several |= other < domain && rest[other].remove(name);
        to.set_primvar(name, is_on_several ? *at_corners(mesh, name, array.type()) : array,
                       is_on_several ? "faceVarying" : interpolation);
      }
    }
    if (const Array* materials = mesh[Domain::Face].find(builtin::material.name))
      write_materials(to, *materials);
  }

  void write_meshes(const Component& mesh) {
    if (mesh.version() != mesh_version_) {
      parts_ = split_by_name(mesh);
      loose_edges_ = loose_edges(mesh);
      mesh_version_ = mesh.version();
    }
    if (mesh[Domain::Face].size() == 0) {
      write_points("mesh_points", mesh.points());
    } else {
      for (const Prototype& part : parts_) write_mesh(sample_of("Mesh", part.name), part.mesh);
    }
    write_edges("mesh_edges", mesh, loose_edges_);
  }

  int32_t prototype_index(Instancer& instancer, const Prototype* prototype) {
    const auto [entry, is_new] = instancer.indices.try_emplace(
        prototype != nullptr ? identity_of(*prototype) : 0, int32_t(instancer.targets.size()));
    if (is_new) {
      UsdPrim& scope = instancer.prim->child("prototypes", "Scope", "prototypes");
      UsdPrim& prim = prototype != nullptr
                          ? scope.add_child("Mesh", prototype->name.empty() ? "mesh" : prototype->name)
                          : scope.add_child("Xform", "nothing");
      if (prototype != nullptr) write_mesh({prim, UsdPrim::always}, prototype->mesh);
      instancer.targets.push_back('<' + prim.path() + '>');
    }
    return entry->second;
  }

  void write_instancer(const std::string& name, Attributes points) {
    if (points.size() == 0) return;
    const Sample to = sample_of("PointInstancer", name);
    Instancer& instancer = instancers_[name];
    instancer.prim = &to.prim;
    const Array instances = read(points, builtin::instance);
    std::vector<int32_t> of_row(instances.table().size(), -1), indices;
    for (size_t i = 0; i < points.size(); ++i) {
      int32_t& index = of_row[instances.plane()[i]];
      if (index < 0) index = prototype_index(instancer, instances.object<Prototype>(i));
      indices.push_back(index);
    }
    to.set("protoIndices", "int", Array::of(indices));
    to.take(points, builtin::id, "ids", "int64");
    to.take(points, builtin::position, "positions", "point3f");
    to.take(points, builtin::scale, "scales", "float3");
    if (name == "bodies" || points.find(builtin::velocity.name) != nullptr ||
        points.find(builtin::angular_velocity.name) != nullptr)
      write_speeds(to, points, name == "bodies");
    // Releases of USD before 24.03 know only the orientations of half precision.
    to.set("orientations", "quath", to.take(points, builtin::rotation, "orientationsf", "quatf"));
    for (const auto& entry : points) {
      if (entry.name != builtin::normal.name) to.set_primvar(entry.name, entry.array, "vertex");
    }
  }

  void write_points(const std::string& name, Attributes points) {
    if (points.size() == 0) return;
    const Sample to = sample_of("Points", name);
    write_widths(to, points);
    to.take(points, builtin::id, "ids", "int64");
    to.take(points, builtin::velocity, "velocities", "vector3f");
    for (const auto& entry : points) to.set_primvar(entry.name, entry.array, "vertex");
  }

  void write_edges(const std::string& name, const Component& component, std::span<const int32_t> edges) {
    if (edges.empty()) return;
    const Sample to = sample_of("BasisCurves", name);
    const Array first = read(component.edges(), builtin::point1),
                second = read(component.edges(), builtin::point2);
    std::vector<int32_t> ends;
    for (const int32_t edge : edges) ends.insert(ends.end(), {first.ints()[edge], second.ints()[edge]});
    const Array places = gather(read(component.points(), builtin::position), ends);
    to.prim.add_line("uniform token type = \"linear\"");
    to.set("points", "point3f", places);
    to.set("curveVertexCounts", "int", Array::filled(edges.size(), 2));
    constexpr float width = 0.01F;
    to.set("widths", "float", Array::filled(1, width), "constant");
    to.set("extent", "float3", extent_of(places, width / 2));
    for (const auto& entry : component.edges()) {
      if (entry.name != builtin::point1.name && entry.name != builtin::point2.name)
        to.set_primvar(entry.name, gather(entry.array, edges), "uniform");
    }
  }

  /// USD closes all the curves of a prim or none, so there is a prim for each kind. It has no curves of one
  /// point.
  void write_curves(const Component& all) {
    const CurvesView view(all);
    std::vector<int32_t> kinds[3];
    for (int32_t i = 0; i < view.count(); ++i)
      kinds[view[i].size == 1 ? 2 : int(view[i].closed)].push_back(i);
    for (int kind = 0; kind < 3; ++kind) {
      if (kinds[kind].empty()) continue;
      Component curves = all;
      if (kinds[kind].size() < all[Domain::Curve].size())
        type_of_component(all).keep(curves, Domain::Curve, kinds[kind]);
      kind == 2 ? write_points("curve_points", curve_points(curves).points())
                : write_curves(std::move(curves), kind == 1);
    }
  }

  void write_curves(Component curves, bool closed) {
    const Sample to = sample_of("BasisCurves", closed ? "closed_curves" : "curves");
    to.prim.add_line("uniform token type = \"linear\"");
    if (closed) to.prim.add_line("uniform token wrap = \"periodic\"");
    Attributes &points = curves.points(), &each = curves[Domain::Curve];
    write_widths(to, points);
    to.take(each, builtin::point_count, "curveVertexCounts", "int");
    if (points.find(builtin::velocity.name) != nullptr)
      to.take(points, builtin::velocity, "velocities", "vector3f");
    for (const auto& entry : points) {
      // On curves, USD takes normals to mean flat ribbons.
      to.set_primvar(entry.name == builtin::normal.name ? "surface_normal" : entry.name, entry.array,
                     "vertex");
    }
    for (const auto& [name, array] : each) {
      if (name != closed_attribute && points.find(name) == nullptr) to.set_primvar(name, array, "uniform");
    }
  }

  std::string path_;
  ExportPtr output_;
  OutputFile file_;
  Spool spool_;
  UsdPrim world_{spool_, "Xform", "World", ""};
  std::vector<int> frames_;
  std::map<std::string, Instancer> instancers_;
  std::map<ObjectPtr, std::string> materials_;
  /// What was derived from the mesh with this version.
  uint64_t mesh_version_ = 0;
  std::vector<Prototype> parts_;
  std::vector<int32_t> loose_edges_;
};

}  // namespace

std::unique_ptr<Writer> open_usda(const std::string& path, const ExportPtr& output) {
  return std::make_unique<UsdWriter>(path, output);
}

}  // namespace scree::io
