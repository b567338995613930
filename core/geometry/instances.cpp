#include "core/geometry/instances.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/parallel.hpp"
#include "core/geometry/basis.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/mesh_component.hpp"
#include "core/mesh/normals.hpp"
#include "core/mesh/propagate.hpp"

namespace scree {
namespace {

bool is_carried(std::string_view name) {
  if (find_builtin(name) == nullptr) return !is_private(name);
  return name == builtin::name.name || name == builtin::color.name || name == builtin::velocity.name ||
         name == builtin::age.name;
}

using Offsets = std::array<int32_t, all_domains.size()>;

/// Lays the prototypes end to end once, and then gathers every copy from there.
class Realizer {
 public:
  Realizer(const Attributes& points, const Array& instances)
      : points_(points),
        rows_(instances.ints()),
        positions_(read(points, builtin::position)),
        rotations_(read(points, builtin::rotation)),
        scales_(read(points, builtin::scale)),
        starts_(rows_.size() + 1) {
    collect_prototypes(instances.table());
    starts_[0] = {};
    for (size_t i = 0; i < rows_.size(); ++i) {
      for (size_t d = 0; d < all_domains.size(); ++d) {
        const int64_t end = int64_t(starts_[i][d]) + sources_[rows_[i] + 1][d] - sources_[rows_[i]][d];
        check_element_count(double(end));
        starts_[i + 1][d] = static_cast<int32_t>(end);
      }
    }
  }

  Component realize(bool carry_attributes) const {
    Component mesh(ComponentKind::Mesh);
    for (const Domain domain : all_domains) mesh[domain] = copy(domain);
    place(mesh.points());
    for (const Domain domain : all_domains) turn_normals(mesh[domain], domain);
    for (const Reference& reference : mesh_component.references) {
      const Domain domain = reference.attribute->domain;
      if (Array* stored = mesh[domain].find(reference.attribute->name)) offset(*stored, domain);
    }
    if (carry_attributes) carry(mesh.points());
    return mesh;
  }

 private:
  void collect_prototypes(const Table& table) {
    std::vector<Component> meshes(table.size(), Component(ComponentKind::Mesh));
    std::vector<bool> used(table.size());
    for (const int32_t row : rows_) used[row] = true;
    for (size_t row = 1; row < table.size(); ++row) {
      if (used[row] && table[row]) meshes[row] = static_cast<const Prototype&>(*table[row]).mesh;
      meshes[row].points().remove(builtin::id.name);
    }
    unify_normals(meshes);
    sources_.resize(table.size() + 1);
    for (const Domain domain : all_domains) {
      std::vector<Attributes> parts;
      for (const Component& mesh : meshes) parts.push_back(mesh[domain]);
      prototypes_[domain] = concatenate(parts);
      const auto d = static_cast<size_t>(domain);
      for (size_t row = 0; row < parts.size(); ++row) {
        sources_[row + 1][d] = sources_[row][d] + static_cast<int32_t>(parts[row].size());
      }
    }
    materialize(prototypes_.points(), builtin::position);
  }

  /// Calls `body(instance, begin, end)` with each copy's range in the result.
  void for_each_copy(Domain domain, FunctionRef<void(size_t, int32_t, int32_t)> body) const {
    const auto d = static_cast<size_t>(domain);
    const size_t mean_size = 1 + starts_[rows_.size()][d] / rows_.size();
    parallel_for(rows_.size(), range_count(light_grain, mean_size), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) body(i, starts_[i][d], starts_[i + 1][d]);
    });
  }

  Attributes copy(Domain domain) const {
    const auto d = static_cast<size_t>(domain), face = static_cast<size_t>(Domain::Face);
    const Array counts = read(prototypes_[Domain::Face], builtin::corner_count);
    const Scratch<int32_t> indices(starts_[rows_.size()][d]);
    for_each_copy(domain, [&](size_t i, int32_t begin, int32_t end) {
      const Offsets &from = sources_[rows_[i]], &to = sources_[rows_[i] + 1];
      std::iota(indices.data() + begin, indices.data() + end, from[d]);
      if (domain == Domain::Corner && mirrors(scales_.view<Vector>()[i])) {
        reverse_faces(counts.ints().subspan(from[face], to[face] - from[face]), indices.data() + begin);
      }
    });
    return propagate(prototypes_[domain], {.indices = indices});
  }

  void place(Attributes& mesh_points) const {
    const auto out = mesh_points.find(builtin::position.name)->edit<Vector>();
    for_each_copy(Domain::Point, [&](size_t i, int32_t begin, int32_t end) {
      const Basis basis(rotations_.view<Rotation>()[i], scales_.view<Vector>()[i]);
      const Vector origin = positions_.view<Vector>()[i];
      for (int32_t k = begin; k < end; ++k) out.set(k, basis(out[k]) + origin);
    });
  }

  void turn_normals(Attributes& elements, Domain domain) const {
    Array* normals = elements.find(builtin::normal.name);
    if (normals == nullptr) return;
    const auto out = normals->edit<Vector>();
    for_each_copy(domain, [&](size_t i, int32_t begin, int32_t end) {
      const Basis basis(rotations_.view<Rotation>()[i], scale_for_normals(scales_.view<Vector>()[i]));
      for (int32_t k = begin; k < end; ++k) out.set(k, normalize(basis(out[k])));
    });
  }

  void offset(Array& references, Domain domain) const {
    auto* out = references.edit_plane<int32_t>();
    for_each_copy(domain, [&](size_t i, int32_t begin, int32_t end) {
      for (int32_t k = begin; k < end; ++k) out[k] += starts_[i][0];
    });
  }

  void carry(Attributes& mesh_points) const {
    const Scratch<int32_t> owners(mesh_points.size());
    for_each_copy(Domain::Point, [&](size_t i, int32_t begin, int32_t end) {
      std::fill(owners.data() + begin, owners.data() + end, static_cast<int32_t>(i));
    });
    for (const auto& [name, array] : points_) {
      if (is_carried(name)) mesh_points.set(name, gather(array, owners));
    }
  }

  const Attributes& points_;
  std::span<const int32_t> rows_;
  Array positions_, rotations_, scales_;
  Component prototypes_{ComponentKind::Mesh};
  /// Where each row of the table starts in prototypes_, and where each copy starts in the result.
  std::vector<Offsets> sources_;
  Scratch<Offsets> starts_;
};

}  // namespace

bool has_instances(const Component& component) {
  const Array* instances = component.points().find(builtin::instance.name);
  return instances != nullptr && std::any_of(instances->ints().begin(), instances->ints().end(),
                                             [](int32_t row) { return row != 0; });
}

Component realize_instances(const Component& component, bool carry_attributes) {
  if (!has_instances(component)) return Component(ComponentKind::Mesh);
  return Realizer(component.points(), *component.points().find(builtin::instance.name))
      .realize(carry_attributes);
}

}  // namespace scree
