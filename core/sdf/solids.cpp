#include "core/sdf/solids.hpp"

#include <numeric>

#include "core/base/list.hpp"
#include "core/geometry/groups.hpp"
#include "core/mesh/precise.hpp"

namespace scree::sdf {
namespace {

/// The sets of triangles that share points, and the volume that each encloses.
struct Shells {
  explicit Shells(const Triangles& surface) {
    const List<int32_t> parents(surface.points.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root_of = [&](int32_t point) {
      while (parents[point] != point) point = parents[point] = parents[parents[point]];
      return point;
    };
    for (const auto& [a, b, c] : surface.indices) {
      const int32_t root = root_of(a);
      parents[root_of(b)] = root;
      parents[root_of(c)] = root;
    }
    const List<int32_t> numbers(surface.points.size(), -1);
    Array shell_of(Type::Int, surface.indices.size());
    for (auto* out = shell_of.edit_plane<int32_t>(); const auto& [a, b, c] : surface.indices) {
      const int32_t root = root_of(a);
      if (numbers[root] < 0) {
        numbers[root] = volumes.count();
        volumes.push_back(0);
      }
      const auto from_root = [&](int32_t point) {
        return Precise(surface.points[point]) - surface.points[root];
      };
      volumes[*out++ = numbers[root]] += dot(from_root(a), cross(from_root(b), from_root(c))) / 6;
    }
    triangles = Groups(std::move(shell_of), volumes.size());
  }

  Groups triangles;
  List<double> volumes;
};

/// OpenVDB fills voids, so a solid is what its outer shells enclose, less the solid of those within.
class Layers {
 public:
  Layers(const Triangles& surface, float voxel_size)
      : surface_(surface), shells_(surface), voxel_size_(voxel_size) {}

  SdfPtr whole() const {
    std::vector<int32_t> all(shells_.volumes.size());
    std::iota(all.begin(), all.end(), 0);
    return solid(all);
  }

 private:
  SdfPtr solid(const std::vector<int32_t>& shells) const {
    if (shells.empty()) return nullptr;
    const int32_t largest =
        std::ranges::max(shells, {}, [&](int32_t shell) { return std::abs(shells_.volumes[shell]); });
    std::vector<int32_t> alike, against, within, beside;
    for (const int32_t shell : shells)
      ((shells_.volumes[shell] < 0) == (shells_.volumes[largest] < 0) ? alike : against).push_back(shell);
    const SdfPtr outer = enclosed_by(alike);
    for (const int32_t shell : against) (lies_in(outer, shell) ? within : beside).push_back(shell);
    if (const SdfPtr voids = alike.size() > 1 ? enclosed_by(within) : nullptr) {
      std::ranges::copy_if(alike, std::back_inserter(within),
                           [&](int32_t shell) { return shell != largest && lies_in(voids, shell); });
    }
    const SdfPtr hollow = combine_two(outer, solid(within), Operation::Subtract);
    return combine_two(hollow, enclosed_by(beside), Operation::Union);
  }

  bool lies_in(const SdfPtr& sdf, int32_t shell) const {
    if (!sdf) return false;
    bool is_inside = false;
    sdf->voxels->read([&](Voxels::Read read) {
      is_inside = std::ranges::all_of(shells_.triangles[shell], [&](int32_t triangle) {
        return read(surface_.points[surface_.indices[triangle][0]]).distance < 0;
      });
    });
    return is_inside;
  }

  SdfPtr enclosed_by(std::span<const int32_t> shells) const {
    if (shells.empty()) return nullptr;
    if (shells.size() == shells_.volumes.size()) return enclosed(surface_, voxel_size_);
    Triangles part{surface_.points};
    for (const int32_t shell : shells) {
      for (const int32_t triangle : shells_.triangles[shell])
        part.indices.push_back(surface_.indices[triangle]);
    }
    return enclosed(part, voxel_size_);
  }

  const Triangles& surface_;
  Shells shells_;
  float voxel_size_;
};

}  // namespace

SdfPtr enclosed(const Triangles& surface, float voxel_size) {
  return make(voxel_size, [&](Stop stop) { return library().enclosed(surface, voxel_size, stop); });
}

SdfPtr solid_of(const Triangles& surface, float voxel_size) { return Layers(surface, voxel_size).whole(); }

SdfPtr combine_two(const SdfPtr& a, const SdfPtr& b, Operation operation) {
  if (!a || !b)
    return operation == Operation::Intersect ? nullptr : operation == Operation::Union && b ? b : a;
  require_memory(a->voxels->bytes() + b->voxels->bytes());
  return make(a->voxel_size, [&](Stop) { return a->voxels->combined(*b->voxels, operation); });
}

}  // namespace scree::sdf
