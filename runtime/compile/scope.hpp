// The names of a graph or of a zone's body.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/compile/ir.hpp"
#include "runtime/document/yaml.hpp"

namespace scree {

/// What a node gives. With no outputs, its error has been reported.
struct Outputs {
  Outputs() = default;
  /// A lone value, which has no name.
  explicit Outputs(ir::ValueId value) : named{{"", value}}, main(0) {}

  /// For a zone or a group: the only one of the first `count`, or else the one named geometry.
  void choose_main(size_t count);
  const ir::ValueId* find(std::string_view name) const;
  std::vector<std::string> names() const;

  std::vector<std::pair<std::string, ir::ValueId>> named;
  int main = -1;
};

/// The key, without a function's parameters.
std::string_view declared_name(const Yaml::Entry& entry);

struct Scope {
  struct Name {
    enum class Kind : uint8_t { Node, Function, Input, State, Value, Element, Parameter };
    enum class Progress : uint8_t { Waiting, Lowering, Done };

    Yaml::Entry written;
    Kind kind;
    Progress progress = Progress::Waiting;
    ir::EntryId entry = ir::none;
    Outputs outputs;
  };

  Name* find(std::string_view name);
  /// The names in an order in which each follows those that it links to, where there is one.
  std::vector<uint32_t> order() const;
  /// Its own and those of the scopes around it.
  std::vector<std::string> visible_names() const;

  /// Null for a graph's own scope: a group sees nothing of its caller's.
  Scope* outer = nullptr;
  ir::EntryId entry = ir::none;
  /// The zone whose body it is, or is in.
  ir::ZoneId zone = ir::none;
  std::vector<Name> names;
  std::unordered_map<std::string_view, uint32_t> index;
};

}  // namespace scree
