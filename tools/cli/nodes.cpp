// scree nodes and scree schema
#include <algorithm>

#include "runtime/analyze/catalog.hpp"
#include "runtime/document/expression.hpp"
#include "tools/cli/columns.hpp"
#include "tools/cli/session.hpp"

namespace scree::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// Lays the same pages out for a terminal or as Markdown.
class Reference {
 public:
  explicit Reference(bool markdown) : markdown_(markdown) {}

  void overview(const std::vector<NodeType>& types) const {
    for (auto first = types.begin(); first != types.end();) {
      const auto end = std::find_if(first, types.end(),
                                    [&](const NodeType& type) { return type.category != first->category; });
      Rows rows;
      std::string links;
      for (auto type = first; type != end; ++type) {
        rows.push_back({"  " + type->name, type->summary});
        links += fmt::format("[{0}](#{0}), ", type->name);
      }
      print(markdown_ ? fmt::format("- **{}:** {}\n", first->category, links.substr(0, links.size() - 2))
                      : first->category + "\n" + in_columns(rows, "l") + "\n");
      first = end;
    }
  }

  void node(const NodeType& type) const {
    print(fmt::format(markdown_ ? fmt::runtime("\n### {}\n\n{}\n") : fmt::runtime("{}: {}\n"), type.name,
                      type.summary));
    if (!type.details.empty()) print("\n" + type.details + (type.details.ends_with('\n') ? "" : "\n"));
    Rows rows{{"Socket", "Type", "Default", "Meaning"}};
    for (const Socket& socket : type.inputs) {
      const Default::Kind kind = socket.fallback.kind;
      std::vector<std::string> choices;
      for (const std::string& choice : socket.choices) choices.push_back(code(choice));
      rows.push_back(
          {code(socket.name), type_text(socket),
           kind == Default::Kind::Required   ? "required"
           : kind == Default::Kind::Optional ? ""
                                             : code(socket.fallback.text),
           socket.description + (choices.empty() ? "" : " One of " + listed(choices, "or") + ".")});
    }
    for (const Socket& socket : type.outputs)
      rows.push_back({"→ " + code(socket.name), type_text(socket), "", socket.description});
    table(rows);
  }

  void functions(const Registry& registry) const {
    Rows rows{{"Function", "Meaning"}};
    for (const auto& [name, overloads] : registry.functions()) {
      if (description_of(overloads).empty() || name_length(name) == 0) continue;
      std::vector<std::string> forms;
      for (const Function& overload : overloads) {
        std::string form;
        for (const Function::Parameter& parameter : overload.parameters)
          form += (form.empty() ? "" : ", ") + parameter.name;
        form = code(form.empty() && name.starts_with("other.") ? name : name + "(" + form + ")");
        if (std::count(forms.begin(), forms.end(), form) == 0) forms.push_back(form);
      }
      rows.push_back({markdown_ ? listed(forms, "or") : forms.back(), description_of(overloads)});
    }
    table(rows);
  }

  void attributes() const {
    Rows rows{{"Attribute", "Type", "On", "Default", "Meaning"}};
    for (const Builtin* known : all_builtins()) {
      const bool on_points = known->domain == Domain::Point;
      rows.push_back({code(std::string(known->name)), std::string(name_of(known->type)),
                      known->is(Builtin::Physics) ? (on_points ? "bodies" : "constraints")
                                                  : (on_points ? "points" : "edges"),
                      code(default_text(*known)),
                      std::string(known->description) + (known->is(Builtin::ReadOnly) ? " Read-only." : "")});
    }
    table(rows);
  }

 private:
  std::string code(const std::string& text) const {
    return markdown_ && !text.empty() ? "`" + text + "`" : text;
  }

  void table(const Rows& rows) const {
    print("\n");
    if (!markdown_) return print(in_columns(rows, "l"));
    for (const auto& row : rows) {
      std::string line = "|", rule = "|";
      for (const std::string& cell : row) {
        line += ' ';
        for (const char c : cell) line += c == '|' ? "\\|" : c == '\n' ? " " : std::string(1, c);
        line += " |";
        rule += "---|";
      }
      print(line + "\n" + (&row == rows.data() ? rule + "\n" : ""));
    }
  }

  bool markdown_;
};

void print_manual_page(const Registry& registry, const std::vector<NodeType>& types) {
  const Reference reference(true);
  print(
      "# Node reference\n\nMade from the nodes' declarations by `scree nodes --markdown > docs/nodes.md`. "
      "Outputs are marked →.\n"
      "The first is the main one. A socket of a field type also takes a single value.\n\n");
  reference.overview(types);
  print("- [Functions](#functions) and [built-in attributes](#built-in-attributes)\n");
  for (const NodeType& type : types) {
    if (&type == types.data() || (&type - 1)->category != type.category)
      print("\n## " + type.category + "\n");
    reference.node(type);
  }
  print("\n## Functions\n");
  reference.functions(registry);
  print("\n## Built-in attributes\n");
  reference.attributes();
}

}  // namespace

void nodes(const Arguments& arguments) {
  const std::shared_ptr<const Registry> registry = registry_for(arguments);
  std::vector<NodeType> types = node_types(registry);
  const std::string& subject = arguments.subject;
  const Reference reference(arguments.markdown);
  const bool is_list = subject.empty() || subject == "functions" || subject == "attributes";
  if (is_list && arguments.json) return print(catalog_json(*registry, types));
  if (subject == "functions") return reference.functions(*registry);
  if (subject == "attributes") return reference.attributes();
  if (subject.empty() && arguments.markdown) return print_manual_page(*registry, types);
  if (subject.empty()) {
    reference.overview(types);
    return print(
        "`scree nodes TYPE` shows a node's sockets. See also `scree nodes functions` and `scree nodes "
        "attributes`.\n");
  }

  if (!is_name(subject)) types.push_back(group_type(subject, registry));
  std::vector<std::string> names;
  for (const NodeType& type : types) {
    if (type.name == subject) return arguments.json ? print(node_json(type)) : reference.node(type);
    names.push_back(type.name);
  }
  const auto function = registry->functions().find(subject);
  if (function == registry->functions().end() || arguments.json) {
    throw Error(fmt::format("unknown node type '{}'", subject), suggest(subject, names));
  }
  print(fmt::format("{}: {}\n\n", subject, description_of(function->second)));
  for (const Function& overload : function->second) print(signature_of(overload) + "\n");
}

void schema(const Arguments& arguments) { print(schema_json(node_types(registry_for(arguments)))); }

}  // namespace scree::cli
