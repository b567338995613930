// What an instance tells of its warnings: all so far, and those of the frame that it is at.
#pragma once

#include <set>

#include "runtime/compile/program.hpp"
#include "runtime/exec/notes.hpp"

namespace scree {

/// Each node's warnings on one topic, once.
class WarningList {
 public:
  /// `op` may be none.
  void add(const Program& program, ir::OpId op, int frame, const Note::Text& text);
  /// By frame, and within one in the order of the program, which does not depend on the threads or the cache.
  void add(const Program& program, const Notes& notes);
  const std::vector<Diagnostic>& all() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
  std::set<std::pair<ir::EntryId, std::string>> known_;
};

/// With the place, the node and the frame. `op` may be none.
Diagnostic describe(const Program& program, ir::OpId op, int frame, std::string message, std::string hint);

}  // namespace scree
