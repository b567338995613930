// The files of one simulation's bake. A frame's file holds the blocks that are new on that frame, and names
// the earlier files that hold the rest.
#pragma once

#include <set>

#include "core/platform/file.hpp"
#include "runtime/bake/inputs.hpp"
#include "runtime/bake/worlds.hpp"

namespace scree::bake {

/// Raise it in each release that changes a bit of what any simulation gives. State of another revision is
/// still read, but nothing goes on from it until a replay has given the same.
inline constexpr uint32_t results_revision = 1;
inline constexpr const char* other_revision = "it was made by another version of Scree";
/// The end of a record. Those of revision 0 do not have it.
inline uint32_t read_revision(ByteReader& in) { return in.rest().empty() ? 0 : in.get<uint32_t>(); }

/// A frame's record: what made it, and the blocks that it starts from.
struct Head {
  Digest recipe, files, warnings, state;
  /// Empty if no physics feeds it.
  std::string engine;
  bool has_worlds = false;
  std::map<std::string, InputMark> inputs;
  /// The earlier frames whose files hold blocks of this one.
  std::vector<int> holders;
  uint32_t revision = results_revision;
};

/// A file that is damaged is reported once, and from then on counts as missing, as do the frames that need
/// it.
class FrameFiles final : private BlockSource {
 public:
  explicit FrameFiles(std::string folder) : folder_(std::move(folder)) {}

  const std::string& folder() const { return folder_; }
  /// The frames that have a file, in order.
  std::vector<int> list() const;
  /// Nothing if the frame is missing.
  std::optional<Head> head(int frame);
  /// Lets `work` read the frame's blocks, which the next frame that is written may then refer to. False if
  /// the frame, or one that it needs, is missing or turns out to be damaged.
  bool read(int frame, const Head& head, FunctionRef<void(const BlockSource&)> work);
  bool is_damaged(int frame) const { return damaged_.contains(frame); }

  /// An encoder for the frame, which leaves out the blocks that the frame before it had at hand.
  Encoder begin(int frame, Encoder::Memory memory);
  /// Fills in the head's holders.
  void write(int frame, Head head, const Encoder& encoder);

  /// Nothing if those of this state were not saved.
  std::optional<Worlds> read_worlds(int frame, const Digest& state) const;
  /// Gives their size.
  size_t write_worlds(int frame, const Digest& state, const Worlds& worlds) const;
  bool has_saved_worlds(int frame) const;

  void remove(int frame);
  /// Clears away what a writer that was killed left.
  void remove_leftovers() const;

 private:
  size_t size_of(const Digest& digest) const override;
  void read(const Digest& digest, std::span<char> out) const override;
  std::string path_of(int frame, std::string_view extension = "frame") const;
  /// Null if it is missing.
  const Pack* open(int frame);
  void report_damage(int frame, const std::string& fault);
  /// Makes these, which must be open, the frames at hand.
  void keep_only(std::set<int> frames);

  std::string folder_;
  std::map<int, Pack> packs_;
  /// The frames at hand, and which of them holds each block.
  std::set<int> at_hand_;
  std::unordered_multimap<Digest, int, Digest::Hash> holder_of_;
  std::set<int> used_, damaged_;
};

/// The right to write in a bake's folder, which ends with this object or its process.
class WriteLock {
 public:
  /// Makes the folder. Throws Error if another has the right.
  explicit WriteLock(const std::string& folder);

 private:
  platform::File file_;
};

}  // namespace scree::bake
