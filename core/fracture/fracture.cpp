#include "core/fracture/fracture.hpp"

#include "core/base/parallel.hpp"
#include "core/fracture/cells.hpp"
#include "core/fracture/roughen.hpp"
#include "core/mesh/cut.hpp"
#include "core/shape/rough.hpp"

namespace scree {
namespace {

/// The bool on the faces that this fracture opened, while it is at work.
constexpr std::string_view opened_attribute = ".opened";

/// The lean mesh with the attributes of the whole that it was cut from.
Component with_attributes(Component whole, const LeanMesh& mesh, const Lineage& lineage) {
  MeshEdit edit = mesh.as_edit(lineage);
  Array opened(Type::Bool, mesh.faces.size());
  std::ranges::transform(mesh.faces, opened.edit_plane(), &LeanMesh::Face::is_cap);
  edit.made[Domain::Face].set(opened_attribute, std::move(opened));
  apply(edit, whole);
  return whole;
}

class Breaker {
 public:
  Breaker(const Component& mesh, const Fracture& how) : how_(how), shards_(how.sites.size()) {
    const auto [low, high] = bounds_of(MeshView(mesh));
    const Precise extent = Precise(high) - low;
    longest_ = std::max({extent.x, extent.y, extent.z});
    margin_ = float(1e-3 * longest_ + 16 * float_grain * length(Precise(low)));
    const Vector margin{margin_, margin_, margin_};
    cells_ = voronoi_cells(how.sites, how.stretch, low - margin, high + margin);
    std::vector<int32_t> used;
    for (int32_t site = 0; site < int32_t(cells_.size()); ++site) {
      if (!cells_[site].is_empty()) used.push_back(site);
    }
    const double volume = bulk_of(mesh).volume;
    least_volume_ = 1e-10 * volume;
    if (how.roughness > 0) {
      // Bumps are a part of the size of a piece, or in a thin mesh of the face that each piece has.
      const double size =
          std::max(std::cbrt(volume / double(used.size())), longest_ / 8 / std::sqrt(double(used.size()))) /
          2;
      roughness_.emplace(
          Roughness{surface_.emplace(mesh), float(size), float(how.roughness * size / 3), how.seed});
    }
    Component whole = mesh;
    whole.points().remove(builtin::roughness.name);
    break_up(whole, used);
  }

  std::vector<Shard> take_shards() {
    std::vector<Shard> all;
    for (std::vector<Shard>& own : shards_) std::ranges::move(own, std::back_inserter(all));
    return all;
  }

 private:
  void break_up(const Component& whole, std::span<int32_t> sites) {
    const MeshView view(whole);
    const LeanMesh mesh(view);
    if (const Array* opened = whole[Domain::Face].find(opened_attribute))
      for_each_index(opened->size(),
                     [&](int32_t face) { mesh.faces[face].is_cap = opened->ints()[face] != 0; });
    Lineage lineage(view);
    // Caps need their rims' corner values only for attributes that `dress` does not overwrite.
    lineage.caps_follow_rims = std::ranges::any_of(whole[Domain::Corner], [](const Attributes::Entry& entry) {
      return entry.name != builtin::corner_point.name && entry.name != builtin::normal.name &&
             entry.name != uv_attribute;
    });
    share_out(whole, mesh, std::move(lineage), sites);
  }

  /// Halves the cells, and cuts away what each half does not reach, so that a cell meets little of the mesh.
  void share_out(const Component& whole, const LeanMesh& mesh, Lineage lineage, std::span<int32_t> sites) {
    if (mesh.faces.empty() || sites.empty()) return;
    if (sites.size() == 1) return cut_cell(whole, mesh, lineage, sites[0]);
    // Carrying attributes takes some time for each element of the whole, so a small part becomes a whole
    // itself.
    if (whole[Domain::Corner].size() > 32 * mesh.corners.size() + 4096)
      return break_up(with_attributes(whole, mesh, lineage), sites);
    const auto middle_of = [&](int32_t site, int axis) {
      return cells_[site].low[axis] / 2 + cells_[site].high[axis] / 2;
    };
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int along) {
      const auto [least, most] =
          std::ranges::minmax(sites, {}, [&](int32_t site) { return middle_of(site, along); });
      return middle_of(most, along) - middle_of(least, along);
    });
    const size_t half = sites.size() / 2;
    std::ranges::nth_element(sites, sites.begin() + ptrdiff_t(half), {},
                             [&](int32_t site) { return std::pair(middle_of(site, axis), site); });
    parallel_for(2, 1, [&](size_t side, size_t /*end*/) {
      const std::span<int32_t> own = side == 0 ? sites.first(half) : sites.subspan(half);
      float reach = -INFINITY;
      for (const int32_t site : own)
        reach = std::max(reach, side == 0 ? cells_[site].high[axis] : -cells_[site].low[axis]);
      const Vector normal =
          Vector{float(axis == 0), float(axis == 1), float(axis == 2)} * (side == 0 ? 1.0F : -1.0F);
      Lineage longer = lineage;
      const std::optional<LeanMesh> part =
          own.size() > 1 ? cut_below(mesh, normal * (reach + margin_), normal, longer) : std::nullopt;
      share_out(whole, part ? *part : mesh, std::move(longer), own);
    });
  }

  void cut_cell(const Component& whole, const LeanMesh& mesh, Lineage& lineage, int32_t site) {
    std::optional<LeanMesh> left;
    for (const Cell::Wall wall : cells_[site].walls) {
      if (auto less = cut_below(left ? *left : mesh, wall.origin, wall.normal, lineage))
        left = std::move(less);
      if (left && left->faces.empty()) return;
    }
    make_shards(with_attributes(whole, left ? *left : mesh, lineage), site);
  }

  void make_shards(const Component& mesh, int32_t site) {
    for (Component& part : parts_of(mesh)) {
      const Bulk bulk = bulk_of(part);
      if (!(bulk.volume > least_volume_)) continue;
      if (roughness_) roughen(part, Array(*part[Domain::Face].find(opened_attribute)), *roughness_);
      dress(part);
      float radius = 0;
      const EditView<Vector> positions = materialize(part.points(), builtin::position).edit<Vector>();
      for (size_t point = 0; point < part.points().size(); ++point) {
        positions.set(point, positions[point] - bulk.center);
        radius = std::max(radius, length(positions[point]));
      }
      shards_[site].push_back({std::move(part), bulk, radius, site});
    }
  }

  /// Gives the opened faces their flag, their material, their normals, and texture coordinates in which the
  /// whole's longest side is 1.
  void dress(Component& part) const {
    const MeshView view(part);
    Attributes &faces = part[Domain::Face], &corners = part[Domain::Corner];
    const Array opened = *faces.find(opened_attribute);
    faces.remove(opened_attribute);
    const auto stored_or_zero = [](Attributes& elements, std::string_view name, Type type) -> Array& {
      const Array* stored = elements.find(name);
      if (stored == nullptr || stored->type() != type)
        elements.set(name, default_array(name, type, elements.size()));
      return *elements.find(name);
    };
    Word* inside = stored_or_zero(faces, inside_attribute, Type::Bool).edit_plane();
    const EditView<Vector> uvs = stored_or_zero(corners, uv_attribute, Type::Vector).edit<Vector>();
    const bool has_normals = corners.find(builtin::normal.name) != nullptr;
    const Component flat = flattened(part);
    const MeshView flat_view(flat);
    const EditView<Vector> normals = has_normals ? corners.find(builtin::normal.name)->edit<Vector>() : uvs;
    Array* face_normals = faces.find(builtin::normal.name);
    for_each_index(view.face_count(), [&](int32_t face) {
      if (opened.ints()[face] == 0) return;
      inside[face] = 1;
      const Precise area = precise_area(view.positions, view.points_of(face));
      const Projection across(roughness_ ? precise_area(flat_view.positions, view.points_of(face)) : area);
      const Vector normal = normalize(area).rounded();
      if (face_normals != nullptr) face_normals->edit<Vector>().set(face, normal);
      view.for_each_side(face, [&](int32_t corner, int32_t /*next*/) {
        if (has_normals) normals.set(corner, normal);
        const Flat place = across(flat_view.positions[view.corner_points[corner]]);
        uvs.set(corner, {float(place.x / longest_), float(place.y / longest_), 0});
      });
    });
    if (!how_.material) return;
    Array& materials = materialize(faces, builtin::material);
    Table table = materials.table();
    Word* rows = materials.edit_plane();
    for (size_t face = 0; face < faces.size(); ++face)
      rows[face] = opened.ints()[face] != 0 ? Word(table.size()) : rows[face];
    table.push_back(how_.material);
    materials.set_table(std::move(table));
  }

  const Fracture& how_;
  double longest_ = 0, least_volume_ = 0;
  /// How far beyond its cells share_out cuts, so that those cuts never show in a piece.
  float margin_ = 0;
  std::vector<Cell> cells_;
  std::optional<TriangleScene> surface_;
  std::optional<Roughness> roughness_;
  /// By site.
  std::vector<std::vector<Shard>> shards_;
};

}  // namespace

std::vector<Shard> fracture(const Component& mesh, const Fracture& how) {
  return Breaker(mesh, how).take_shards();
}

}  // namespace scree
