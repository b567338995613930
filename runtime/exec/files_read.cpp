#include "runtime/exec/files_read.hpp"

#include "core/base/execution.hpp"
#include "core/base/files.hpp"

namespace scree {

using bake::Digest;

void FilesRead::note(ir::OpId op, const std::string& path, const Digest& contents) {
  const std::lock_guard lock(mutex_);
  Digest& known = notes_[{op, path}];
  if (contents == Digest{}) return;
  is_torn_ = is_torn_ || (known != Digest{} && known != contents);
  known = contents;
}

bool FilesRead::close(FunctionRef<Digest(ir::OpId)> name_of) {
  bool is_whole = !std::exchange(is_torn_, false);
  for (const auto& [reading, contents] : std::exchange(notes_, {})) {
    const Contents& known = by_name_[name_of(reading.first)]
                                .try_emplace(reading.second, Contents{contents, contents})
                                .first->second;
    is_whole = is_whole && known.now == contents;
  }
  if (!is_whole) by_name_.clear();
  current_.clear();
  found_changes_ = !is_whole;
  return is_whole;
}

std::optional<Digest> FilesRead::changes(const Digest& name) {
  const auto files = by_name_.find(name);
  if (files == by_name_.end()) return std::nullopt;
  bake::ByteWriter changed;
  for (auto& [path, contents] : files->second) {
    if (!current_.contains(path)) {
      try {
        current_[path] = bake::digest_of(read_file(path).view());
      } catch (const Error&) {
        // A host's resolver may fail too. That is for the node to report, if it still reads the file.
        Execution::current().check();
        current_[path] = {};
      }
    }
    found_changes_ = std::exchange(contents.now, current_[path]) != current_[path] || found_changes_;
    if (contents.now == contents.first) continue;
    changed.text(path);
    changed.put(contents.now);
  }
  return changed.bytes.empty() ? std::nullopt : std::optional(bake::digest_of(changed.bytes));
}

}  // namespace scree
