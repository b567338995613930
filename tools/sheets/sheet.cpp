#include "tools/sheets/sheet.hpp"

#include <fmt/core.h>

#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/neighbors.hpp"
#include "core/mesh/topology.hpp"
#include "runtime/api/listing.hpp"
#include "tools/sheets/summary.hpp"

namespace scree {
namespace {

bool is_all_default(const Attributes::Entry& entry) {
  return find_builtin(entry.name) != nullptr && entry.name != "position" &&
         !entry.name.starts_with("point") &&
         same_values(entry.array, default_array(entry.name, entry.array.type(), entry.array.size()));
}

Sheet sheet_of(const Component& component, Domain domain, bool whole) {
  Sheet sheet{std::string(name_of(component.kind)), std::string(name_of(domain)), component[domain].size()};
  const Array corners = read(component[Domain::Corner], builtin::corner_point);
  if (domain == Domain::Corner) sheet.columns.push_back({"point", corners});
  if (domain == Domain::Face) {
    sheet.columns.push_back(
        {"points", {}, [corners, starts = Topology(component).face_starts()](size_t face) {
           return corners.ints().subspan(starts[face], starts[face + 1] - starts[face]);
         }});
  }
  for (Attributes::Entry& entry : listed_attributes(component, domain)) {
    // Thirty columns of defaults would hide the ones that matter.
    if (whole || !type_of_component(component).has_all_builtins || !is_all_default(entry))
      sheet.columns.push_back({std::move(entry.name), std::move(entry.array)});
  }
  return sheet;
}

}  // namespace

std::string Sheet::Column::text(size_t row, int cell, bool exact) const {
  if (lists) {
    std::string joined;
    for (const int32_t index : lists(row)) joined += (joined.empty() ? "" : " ") + std::to_string(index);
    return joined;
  }
  if (array.type() == Type::String) return std::string(array.text(row));
  if (!exact && has_float_planes(array.type())) return fmt::format("{:.6g}", array.plane<float>(cell)[row]);
  return number_text(plane_type(array.type()), array.plane(cell)[row]);
}

std::vector<Sheet> sheets_of(const Value& value, bool whole) {
  if (const auto lists = value.type() == Type::Neighbors ? value.as<Shared<Neighbors>>() : nullptr) {
    return {{.size = lists->row_count(),
             .columns = {{"neighbors", {}, [lists](size_t point) { return lists->row(point); }}}}};
  }
  std::vector<Sheet> sheets;
  if (value.type() != Type::Geometry) return sheets;
  for (const ComponentKind kind : all_components) {
    for (const Domain domain : all_domains) {
      if (value.geometry().size(kind) > 0 && value.geometry().size(kind, domain) > 0)
        sheets.push_back(sheet_of(*value.geometry().find(kind), domain, whole));
    }
  }
  return sheets;
}

}  // namespace scree
