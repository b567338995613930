#include "core/matter/matter.hpp"

#include "core/base/error.hpp"
#include "core/geometry/transform.hpp"

namespace scree {
namespace matter {

Array column(const Attributes& attributes, const Builtin& attribute) {
  const Array* found = attributes.find(attribute.name);
  if (found == nullptr) return Array::filled(attribute.type, attributes.size(), attribute.default_words);
  if (found->type() != attribute.type)
    fail("attribute '{}' of the matter is a {}, and must be a {}", attribute.name, name_of(found->type()),
         name_of(attribute.type));
  return *found;
}

Array& stored(Attributes& attributes, const Builtin& attribute) {
  const Array* found = attributes.find(attribute.name);
  if (found == nullptr || found->type() != attribute.type)
    attributes.set(attribute.name, column(attributes, attribute));
  return *attributes.find(attribute.name);
}

std::string point_label(const Attributes& points, size_t row) {
  const Array* names = points.find(builtin::name.name);
  const bool is_named = names != nullptr && names->type() == Type::String && !names->text(row).empty();
  return is_named ? fmt::format("point {} of the matter ('{}')", row, names->text(row))
                  : fmt::format("point {} of the matter", row);
}

void place(Attributes& points) {
  points.set(last_position.name, read(points, builtin::position));
  points.set(is_placed.name, Array::filled(points.size(), true));
}

}  // namespace matter

namespace {

constexpr Domain matter_domains[] = {Domain::Point, Domain::Edge, Domain::Face, Domain::Corner};
constexpr Reference matter_references[] = {{&builtin::point1},
                                           {&builtin::point2},
                                           {&builtin::corner_point},
                                           {&matter::body, true, ComponentKind::Physics},
                                           {&matter::ignored, true, ComponentKind::Physics}};

/// Rest lengths and rest positions follow the transform. Rest angles do not, so an uneven scale leaves a
/// curved cloth bent.
void transform_rest(Component& component, const Transform& transform) {
  if (transform == Transform{}) return;
  const Array rest = matter::column(component.points(), matter::rest_position),
              first = read(component.edges(), builtin::point1),
              second = read(component.edges(), builtin::point2);
  if (transform.scale != Vector{1, 1, 1}) {
    change_stored<float>(component.edges(), matter::rest_length, [&](float before, size_t edge) {
      return before * length(normalize(rest.view<Vector>()[second.ints()[edge]] -
                                       rest.view<Vector>()[first.ints()[edge]]) *
                             transform.scale);
    });
  }
  for (const Builtin* attribute : {&matter::rest_position, &matter::last_position})
    change_stored<Vector>(component.points(), *attribute, [&](Vector place) { return transform * place; });
  component.points().remove(matter::still_time.name);
}

bool some_lack_color(std::span<const Component* const> parts) {
  std::array<bool, 2> found{};
  for (const Component* part : parts) {
    if (part->points().size() > 0) found[size_t(part->points().find(builtin::color.name) != nullptr)] = true;
  }
  return found[0] && found[1];
}

/// With the attribute's default, water would look like milk.
void give_color(Component& part) {
  if (part.points().find(builtin::color.name) != nullptr) return;
  constexpr Color water{0.07F, 0.29F, 0.69F}, sand{0.6F, 0.45F, 0.22F};
  const Array stuffs = matter::column(part.points(), matter::stuff);
  const EditView<Color> colors = materialize(part.points(), builtin::color).edit<Color>();
  for (size_t i = 0; i < stuffs.size(); ++i) {
    if (matter::Stuff(stuffs.ints()[i]) == matter::Stuff::Liquid) colors.set(i, water);
    if (matter::Stuff(stuffs.ints()[i]) == matter::Stuff::Grain) colors.set(i, sand);
  }
}

}  // namespace

constinit const ComponentType matter_component{.kind = matter_kind,
                                               .name = "matter",
                                               .domains = matter_domains,
                                               .references = matter_references,
                                               .introduction = "matter of ",
                                               .is_stepped = true,
                                               .file_rank = 4,
                                               .search_rank = 4,
                                               .needs_unifying = some_lack_color,
                                               .unify = give_color,
                                               .transform = transform_rest,
                                               .drawn = matter_to_geometry};

}  // namespace scree
