// All that can be said of a graph's text without running it, however broken it is.
#pragma once

#include "runtime/compile/program.hpp"

namespace scree {

struct Analysis {
  /// A name that the author gave: to a node, a function, an input, a zone's item or an output.
  struct Definition {
    struct Result {
      /// Empty for a lone value.
      std::string name;
      /// Absent where an error hides it.
      std::optional<StaticType> type;
    };
    ir::EntryId entry;
    /// Of the name.
    Place place;
    std::vector<Result> results;
  };
  /// A `$name` in the text.
  struct Reference {
    Place place;
    /// Into `definitions`.
    size_t definition;
  };

  /// The definition whose name, or a reference to which, covers this byte of the graph's own text.
  const Definition* definition_at(uint32_t offset) const;

  /// Never null. It has no code. Where there are errors, its graph holds what could be made out.
  std::shared_ptr<const Program> program;
  /// In the order of their places. Beside the compiler's, they hold faults that a run is sure to meet.
  std::vector<Diagnostic> diagnostics;
  /// Those in a group come once for each use of the group.
  std::vector<Definition> definitions;
  std::vector<Reference> references;
};

/// `path` names the text, and is what its own paths are relative to. No fault of the text makes it throw.
/// With `mends`, a text that one line keeps from being YAML gives the names of its other lines.
Analysis analyze(std::string_view text, const std::string& path, std::shared_ptr<const Registry> registry,
                 CompileOptions options = {}, bool mends = true);

}  // namespace scree
