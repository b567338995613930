#include "runtime/api/listing.hpp"

#include <algorithm>

#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/material.hpp"

namespace scree {
namespace {

template <class Named>
Array names_of(const Array& objects) {
  Table names;
  for (const ObjectPtr& object : objects.table()) {
    names.push_back(object ? std::make_shared<Text>(static_cast<const Named&>(*object).name) : nullptr);
  }
  Array result(Type::String, objects.size());
  std::copy_n(objects.plane(), objects.size(), result.edit_plane());
  result.set_table(std::move(names));
  return result;
}

}  // namespace

std::vector<Attributes::Entry> listed_attributes(const Component& component, Domain domain) {
  const Attributes& stored = component[domain];
  std::vector<Attributes::Entry> listed;
  for (const Builtin* known : all_builtins()) {
    const bool always = known->domain == domain &&
                        (type_of_component(component).has_all_builtins || known == &builtin::position);
    if (always || stored.find(known->name) != nullptr)
      listed.push_back({std::string(known->name), read(stored, *known)});
  }
  for (const Attributes::Entry& entry : stored) {
    if (!is_private(entry.name) && find_builtin(entry.name) == nullptr) listed.push_back(entry);
  }
  if (const Array* counts = stored.find(builtin::point_count.name);
      counts != nullptr && stored.find("point_count") == nullptr) {
    listed.push_back({"point_count", *counts});
  }
  if (const Array* instances = stored.find(builtin::instance.name);
      instances != nullptr && stored.find("instance") == nullptr) {
    listed.push_back({"instance", names_of<Prototype>(*instances)});
  }
  if (const Array* materials = stored.find(builtin::material.name);
      materials != nullptr && stored.find("material") == nullptr) {
    listed.push_back({"material", names_of<Material>(*materials)});
  }
  return listed;
}

}  // namespace scree
