#include "core/geometry/builtin.hpp"

#include <algorithm>

#include "core/geometry/component_type.hpp"

namespace scree {

std::span<const Builtin* const> all_builtins() {
  using namespace builtin;
  static constexpr const Builtin* all[] = {&position,
                                           &velocity,
                                           &force,
                                           &rotation,
                                           &scale,
                                           &mass,
                                           &radius,
                                           &age,
                                           &id,
                                           &name,
                                           &color,
                                           &normal,
                                           &original_index,
                                           &point1,
                                           &point2,
                                           &motion,
                                           &angular_velocity,
                                           &torque,
                                           &inertia,
                                           &center_of_mass,
                                           &friction,
                                           &restitution,
                                           &rolling_friction,
                                           &spinning_friction,
                                           &linear_damping,
                                           &angular_damping,
                                           &asleep,
                                           &can_sleep,
                                           &linear_sleep_threshold,
                                           &angular_sleep_threshold,
                                           &continuous,
                                           &trigger,
                                           &collision_group,
                                           &collision_mask,
                                           &kind,
                                           &enabled,
                                           &collide,
                                           &min_limit,
                                           &max_limit,
                                           &swing_limit,
                                           &twist_limit,
                                           &min_linear_limit,
                                           &max_linear_limit,
                                           &min_angular_limit,
                                           &max_angular_limit,
                                           &spring_frequency,
                                           &spring_damping,
                                           &motor_speed,
                                           &motor_force,
                                           &break_force,
                                           &break_torque,
                                           &applied_force,
                                           &applied_torque};
  return all;
}

const Builtin* find_builtin(std::string_view name) {
  for (const Builtin* attribute : all_builtins()) {
    if (attribute->name == name) return attribute;
  }
  return nullptr;
}

std::vector<std::string> choices_of(const Builtin& attribute) {
  std::vector<std::string> choices;
  for (std::string_view rest = attribute.choices; !rest.empty();) {
    choices.emplace_back(rest.substr(0, rest.find(' ')));
    rest.remove_prefix(std::min(rest.size(), choices.back().size() + 1));
  }
  return choices;
}

Array default_array(std::string_view name, Type type, size_t size) {
  const Builtin* attribute = find_builtin(name);
  for (const ComponentKind kind : all_components) {
    for (const Reference& reference : type_of_component(kind).references) {
      if (attribute == nullptr && reference.attribute->name == name) attribute = reference.attribute;
    }
  }
  if (attribute == nullptr || attribute->type != type) return Array::filled(type, size, zero_of(type));
  if (attribute->is(Builtin::DefaultsToIndex)) return Array::counting(size);
  if (attribute->choices.empty()) return Array::filled(type, size, attribute->default_words);
  return Array::filled(type, size, std::make_shared<const Text>(choices_of(*attribute).front()));
}

Array read(const Attributes& attributes, const Builtin& attribute) {
  const Array* stored = attributes.find(attribute.name);
  return stored != nullptr ? *stored : default_array(attribute.name, attribute.type, attributes.size());
}

Array& materialize(Attributes& attributes, const Builtin& attribute) {
  if (attributes.find(attribute.name) == nullptr) attributes.set(attribute.name, read(attributes, attribute));
  return *attributes.find(attribute.name);
}

std::string spelling_of(std::string_view name, Type type) {
  if (find_builtin(name) != nullptr) return std::string(name);
  return std::string{prefix_of(type), '@'} + std::string(name);
}

std::pair<std::string, std::optional<Type>> split_spelling(std::string_view spelling) {
  const std::optional<Type> type =
      spelling.size() > 2 && spelling[1] == '@' ? type_with_prefix(spelling[0]) : std::nullopt;
  return {std::string(spelling.substr(type ? 2 : 0)), type};
}

}  // namespace scree
