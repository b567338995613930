#include "runtime/document/overrides.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace scree {
namespace {

/// The entry's value as a copy that may be changed, since an alias may share the original.
Yaml& own_value(Document& graph, Yaml& map, std::string_view key) {
  const auto entry = std::ranges::find(map.entries, key, &Yaml::Entry::name);
  Yaml& copy = graph.nodes.emplace_back(*entry->value);
  entry->value = &copy;
  return copy;
}

const Yaml* in_body(const Yaml& map, std::string_view name) {
  const Yaml* body = map.find("nodes");
  return body != nullptr ? body->find(name) : nullptr;
}

std::vector<std::string> names_in(const Yaml& map, bool with_sockets) {
  std::vector<std::string> names;
  for (const Yaml* each : {with_sockets ? &map : nullptr, map.find("nodes")}) {
    for (size_t i = 0; each != nullptr && i < each->entries.size(); ++i)
      names.push_back(each->entries[i].name());
  }
  return names;
}

/// What does not open as YAML's brackets or quotes is taken whole, with any `#`, `:` or `,` in it.
std::string as_yaml(const std::string& value) {
  if (value.empty() || std::string_view("[{'\"").find(value[0]) != std::string_view::npos) return value;
  // `1,2,3` spares a shell's user the quotes that `[1, 2, 3]` needs.
  if (value.find(',') != std::string::npos &&
      value.find_first_not_of("0123456789.,+-eE ") == std::string::npos)
    return '[' + value + ']';
  std::string quoted = "'";
  for (const char c : value) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + '\'';
}

}  // namespace

std::unique_ptr<Document> override_socket(Document& graph, const std::string& path, const std::string& value,
                                          Report& report) {
  // A file of no folder, so that a path in the value starts at the working directory.
  std::unique_ptr<Document> given = parse_yaml("--set", path + ": " + as_yaml(value), report);
  if (given->root == nullptr || graph.root == nullptr || !graph.root->is_map()) return given;
  if (given->root->entries.size() != 1) fail("--set takes NAME=VALUE, not '{}={}'", path, value);
  const Yaml::Entry setting = given->root->entries[0];

  Yaml* map = &graph.nodes.emplace_back(*graph.root);
  graph.root = map;
  for (size_t begin = 0;;) {
    const size_t end = std::min(path.find('.', begin), path.size());
    const std::string name = path.substr(begin, end - begin);
    const Place place{&given->source, static_cast<uint32_t>(begin), static_cast<uint32_t>(name.size())};
    const bool is_socket = begin > 0 && map->find(name) != nullptr, is_node = in_body(*map, name) != nullptr;
    if (!map->is_map()) {
      report.error(place,
                   fmt::format("'{}' is not a node, so it has no '{}'", path.substr(0, begin - 1), name));
      return given;
    }
    if (!is_socket && !is_node && end < path.size()) {
      const std::string near = suggest(name, names_in(*map, begin > 0));
      report.error(
          place, fmt::format("{} has no node '{}'", graph.source.path, path.substr(0, end)),
          near.empty() && begin > 0 ? "the nodes inside a group cannot be set, only its sockets" : near);
      return given;
    }
    if (!is_socket && is_node) map = &own_value(graph, *map, "nodes");
    if (end == path.size()) {
      const auto known = std::ranges::find(map->entries, name, &Yaml::Entry::name);
      const Yaml& key =
          given->nodes.emplace_back(Yaml{.kind = Yaml::Kind::Scalar, .place = place, .text = name});
      (known != map->entries.end() ? *known : map->entries.emplace_back(Yaml::Entry{&key})).value =
          setting.value;
      return given;
    }
    map = &own_value(graph, *map, name);
    begin = end + 1;
  }
}

}  // namespace scree
