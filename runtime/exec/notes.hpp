// The warnings that belong to a result. They travel with it, so that a result which is remembered, cached or
// computed on another thread brings the same ones as a fresh one.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "runtime/compile/ir.hpp"

namespace scree {

struct Note {
  struct Text {
    std::string message, hint, topic;
  };

  ir::OpId op;
  std::shared_ptr<const Text> text;
  /// Set once a frame takes the note over. A result that serves several frames has none of its own.
  int frame = 0;
};

/// Of each operation and topic, the first.
class Notes {
 public:
  void add(const Note& note) {
    const auto is_same = [&](const Note& known) {
      return known.op == note.op && (known.text == note.text || known.text->topic == note.text->topic);
    };
    if (std::none_of(notes_.begin(), notes_.end(), is_same)) notes_.push_back(note);
  }
  void add(const Notes& later) {
    for (const Note& note : later) add(note);
  }
  void add(const Notes& later, int frame) {
    for (const Note& note : later) add({note.op, note.text, frame});
  }

  bool empty() const { return notes_.empty(); }
  std::vector<Note>::const_iterator begin() const { return notes_.begin(); }
  std::vector<Note>::const_iterator end() const { return notes_.end(); }

 private:
  std::vector<Note> notes_;
};

}  // namespace scree
