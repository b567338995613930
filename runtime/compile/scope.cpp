#include "runtime/compile/scope.hpp"

#include <algorithm>
#include <unordered_set>

#include "runtime/compile/order.hpp"
#include "runtime/document/expression.hpp"

namespace scree {
namespace {

void for_each_link(const Yaml::Entry& entry, FunctionRef<void(std::string_view)> visit);

/// Visits whatever looks like a link to this scope. Some may be literal text, which does no harm:
/// lowering finds the true cycles.
void for_each_link(const Yaml& yaml, FunctionRef<void(std::string_view)> visit) {
  const std::string_view text = yaml.text;
  for (size_t at = text.find('$'); at != std::string_view::npos; at = text.find('$', at + 1)) {
    visit(text.substr(at + 1, name_length(text.substr(at + 1))));
  }
  for (const Yaml* item : yaml.items) for_each_link(*item, visit);

  const Yaml* type = yaml.find("type");
  const ZoneKind* zone = type != nullptr ? find_zone_kind(type->text) : nullptr;
  std::unordered_set<std::string_view> own_names;
  if (zone != nullptr) {
    own_names.insert(zone->own_name);
    for (const Yaml* section : {yaml.find(zone->names_key), yaml.find("nodes")}) {
      if (section == nullptr) continue;
      for (const Yaml::Entry& entry : section->entries) own_names.insert(declared_name(entry));
    }
  }
  for (const Yaml::Entry& entry : yaml.entries) {
    if (zone != nullptr && zone->is_in_body(entry.name())) {
      for_each_link(*entry.value, [&](std::string_view name) {
        if (!own_names.contains(name)) visit(name);
      });
    } else if (entry.name() != "description") {
      for_each_link(entry, visit);
    }
  }
}

void for_each_link(const Yaml::Entry& entry, FunctionRef<void(std::string_view)> visit) {
  const std::optional<Signature> function = parse_signature(entry.name());
  if (!function) return for_each_link(*entry.value, visit);
  for_each_link(*entry.value, [&](std::string_view name) {
    if (std::ranges::count(function->parameters, name) == 0) visit(name);
  });
}

}  // namespace

std::string_view declared_name(const Yaml::Entry& entry) {
  const std::optional<Signature> function = parse_signature(entry.name());
  return function ? function->name : entry.name();
}

void Outputs::choose_main(size_t count) {
  for (size_t i = 0; i < count; ++i) {
    if (count == 1 || named[i].first == "geometry") main = static_cast<int>(i);
  }
}

const ir::ValueId* Outputs::find(std::string_view name) const {
  for (const auto& [output, value] : named) {
    if (output == name) return &value;
  }
  return nullptr;
}

std::vector<std::string> Outputs::names() const {
  std::vector<std::string> result;
  for (const auto& output : named) {
    if (!output.first.empty()) result.push_back(output.first);
  }
  return result;
}

Scope::Name* Scope::find(std::string_view name) {
  const auto found = index.find(name);
  return found != index.end() ? &names[found->second] : nullptr;
}

std::vector<uint32_t> Scope::order() const {
  std::vector<std::pair<uint32_t, uint32_t>> dependencies;
  for (uint32_t i = 0; i < names.size(); ++i) {
    if (names[i].progress == Name::Progress::Done) continue;
    for_each_link(names[i].written, [&](std::string_view name) {
      if (const auto found = index.find(name); found != index.end())
        dependencies.emplace_back(i, found->second);
    });
  }
  return dependency_order(names.size(), dependencies);
}

std::vector<std::string> Scope::visible_names() const {
  std::vector<std::string> result;
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    const size_t first = result.size();
    result.resize(first + scope->names.size());
    for (const auto& [name, at] : scope->index) result[first + at] = name;
  }
  return result;
}

}  // namespace scree
