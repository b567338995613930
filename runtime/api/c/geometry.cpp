// Geometry from a host's arrays, and views of it.
#include <algorithm>

#include "core/curves/curves.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/mesh/mesh.hpp"
#include "core/node/elements.hpp"
#include "runtime/api/c/value.hpp"
#include "runtime/api/destinations.hpp"
#include "runtime/api/listing.hpp"
#include "runtime/compile/builder.hpp"
#include "runtime/document/expression.hpp"

namespace scree::c {
namespace {

static_assert(builtin::instance.name == SCREE_INSTANCE && builtin::corner_count.name == SCREE_CORNER_COUNT &&
              builtin::corner_point.name == SCREE_CORNER_POINT &&
              builtin::point_count.name == SCREE_POINT_COUNT);

template <class All, class Enum = std::iter_value_t<decltype(All().begin())>>
Enum named(std::string_view name, const All& all, const char* what) {
  const auto found = std::find_if(all.begin(), all.end(), [&](Enum each) { return name_of(each) == name; });
  if (found != all.end()) return *found;
  std::vector<std::string> names;
  for (const Enum each : all) names.emplace_back(name_of(each));
  fail("the {} must be {}, not '{}'", what, listed(names, "or"), name);
}

/// One domain of one component. A component that is absent reads as an empty one.
class Elements {
 public:
  Elements(const scree_value* handle, const char* component_name, const char* domain_name)
      : domain(domain_name != nullptr ? named(domain_name, all_domains, "domain") : Domain::Point) {
    value_as(handle, "geometry", Type::Geometry);
    const Geometry& geometry = handle->value.geometry();
    kind = component_name != nullptr ? named(component_name, all_components, "component") : only(geometry);
    if (!has_domain(kind, domain)) fail("the {} component has no {} domain", name_of(kind), name_of(domain));
    component_ = geometry.find(kind);
    if (component_ == nullptr) component_ = &absent_.emplace(kind);
  }

  const Component& component() const { return *component_; }
  const Attributes& attributes() const { return (*component_)[domain]; }

  ComponentKind kind;
  Domain domain;

 private:
  ComponentKind only(const Geometry& geometry) const {
    if (const Component* found = only_component(geometry, domain)) return found->kind;
    return *std::ranges::find_if(all_components,
                                 [&](ComponentKind each) { return has_domain(each, domain); });
  }

  const Component* component_;
  std::optional<Component> absent_;
};

/// An attribute's name, and the type that its prefix or its being built in gives it.
struct Spelling {
  explicit Spelling(const char* text) {
    std::tie(name, type) = split_spelling(given(text, "name"));
    known = find_builtin(name);
    for (const Builtin* each :
         {&builtin::instance, &builtin::corner_count, &builtin::corner_point, &builtin::point_count}) {
      if (each->name == name) known = each;
    }
    if (known == nullptr) return;
    if (type.value_or(known->type) != known->type)
      fail("'{}' is a built-in attribute, and {}", name, described({known->type}));
    type = known->type;
  }

  std::string name;
  std::optional<Type> type;
  const Builtin* known = nullptr;
};

Array find_attribute(const scree_value& handle, const Elements& elements, const Spelling& wanted) {
  const Array* stored = elements.attributes().find(wanted.name);
  if (stored != nullptr && (wanted.known != nullptr || !is_private(wanted.name))) return *stored;
  std::optional<Array> found;
  std::vector<std::string> names;
  run_for(handle, [&] {
    if (wanted.known != nullptr && wanted.known->domain == elements.domain) {
      found = read(elements.attributes(), *wanted.known);
      return;
    }
    for (const auto& [name, array] : listed_attributes(elements.component(), elements.domain)) {
      if (name == wanted.name) found = array;
      names.push_back(name);
    }
  });
  if (found) return *found;
  // As in graphs, so that a host need not treat the frames with no elements apart.
  if (elements.attributes().size() == 0 && wanted.type) return {*wanted.type, 0};
  const std::string near = suggest(wanted.name, names);
  throw Error(fmt::format("the {}s of the {} component have no attribute '{}'", name_of(elements.domain),
                          name_of(elements.kind), wanted.name),
              !near.empty() || names.empty() ? near : "they have " + listed(names));
}

void check_writable(const Elements& elements, const Spelling& attribute) {
  if (attribute.known == &builtin::instance) {
    if (!type_of_component(elements.kind).posed || elements.domain != Domain::Point)
      fail("only points and bodies show instances");
  } else if (attribute.known != nullptr) {
    if (is_private(attribute.name) || attribute.known->is(Builtin::ReadOnly))
      fail("the attribute '{}' is read-only", attribute.name);
  } else if (!is_name(attribute.name)) {
    throw Error(fmt::format("'{}' cannot name an attribute", attribute.name),
                "use letters, digits and underscores");
  }
}

void check_choices(const Builtin& attribute, const Array& texts) {
  const std::vector<std::string> choices = choices_of(attribute);
  for (size_t i = 0; !choices.empty() && i < texts.size(); ++i) {
    if (std::find(choices.begin(), choices.end(), texts.text(i)) == choices.end())
      fail("'{}' must be {}, not '{}'", attribute.name, listed(choices, "or"), texts.text(i));
  }
}

Array point_indices(const scree_array* array, const char* what, size_t point_count) {
  Array indices = array_from(array, what, Type::Int);
  const std::span<const int32_t> values = indices.ints();
  for (size_t i = 0; i < values.size(); ++i) {
    if (size_t(values[i]) >= point_count)
      fail("element {} of '{}' is {}, and there are {} points", i, what, values[i], point_count);
  }
  return indices;
}

Array face_sizes(const scree_array* corner_counts, size_t corners) {
  if (corner_counts == nullptr) {
    if (corners % 3 != 0) fail("{} corners do not make whole triangles", corners);
    return Array::filled(corners / 3, 3);
  }
  Array counts = array_from(corner_counts, "corner_counts", Type::Int);
  const std::span<const int32_t> values = counts.ints();
  size_t total = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] < 3) fail("face {} has {} corners, and a face needs three or more", i, values[i]);
    total += values[i];
  }
  if (total != corners) fail("the faces have {} corners, but 'corner_points' has {}", total, corners);
  return counts;
}

Array curve_sizes(const scree_array* point_counts, size_t points) {
  if (point_counts == nullptr)
    return Array::filled(std::min<size_t>(points, 1), static_cast<int32_t>(points));
  Array counts = array_from(point_counts, "point_counts", Type::Int);
  const std::span<const int32_t> values = counts.ints();
  size_t total = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] < 1) fail("curve {} has {} points, and a curve needs one or more", i, values[i]);
    total += values[i];
  }
  if (total != points) fail("the curves have {} points, but 'positions' has {}", total, points);
  return counts;
}

}  // namespace
}  // namespace scree::c

using namespace scree;
using namespace scree::c;

scree_status scree_points_new(const scree_array* positions, const scree_array* point1,
                              const scree_array* point2, scree_value** geometry) {
  return guarded([&] {
    scree_value*& made = result(geometry, "geometry");
    const Array places = array_from(positions, "positions", Type::Vector);
    Component points(ComponentKind::Points, places.size());
    points.points().set(builtin::position.name, places);
    if (point1 != nullptr || point2 != nullptr) {
      const Array first = point_indices(point1, "point1", places.size());
      const Array second = point_indices(point2, "point2", places.size());
      if (first.size() != second.size())
        fail("'point1' has {} elements, but 'point2' has {}", first.size(), second.size());
      points.edges() = Attributes(first.size());
      points.edges().set(builtin::point1.name, first);
      points.edges().set(builtin::point2.name, second);
    }
    made = new scree_value(Geometry(std::move(points)));
  });
}

scree_status scree_mesh_new(const scree_array* positions, const scree_array* corner_counts,
                            const scree_array* corner_points, scree_value** geometry) {
  return guarded([&] {
    scree_value*& made = result(geometry, "geometry");
    const Array places = array_from(positions, "positions", Type::Vector);
    const Array corners = point_indices(corner_points, "corner_points", places.size());
    made = new scree_value(Geometry(make_mesh(places, face_sizes(corner_counts, corners.size()), corners)));
  });
}

scree_status scree_curves_new(const scree_array* positions, const scree_array* point_counts,
                              scree_value** geometry) {
  return guarded([&] {
    scree_value*& made = result(geometry, "geometry");
    const Array places = array_from(positions, "positions", Type::Vector);
    const Array counts = curve_sizes(point_counts, places.size());
    const Attributes points(places.size(), {{std::string(builtin::position.name), places}});
    made = new scree_value(Geometry(make_curves(points, counts, Array::filled(counts.size(), false))));
  });
}

scree_status scree_geometry_describe(const scree_value* geometry, const char* component, const char* domain,
                                     size_t* count, const char* const** names) {
  return guarded([&] {
    const Elements elements(geometry, component, domain);
    if (count != nullptr) *count = elements.attributes().size();
    if (names == nullptr) return;
    const std::lock_guard lock(geometry->mutex);
    Views& views = views_of(*geometry);
    const char* const*& list = views.names[{elements.kind, elements.domain, ""}];
    if (list == nullptr) {
      std::vector<std::string> found;
      run_for(*geometry, [&] {
        for (const Attributes::Entry& entry : listed_attributes(elements.component(), elements.domain))
          found.push_back(entry.name);
      });
      list = views.texts.keep(found);
    }
    *names = list;
  });
}

scree_status scree_geometry_get(const scree_value* geometry, const char* component, const char* domain,
                                const char* name, scree_array* view) {
  return guarded([&] {
    result(view, "view");
    const Elements elements(geometry, component, domain);
    const Spelling wanted(name);
    const Views::Key key{elements.kind, elements.domain, name};
    const std::lock_guard lock(geometry->mutex);
    auto& attributes = views_of(*geometry).attributes;
    if (!attributes.contains(key)) {
      Array array = find_attribute(*geometry, elements, wanted);
      if (wanted.type.value_or(array.type()) != array.type()) {
        fail("the attribute '{}' is {}, not {}", wanted.name, described({array.type()}),
             described({*wanted.type}));
      }
      attributes.try_emplace(key, std::move(array), geometry->threads);
    }
    *view = attributes.at(key).get();
  });
}

scree_status scree_geometry_set(scree_value* geometry, const char* component, const char* domain,
                                const char* name, const scree_array* array) {
  return guarded([&] {
    const Elements elements(geometry, component, domain);
    const Spelling attribute(name);
    check_writable(elements, attribute);
    if (given(array, "array")->count != elements.attributes().size()) {
      fail("'{}' has {} values, but the {} component has {} {}s", name, array->count, name_of(elements.kind),
           elements.attributes().size(), name_of(elements.domain));
    }
    Array values = attribute.type ? array_from(array, name, *attribute.type) : array_from(array, name);
    if (values.type() == Type::Geometry && attribute.known == nullptr)
      fail("only the attribute '{}' holds meshes", SCREE_INSTANCE);
    if (attribute.known != nullptr) check_choices(*attribute.known, values);
    geometry->value.edit_geometry().edit(elements.kind)[elements.domain].set(attribute.name,
                                                                             std::move(values));
    geometry->views.reset();
  });
}

scree_status scree_geometry_evaluate(const scree_value* geometry, const char* component, const char* domain,
                                     const scree_value* field, scree_array* view) {
  return guarded([&] {
    result(view, "view");
    const Elements elements(geometry, component, domain);
    const Value& recipe = given(field, "field")->value;
    if (!can_be_field(recipe.type())) fail("{} has no value per element", described({recipe.type()}));
    Array values;
    Execution execution({.threads = field->threads});
    as_part_of_run(execution,
                   [&] { values = field::evaluate(elements.component(), elements.domain, recipe.field()); });
    const std::lock_guard lock(geometry->mutex);
    *view = views_of(*geometry).fields.emplace_back(std::move(values), geometry->threads).get();
  });
}
