// What each result is kept under: a digest of the operations that feed it, of the files that those read, of
// the inputs among them, and of the frame if it changes with that.
//
// A bake's recipe answers the same question from the text, since it must outlast a release. This one comes
// from the operations, so that every node has a key, also inside a group, and all are found in one pass.
#pragma once

#include "runtime/compile/code.hpp"
#include "runtime/exec/cache.hpp"
#include "runtime/exec/files_read.hpp"
#include "runtime/exec/timelines.hpp"

namespace scree {

/// How many of the operation's items are probes. They come last.
size_t probe_count(const ir::Graph& graph, const ir::Op& op);

class Keys {
 public:
  /// Reads again the files that the program's operations are known to have read.
  Keys(const Program& program, FilesRead& files);

  /// Tells the operation from all others in this program, and finds its like in another.
  const Digest& name(ir::OpId op) const { return names_[op]; }
  /// `slots` says which of its outputs are computed. A zone's probes count only if it reaches as far as them,
  /// so looking into a zone changes the key of nothing else.
  Cache::Key of(ir::OpId op, std::span<const Slot> slots, int frame,
                std::span<const Timelines::Mark> inputs) const;
  /// With more than 64 inputs, several share a bit, so it may be true of an input that is not read.
  bool reads_input(ir::OpId op, size_t input) const { return (inputs_[op] >> (input % 64) & 1U) != 0; }

  std::vector<Kept::Warning> detach(const Notes& notes) const;
  /// Leaves out those of operations that the code does not run.
  Notes attach(std::span<const Kept::Warning> warnings, const Code& code) const;

 private:
  void describe(ir::OpId id, bake::ByteWriter& out) const;
  void describe_constant(const ir::Op& op, bake::ByteWriter& out) const;
  void add_probes(ir::OpId id);
  void add(ir::OpId id, FilesRead& files);

  const Program& program_;
  const ir::Graph& graph_;
  /// By entry.
  std::vector<Digest> labels_;
  /// By operation. A key is its name and the changes to its files.
  std::vector<Digest> names_, keys_;
  /// By zone's operation: what its probes show.
  std::unordered_map<ir::OpId, Digest> probes_;
  std::vector<uint64_t> inputs_;
  std::vector<bool> is_read_;
  std::unordered_map<ir::OpId, uint32_t> twins_;
  std::unordered_map<Digest, ir::OpId, Digest::Hash> by_name_;
};

}  // namespace scree
