#include "core/geometry/instance_set.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/instances.hpp"
#include "core/geometry/statistics.hpp"
#include "core/geometry/topology.hpp"
#include "core/geometry/transform.hpp"

namespace scree {
namespace {

bool comes_along(std::string_view name) {
  if (find_builtin(name) == nullptr) return !is_private(name);
  return name == builtin::name.name || name == builtin::color.name || name == builtin::radius.name;
}

Attributes choices_of_pieces(const Attributes& pieces) {
  const Array instances = read(pieces, builtin::instance), rotations = read(pieces, builtin::rotation),
              scales = read(pieces, builtin::scale);
  std::vector<int32_t> shown;
  std::vector<Word> rows;
  TableBuilder table(Type::Geometry);
  for (size_t i = 0; i < pieces.size(); ++i) {
    ObjectPtr prototype = instances.table()[instances.ints()[i]];
    if (!prototype) continue;
    const Transform pose{{}, rotations.view<Rotation>()[i], scales.view<Vector>()[i]};
    if (pose != Transform{}) {
      check_canceled();
      auto posed = std::make_shared<Prototype>(*instances.object<Prototype>(i));
      transform_component(posed->mesh, pose);
      prototype = std::move(posed);
    }
    shown.push_back(static_cast<int32_t>(i));
    rows.push_back(table.row_of(prototype));
  }
  Attributes choices(shown.size());
  choices.set(builtin::instance.name, array_of_rows(Type::Geometry, rows, table.table()));
  for (const auto& [name, array] : pieces) {
    if (comes_along(name)) choices.set(name, gather(array, shown));
  }
  return choices;
}

void scale_radii(Array& radii, const Array& scales, const Array& selected) {
  auto* out = radii.edit_plane<float>();
  for (size_t i = 0; i < radii.size(); ++i) {
    const Vector scale = scales.view<Vector>()[i];
    if (selected.ints()[i] != 0)
      out[i] *= std::max({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
  }
}

}  // namespace

InstanceSet::InstanceSet(std::span<const Geometry> sources) {
  std::vector<Attributes> parts;
  for (const Geometry& source : sources) {
    for (const ComponentKind kind : all_components) {
      if (source.size(kind) == 0) continue;
      const Component& component = *source.find(kind);
      if (kind == ComponentKind::Mesh) {
        const auto prototype = std::make_shared<const Prototype>("mesh", component);
        parts.emplace_back(1).set(builtin::instance.name, Array::filled(Type::Geometry, 1, prototype));
      } else if (type_of_component(kind).posed && has_instances(component)) {
        parts.push_back(choices_of_pieces(component.points()));
      }
    }
  }
  choices_ = concatenate(parts);
}

void InstanceSet::place(Attributes& points, const Array& picks, const Array& selected) const {
  const auto count = static_cast<int32_t>(size());
  check_element_count(double(size() + points.size()));
  // The rows are those of the choices, followed by what each point has now.
  const Scratch<int32_t> rows(points.size());
  bool all_selected = true;
  for (size_t i = 0; i < rows.size(); ++i) {
    const int32_t pick = picks.ints()[i] % count;
    all_selected = all_selected && selected.ints()[i] != 0;
    rows[i] = selected.ints()[i] == 0 ? count + static_cast<int32_t>(i) : pick < 0 ? pick + count : pick;
  }
  for (const auto& [name, array] : choices_) {
    const Array* own = points.find(name);
    if (own != nullptr && name != builtin::instance.name) continue;
    Array source = array;
    if (!all_selected) {
      source = concatenate(
          std::array{array, own != nullptr ? *own : default_array(name, array.type(), rows.size())});
    }
    Array values = gather(source, rows);
    if (name == builtin::radius.name) scale_radii(values, read(points, builtin::scale), selected);
    points.set(name, std::move(values));
  }
}

std::array<Array, 2> instance_bounds(const Attributes& points) {
  const Array instances = read(points, builtin::instance);
  std::vector<Vector> lows, highs;
  for (const ObjectPtr& row : instances.table()) {
    Statistics box;
    if (row) box = statistics_of(read(static_cast<const Prototype&>(*row).mesh.points(), builtin::position));
    lows.push_back({float(box.min[0]), float(box.min[1]), float(box.min[2])});
    highs.push_back({float(box.max[0]), float(box.max[1]), float(box.max[2])});
  }
  return {gather(Array::of(lows), instances.ints()), gather(Array::of(highs), instances.ints())};
}

}  // namespace scree
