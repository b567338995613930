// Results and states of simulations, by key and within a budget. It knows nothing of any program, so an
// edited graph finds what the graph before it left. Any thread may use it.
#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "runtime/bake/bytes.hpp"
#include "runtime/exec/ledger.hpp"
#include "runtime/exec/notes.hpp"

namespace scree {

using bake::Digest;

/// Values, and the warnings that came with them.
struct Kept {
  /// A note whose operation goes by Keys::name.
  struct Warning {
    Digest op;
    std::shared_ptr<const Note::Text> text;
    int frame;
  };

  std::vector<Value> values;
  std::vector<Warning> warnings;
  /// By value: a physics world as save_world gives it.
  std::map<size_t, Scratch<char>> worlds;
  /// Of a simulation's state: whether it had worlds that are not here.
  bool lacks_worlds = false;
};

class Cache {
 public:
  explicit Cache(size_t budget) : budget_(budget) {}

  /// Entries of one family, such as the frames of a simulation, are used together and age together.
  struct Key {
    Digest entry, family;
  };

  std::shared_ptr<const Kept> find(const Key& key);
  /// Unlike `find`, this does not count as a use, so the entry goes on aging.
  bool has(const Key& key) const;
  /// `worth` is the time that having it may save.
  void keep(const Key& key, Kept kept, std::chrono::duration<double> worth);
  /// An edit was made. Whatever is not used again loses worth with each.
  void age();
  /// Drops at least this much if it can, and returns false if it was empty.
  bool give_back(size_t bytes);
  void clear() { give_back(SIZE_MAX); }
  size_t bytes() const;

 private:
  struct Family {
    uint64_t last_used = 0;
    size_t members = 0;
  };
  struct Entry {
    std::shared_ptr<const Kept> kept;
    Digest family;
    double seconds_per_byte;
  };
  using Entries = std::unordered_map<Digest, Entry, Digest::Hash>;

  size_t used() const { return ledger_.bytes() + own_bytes_; }
  void remove(Entries::iterator entry);
  void shrink_to(size_t bytes);

  size_t budget_;
  mutable std::mutex mutex_;
  Entries entries_;
  std::unordered_map<Digest, Family, Digest::Hash> families_;
  Ledger ledger_;
  size_t own_bytes_ = 0;
  uint64_t edits_ = 0;
};

}  // namespace scree
