// scree diagram
#include <map>
#include <set>

#include "core/base/files.hpp"
#include "tools/cli/graphviz.hpp"
#include "tools/cli/session.hpp"

namespace scree::cli {
namespace {

using ir::EntryId;
using ir::none;

/// Graphviz reads backslashes and HTML entities in a label.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += c == '&' ? "&amp;" : std::string(1, static_cast<uint8_t>(c) < 0x20 ? ' ' : c);
  }
  return result;
}

/// Draws the graph's own file: a group is one box, and a zone is a frame around its body.
class Drawing {
 public:
  explicit Drawing(const Program& program)
      : graph_(program.graph), shown_as_(graph_.entries.size()), children_(graph_.entries.size() + 1) {
    const Source* own_file = &program.documents[0]->source;
    // A zone whose state widened was lowered more than once, and only the last entries count.
    std::map<std::tuple<EntryId, uint32_t, std::string>, EntryId> last;
    const auto key = [](const ir::Entry& entry) {
      return std::tuple(entry.parent, entry.place.offset, entry.name);
    };
    for (EntryId id = 0; id < graph_.entries.size(); ++id) last[key(graph_.entries[id])] = id;
    for (EntryId id = 0; id < graph_.entries.size(); ++id) {
      const ir::Entry& entry = graph_.entries[id];
      const bool own = entry.place.source == own_file && !entry.name.empty() && last[key(entry)] == id &&
                       (entry.parent == none || shown_as_[entry.parent] == entry.parent);
      shown_as_[id] = own || entry.parent == none ? id : shown_as_[entry.parent];
      if (own) children_[frame_of(id) + 1].push_back(id);
    }
    for (const ir::Op& op : graph_.ops) {
      for (const ir::Operand& operand : op.operands) {
        if (operand.on_world_path) world_readers_.emplace(operand.value, shown_as_[op.entry]);
      }
    }
  }

  std::string dot() {
    text_ =
        "digraph scree {\n  rankdir=LR; newrank=true; nodesep=0.25; ranksep=0.35; fontname=\"Helvetica\";\n"
        "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef1f5\", color=\"#8893a2\", "
        "fontname=\"Helvetica\", fontsize=11];\n"
        "  edge [color=\"#8893a2\", fontcolor=\"#4c5666\", fontname=\"Helvetica\", fontsize=9, "
        "arrowsize=0.7];\n";
    draw_children(none);
    std::set<std::string> drawn;
    for (const ir::Link& link : graph_.links) {
      if (std::string line = edge(link); drawn.insert(line).second) text_ += line;
    }
    return text_ + "}\n";
  }

 private:
  using Kind = ir::Entry::Kind;

  bool is_zone(EntryId id) const { return graph_.entries[id].is_zone(); }

  EntryId child(EntryId zone, Kind kind, std::string_view name) const {
    for (const EntryId id : children_[zone + 1]) {
      if (graph_.entries[id].kind == kind && graph_.entries[id].name == name) return id;
    }
    return none;
  }

  /// The zone whose frame an entry is drawn in. What gives a zone its initial state is outside it.
  EntryId frame_of(EntryId id) const {
    EntryId parent = graph_.entries[id].parent;
    for (; parent != none && (!is_zone(parent) || graph_.entries[id].is_in_place);
         parent = graph_.entries[id].parent)
      id = parent;
    return parent;
  }

  void draw_children(EntryId zone) {
    for (const EntryId id : children_[zone + 1]) {
      const ir::Entry& entry = graph_.entries[id];
      const std::string name = escaped(entry.name), type = escaped(entry.type);
      if (is_zone(id)) {
        text_ += fmt::format(
            "  subgraph cluster_{} {{\n  label=\"{} ({})\"; style=\"rounded,filled\"; color=\"#b9a9d6\"; "
            "fillcolor=\"{}\";\n",
            id, name, type, entry.type == "simulation" ? "#f6f2fc" : "#fdf6ec");
        draw_children(id);
        text_ += "  }\n";
        continue;
      }
      const char* style = entry.kind == Kind::Input                               ? ", fillcolor=\"#dff0e0\""
                          : entry.kind == Kind::Output                            ? ", fillcolor=\"#dcebfa\""
                          : entry.kind == Kind::State || entry.kind == Kind::Next ? ", fillcolor=\"#e4daf5\""
                          : entry.is_group                                        ? ", peripheries=2"
                                                                                  : "";
      text_ += fmt::format("  n{} [label=\"{}\"{}];\n", id,
                           entry.is_in_place || name == type ? type : name + "\\n" + type, style);
    }
  }

  std::string edge(const ir::Link& link) const {
    EntryId from = link.from, to = link.to;
    if (shown_as_[from] != from || shown_as_[to] != to) return {};
    const EntryId reader = graph_.entries[to].kind == Kind::Next ? graph_.entries[to].parent : to;
    const bool carries_world = world_readers_.contains({link.value, reader});
    std::string label = link.output.empty() || link.socket.empty() ? link.output + link.socket
                                                                   : link.output + " → " + link.socket;
    if (is_zone(from)) from = child(from, Kind::Next, "next");
    if (is_zone(to)) {
      const EntryId item = child(to, Kind::State, link.socket);
      if (item != none) label = link.output;
      const std::string& own_name =
          find_zone_kind(graph_.constant(graph_.entries[to].resolved_type)->text())->own_name;
      to = item != none       ? item
           : own_name.empty() ? child(to, Kind::Next, "next")
                              : child(to, Kind::State, own_name);
    }
    return fmt::format("  n{} -> n{} [label=\"{}\"{}];\n", from, to,
                       escaped(label == "geometry" ? "" : label),
                       carries_world ? ", color=\"#e0552b\", penwidth=2.5, class=\"world\"" : "");
  }

  const ir::Graph& graph_;
  std::vector<EntryId> shown_as_;
  /// By zone's entry plus one, so that the top level is first.
  std::vector<std::vector<EntryId>> children_;
  std::set<std::pair<ir::ValueId, EntryId>> world_readers_;
  std::string text_;
};

}  // namespace

void diagram(const Arguments& arguments) {
  const std::string dot = Drawing(*load(arguments, {.keep_links = true})).dot();
  if (arguments.destinations.empty()) return print(dot);
  for (const std::string& path : arguments.destinations) {
    const std::string format = extension_of(path);
    const bool is_source = format == "dot" || format == "gv";
    if (!is_source && format != "svg" && format != "png" && format != "pdf") {
      throw Error(fmt::format("cannot write a diagram as '{}'", path),
                  "end the name in .svg, .png, .pdf or .dot");
    }
    Execution execution;
    const Interruptible interruptible(execution);
    as_part_of_run(execution, [&] {
      OutputFile file(path);
      file.write(is_source ? dot : run_graphviz(dot, format));
      file.commit();
    });
  }
}

}  // namespace scree::cli
