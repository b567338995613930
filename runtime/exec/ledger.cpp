#include "runtime/exec/ledger.hpp"

#include "core/geometry/footprint.hpp"

namespace scree {

void Ledger::count(const Value& value, int step) {
  if (value.is_field()) return;
  const auto visit = [&](const void* identity, size_t bytes) {
    // With what it costs to keep count of it.
    constexpr size_t overhead = 48;
    const int users = users_[identity] += step;
    if (step > 0 && users == 1) bytes_ += bytes + overhead;
    if (users > 0) return;
    bytes_ -= bytes + overhead;
    users_.erase(identity);
  };
  Footprint footprint(visit);
  switch (traits_of(value.type()).storage) {
    case TypeTraits::Storage::Geometry: return footprint.add(value.geometry());
    case TypeTraits::Storage::Object: return footprint.add(value.object().get());
    case TypeTraits::Storage::Text: return visit(&value.text(), value.text().size());
    default: return;
  }
}

}  // namespace scree
