// What the author wrote for a part of a graph. It is taken from the text and not from the operations, so
// it stays the same when a later release compiles differently, or gives a node another socket.
#pragma once

#include <map>
#include <span>

#include "runtime/bake/bytes.hpp"
#include "runtime/compile/program.hpp"

namespace scree::bake {

struct Recipe {
  /// By "fps", "start", or a node's label, a space and a socket: what is written there, or if that is long
  /// its digest.
  std::map<std::string, std::string> facts;
  /// The program's inputs that it reads, by index.
  std::vector<size_t> inputs;
  /// The absolute paths that are written in it.
  std::vector<std::string> absolute_paths;

  std::string encode() const;
  static Recipe decode(std::string_view bytes);
};

/// Of these entries and all that they mention.
Recipe recipe_of(const Program& program, std::span<const ir::EntryId> roots);
/// Of all the inputs and outputs.
Recipe recipe_of(const Program& program);

/// What is different now, as clauses: "'count' of the node 'crates' changed from 200 to 300".
std::vector<std::string> differences(const Recipe& then, const Recipe& now);
/// "changed from 1 to 2". Values that are empty or digests go unsaid.
std::string change_between(const std::string& then, const std::string& now);

/// The entry's label without the names inside library groups, which are a release's own affair.
std::string lasting_label(const ir::Graph& graph, ir::EntryId entry);
/// The path as seen from the graph's folder, which it keeps when the project moves.
std::string path_from_graph(const Program& program, const std::string& path);

}  // namespace scree::bake
