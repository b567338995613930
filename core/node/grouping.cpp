#include "core/node/grouping.hpp"

#include <algorithm>

#include "core/field/build/inputs.hpp"
#include "core/field/build/lookup.hpp"
#include "core/field/build/math.hpp"
#include "core/field/run/evaluate.hpp"

namespace scree {

std::vector<Array> evaluate_selected(const Component& component, Domain domain, std::vector<AnyField> fields,
                                     const Field<bool>& selection) {
  for (AnyField& value : fields)
    value = field::select(selection, value, AnyField(value.type, zero_of(value.type)));
  fields.push_back(selection);
  return field::evaluate(component, domain, fields);
}

void check_group_key(Check& check, const Input<AnyField>& by) {
  for (const StaticType type : check.types(by)) {
    if (widens_to(type.type, Type::Int) || type.type == Type::String) continue;
    check.error(&by, fmt::format("'by' takes an int or a string, not a {}", name_of(type.type)),
                type.type == Type::Float ? "round it with int(...), or divide with //" : "");
  }
}

Groups group_by(const Component& component, Domain domain, const std::optional<AnyField>& by,
                const Field<bool>& selection) {
  if (component[domain].size() == 0) return {};
  const std::vector<Array> arrays =
      evaluate_selected(component, domain, by ? std::vector{*by} : std::vector<AnyField>(), selection);
  return group_elements(by ? arrays.data() : nullptr, arrays.back());
}

AnyField spread(const Groups& groups, Array by_group) {
  const Type type = by_group.type();
  const Scratch<int32_t> rows(groups.group_of.size());
  std::ranges::transform(groups.group_of.ints(), rows.begin(), [](int32_t group) { return group + 1; });
  const Array with_zero[] = {Array::filled(type, 1, zero_of(type)), std::move(by_group)};
  return field::element_at(gather(concatenate(with_zero), rows), field::index());
}

}  // namespace scree
