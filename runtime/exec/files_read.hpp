// The files that operations have read, so that results which came from a file's older contents are not used.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "runtime/bake/bytes.hpp"
#include "runtime/compile/ir.hpp"

namespace scree {

class FilesRead {
 public:
  /// From any thread. A file that is only looked for has the zero digest.
  void note(ir::OpId op, const std::string& path, const bake::Digest& contents);
  /// Files the notes under their operations' names, before those are numbered anew. Returns false if a file
  /// changed while results were made from it, so that none of them can be trusted.
  bool close(FunctionRef<bake::Digest(ir::OpId)> name_of);

  /// Reads the operation's files again. Gives a digest of those that differ from when it first read them, if
  /// any do. So a file that is changed back brings back its results.
  std::optional<bake::Digest> changes(const bake::Digest& name);
  /// Whether that has found any different since `close`.
  bool found_changes() const { return found_changes_; }

 private:
  struct Contents {
    bake::Digest first, now;
  };

  std::mutex mutex_;
  std::map<std::pair<ir::OpId, std::string>, bake::Digest> notes_;
  bool is_torn_ = false, found_changes_ = false;
  std::map<bake::Digest, std::map<std::string, Contents>> by_name_;
  /// As they were found since `close`.
  std::map<std::string, bake::Digest> current_;
};

}  // namespace scree
