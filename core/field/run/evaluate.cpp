#include "core/field/run/evaluate.hpp"

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/field/build/inputs.hpp"
#include "core/field/build/math.hpp"
#include "core/field/run/evaluation.hpp"

namespace scree::field {
namespace {

/// A field, and where its values end up.
struct Target {
  AnyField value;
  /// The array that it replaces, which it may overwrite.
  Array* old = nullptr;
  /// Absent if the values went into `old`.
  std::optional<Array> result;
};

void compute(const Component& component, Domain domain, std::span<Target> targets) {
  const size_t size = component[domain].size();
  if (size == 0) {
    for (Target& target : targets) target.result = Array(target.value.type, 0);
    return;
  }
  std::vector<Plane> planes;
  planes.reserve(4 * targets.size());
  for (const Target& target : targets) {
    planes.insert(planes.end(), target.value.planes.begin(),
                  target.value.planes.begin() + plane_count(target.value.type));
  }
  Interner strings;
  Evaluation evaluation(component, domain, strings);
  const std::vector<Id> values = evaluation.bind(planes);
  const auto for_each_target = [&](const auto& visit) {
    size_t first = 0;
    for (Target& target : targets) {
      const size_t count = plane_count(target.value.type);
      visit(target, std::span(values).subspan(first, count));
      first += count;
    }
  };

  // Sharing comes first: an array that another target shares must not be overwritten.
  for_each_target([&](Target& target, std::span<const Id> own) {
    if (const Array* same = evaluation.array_of(own, target.value.type)) target.result = *same;
  });

  std::vector<Id> wanted;
  std::vector<Word*> places;
  std::vector<Array*> texts;
  wanted.reserve(values.size());
  places.reserve(values.size());
  for_each_target([&](Target& target, std::span<const Id> own) {
    if (target.result) return;
    const Type type = target.value.type;
    const bool replaces = target.old != nullptr && target.old->type() == type;
    const bool shared = replaces && target.old->users() > 1;
    if (shared) Execution::current().counters.bytes_copied += size * own.size() * sizeof(Word);
    Array& array = replaces && !shared && is_plain(type) ? *target.old : target.result.emplace(type, size);
    if (type == Type::String) texts.push_back(&array);
    Word* place = array.edit_plane();
    for (const Id value : own) {
      if (evaluation.plane_of(value) != place) {
        wanted.push_back(value);
        places.push_back(place);
      }
      place += array.stride();
    }
  });
  evaluation.run(std::move(wanted), places);
  for (Array* array : texts) strings.give_table(*array);
}

/// What the attribute becomes on every element.
AnyField merged(const Assignment& assignment, const Array* old, Domain domain, const BoolField& selection) {
  const std::string& name = assignment.attribute;
  const Builtin* builtin = find_builtin(name);
  if (builtin != nullptr && !widens_to(assignment.value.type, builtin->type)) {
    fail("'{}' has type {}, and cannot hold a value of type {}", name, name_of(builtin->type),
         name_of(assignment.value.type));
  }
  AnyField value = builtin != nullptr ? widen(assignment.value, builtin->type) : assignment.value;
  if (selection.constant() == true) return value;

  AnyField rest(value.type, zero_of(value.type));
  if (old != nullptr) {
    rest = attribute(name, old->type());
  } else if (builtin != nullptr && (builtin->domain == domain || builtin->domain == Domain::Point)) {
    rest = attribute(name, builtin->type);
  }
  if (widens_to(rest.type, value.type)) return select(selection, value, widen(rest, value.type));
  if (widens_to(value.type, rest.type)) return select(selection, widen(value, rest.type), rest);
  throw Error(fmt::format("the attribute '{}' has type {}, so some of its elements cannot become {}", name,
                          name_of(rest.type), name_of(value.type)),
              "use another name, or remove it first with remove_attributes");
}

}  // namespace

std::vector<Array> evaluate(const Component& component, Domain domain, std::span<const AnyField> fields) {
  std::vector<Target> targets;
  targets.reserve(fields.size());
  for (const AnyField& field : fields) targets.push_back({field});
  compute(component, domain, targets);
  std::vector<Array> results;
  results.reserve(fields.size());
  for (Target& target : targets) results.push_back(std::move(*target.result));
  return results;
}

Array evaluate(const Component& component, Domain domain, const AnyField& field) {
  Target target{field};
  compute(component, domain, {&target, 1});
  return std::move(*target.result);
}

void assign(Component& component, Domain domain, std::span<const Assignment> assignments,
            const Field<bool>& selection) {
  Attributes& attributes = component[domain];
  std::vector<Target> targets;
  targets.reserve(assignments.size());
  for (const Assignment& assignment : assignments) {
    Array* old = attributes.find(assignment.attribute);
    // Of two values for one attribute the later wins, so only it may be written in place.
    for (Target& earlier : targets) {
      if (earlier.old == old) earlier.old = nullptr;
    }
    targets.push_back({merged(assignment, old, domain, selection), old});
  }
  compute(component, domain, targets);
  for (size_t i = 0; i < targets.size(); ++i) {
    const auto is_same = [&](const Assignment& later) { return later.attribute == assignments[i].attribute; };
    if (targets[i].result && std::none_of(assignments.begin() + i + 1, assignments.end(), is_same)) {
      attributes.set(assignments[i].attribute, std::move(*targets[i].result));
    }
  }
}

}  // namespace scree::field
