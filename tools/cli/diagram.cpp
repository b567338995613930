// scree diagram
#include "core/base/files.hpp"
#include "runtime/analyze/sketch.hpp"
#include "tools/cli/programs.hpp"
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
      : graph_(program.graph), sketch_(program, false), children_(graph_.entries.size() + 1) {
    for (const auto& [id, frame] : sketch_.boxes) children_[frame + 1].push_back(id);
  }

  std::string dot() {
    text_ =
        "digraph scree {\n  rankdir=LR; newrank=true; nodesep=0.25; ranksep=0.35; fontname=\"Helvetica\";\n"
        "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef1f5\", color=\"#8893a2\", "
        "fontname=\"Helvetica\", fontsize=11];\n"
        "  edge [color=\"#8893a2\", fontcolor=\"#4c5666\", fontname=\"Helvetica\", fontsize=9, "
        "arrowsize=0.7];\n";
    draw_children(none);
    for (const Sketch::Wire& wire : sketch_.wires) draw(wire);
    return text_ + "}\n";
  }

 private:
  using Kind = ir::Entry::Kind;

  void draw_children(EntryId zone) {
    for (const EntryId id : children_[zone + 1]) {
      const ir::Entry& entry = graph_.entries[id];
      const std::string name = escaped(entry.name), type = escaped(entry.type);
      if (entry.is_zone()) {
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

  void draw(const Sketch::Wire& wire) {
    const std::string label = wire.output.empty() || wire.socket.empty() ? wire.output + wire.socket
                                                                         : wire.output + " → " + wire.socket;
    text_ += fmt::format("  n{} -> n{} [label=\"{}\"{}];\n", wire.from, wire.to,
                         escaped(label == "geometry" ? "" : label),
                         wire.carries_world ? ", color=\"#e0552b\", penwidth=2.5, class=\"world\"" : "");
  }

  const ir::Graph& graph_;
  Sketch sketch_;
  /// By zone's entry plus one, so that the top level is first.
  std::vector<std::vector<EntryId>> children_;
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
