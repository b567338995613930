#include "tools/cli/columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/geometry/builtin.hpp"
#include "core/geometry/material.hpp"

namespace scree::cli {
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

size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(),
                       [](char c) { return (static_cast<uint8_t>(c) & 0xC0U) != 0x80; });
}

}  // namespace

std::vector<Attributes::Entry> listed_attributes(const Component& component, Domain domain) {
  const Attributes& stored = component[domain];
  std::vector<Attributes::Entry> listed;
  for (const Builtin* known : all_builtins()) {
    const bool always =
        known->domain == domain && (component.kind == ComponentKind::Physics || known == &builtin::position);
    if (always || stored.find(known->name) != nullptr)
      listed.push_back({std::string(known->name), read(stored, *known)});
  }
  for (const Attributes::Entry& entry : stored) {
    if (!is_private(entry.name) && find_builtin(entry.name) == nullptr) listed.push_back(entry);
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

std::string number_text(Type type, Word word) {
  if (type == Type::Bool) return word != 0 ? "true" : "false";
  return type == Type::Int ? std::to_string(static_cast<int32_t>(word))
                           : fmt::format("{}", std::bit_cast<float>(word));
}

std::string in_columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      text += alignment[std::min(i, alignment.size() - 1)] == 'r' ? padding + row[i] : row[i] + padding;
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace scree::cli
