#include "core/geometry/references.hpp"

#include <algorithm>

namespace scree {
namespace {

/// An attribute that follows the points through the edit.
constexpr std::string_view old_number = ".old_number";

template <class Visit>
void for_each_outward_reference(const Visit& visit) {
  for (const ComponentKind kind : all_components) {
    for (const Reference& reference : type_of_component(kind).references) {
      if (reference.into) visit(kind, *reference.attribute, *reference.into);
    }
  }
}

bool stores(const Geometry& geometry, ComponentKind kind, const Builtin& attribute) {
  return geometry.size(kind, attribute.domain) > 0 &&
         (*geometry.find(kind))[attribute.domain].find(attribute.name) != nullptr;
}

int32_t* edit_indices(Geometry& geometry, ComponentKind kind, const Builtin& attribute) {
  return geometry.edit(kind)[attribute.domain].find(attribute.name)->edit_plane<int32_t>();
}

}  // namespace

void edit_points(Geometry& geometry, ComponentKind kind, FunctionRef<void()> edit) {
  bool is_referred_to = false;
  for_each_outward_reference([&](ComponentKind from, const Builtin& attribute, ComponentKind into) {
    is_referred_to = is_referred_to || (into == kind && stores(geometry, from, attribute));
  });
  const size_t old_size = geometry.size(kind);
  if (!is_referred_to || old_size == 0) return edit();

  // From 1, since points that the edit adds get 0.
  geometry.edit(kind).points().set(old_number, Array::counting(old_size, 1));
  edit();
  std::vector<int32_t> new_index(old_size + 1, -1);
  if (geometry.find(kind) != nullptr) {
    Attributes& points = geometry.edit(kind).points();
    if (const Array* numbers = points.find(old_number)) {
      for (size_t i = points.size(); i-- > 0;) new_index[numbers->ints()[i]] = static_cast<int32_t>(i);
    }
    points.remove(old_number);
  }
  for_each_outward_reference([&](ComponentKind from, const Builtin& attribute, ComponentKind into) {
    if (into != kind || !stores(geometry, from, attribute)) return;
    for (int32_t& point :
         std::span(edit_indices(geometry, from, attribute), geometry.size(from, attribute.domain)))
      point = size_t(point) < old_size ? new_index[point + 1] : -1;
  });
}

ReferenceShifts::ReferenceShifts(std::span<const Geometry> parts) {
  for_each_outward_reference([&](ComponentKind from, const Builtin& attribute, ComponentKind into) {
    size_t begin = 0, offset = 0;
    for (const Geometry& part : parts) {
      const size_t end = begin + part.size(from, attribute.domain);
      if (offset > 0 && stores(part, from, attribute))
        shifts_.push_back({from, &attribute, begin, end, offset, part.size(into)});
      begin = end;
      offset += part.size(into);
    }
  });
}

void ReferenceShifts::apply(Geometry& joined) const {
  for (const Shift& shift : shifts_) {
    int32_t* points = edit_indices(joined, shift.kind, *shift.attribute);
    for (size_t i = shift.begin; i < shift.end; ++i)
      points[i] = size_t(points[i]) < shift.count ? points[i] + static_cast<int32_t>(shift.offset) : -1;
  }
}

}  // namespace scree
