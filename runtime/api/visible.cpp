#include "runtime/api/visible.hpp"

#include "core/sdf/sdf.hpp"

namespace scree {

Geometry visible_geometry(const Value& value) {
  return value.type() == Type::Sdf ? Geometry(sdf_to_mesh(value.as<SdfPtr>())) : value.geometry();
}

}  // namespace scree
