// The memory that a changing set of values holds, with what they share counted once.
#pragma once

#include <unordered_map>

#include "core/node/value.hpp"

namespace scree {

class Ledger {
 public:
  void add(const Value& value) { count(value, 1); }
  /// It must have been added.
  void remove(const Value& value) { count(value, -1); }
  size_t bytes() const { return bytes_; }

 private:
  void count(const Value& value, int step);

  std::unordered_map<const void*, int> users_;
  size_t bytes_ = 0;
};

}  // namespace scree
