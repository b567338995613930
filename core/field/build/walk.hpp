// Visits each expression under a plane once, operands first, without recursion.
#pragma once

#include <vector>

#include "core/field/build/expression.hpp"

namespace scree::field {

/// Numbers a value of an evaluation.
using Id = uint32_t;
inline constexpr Id no_id = UINT32_MAX;

/// A hash map with open addressing. Most evaluations are small and run in loops, and a standard map's
/// allocation per entry would be most of their cost.
class IdMap {
 public:
  struct Key {
    Key(uint64_t low = 0, uint64_t high = 0) : low(low), high(high) {}
    Key(const void* pointer, uint64_t high = 0) : Key(reinterpret_cast<uintptr_t>(pointer), high) {}
    bool operator==(const Key&) const = default;
    uint64_t low, high;
  };

  Id find(Key key) const { return entries_.empty() ? no_id : entries_[place(key)].id; }
  void set(Key key, Id id) {
    if (2 * ++count_ > entries_.size()) grow();
    entries_[place(key)] = {key, id};
  }

 private:
  struct Entry {
    Key key;
    Id id = no_id;
  };

  size_t place(Key key) const {
    constexpr uint64_t odd = 0x9E3779B97F4A7C15ULL;
    const uint64_t mixed = key.low * odd + key.high;
    size_t at = ((mixed ^ (mixed >> 32U)) * odd) >> 32U;
    for (;; ++at) {
      at &= entries_.size() - 1;
      if (entries_[at].id == no_id || entries_[at].key == key) return at;
    }
  }
  void grow() {
    const auto old = std::exchange(entries_, std::vector<Entry>(std::max<size_t>(32, 4 * entries_.size())));
    for (const Entry& entry : old) {
      if (entry.id != no_id) entries_[place(entry.key)] = entry;
    }
  }

  std::vector<Entry> entries_;
  size_t count_ = 0;
};

/// Remembers a number for each expression that it has visited, from one call to the next.
class Walk {
 public:
  Id operator[](const Expression* expression) const { return visited_.find(expression); }
  void set(const Expression* expression, Id id) { visited_.set(expression, id); }

  /// `enter(expression)` says whether to visit its operands, and `visit(expression)` gives its number.
  template <class Enter, class Visit>
  void from(const Plane& root, const Enter& enter, const Visit& visit) {
    push(root);
    while (!stack_.empty()) {
      const auto [expression, entered] = stack_.back();
      if (!entered && (*this)[expression] != no_id) {
        stack_.pop_back();
      } else if (!entered && !expression->operands().empty() && enter(*expression)) {
        stack_.back().entered = true;
        push_operands(*expression);
      } else {
        stack_.pop_back();
        set(expression, visit(*expression));
      }
    }
  }

 private:
  struct Pending {
    const Expression* expression;
    bool entered;
  };

  void push(const Plane& plane) {
    if (stack_.capacity() == 0) stack_.reserve(32);
    if (plane.expression) stack_.push_back({plane.expression.get(), false});
  }
  /// The tallest comes first, so that few values wait in registers while it is computed.
  void push_operands(const Expression& expression) {
    const size_t first = stack_.size();
    const auto operands = expression.operands();
    for (size_t i = operands.size(); i-- > 0;) push(operands[i]);
    for (size_t i = first; i + 1 < stack_.size(); ++i) {
      if (stack_[i].expression->height > stack_[i + 1].expression->height)
        std::swap(stack_[i], stack_[i + 1]);
    }
  }

  IdMap visited_;
  std::vector<Pending> stack_;
};

}  // namespace scree::field
