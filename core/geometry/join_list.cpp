#include "core/geometry/join_list.hpp"

#include <algorithm>

#include "core/geometry/topology.hpp"

namespace scree {
namespace {

/// Joining early copies twice, which pays only where a part costs more than its elements.
bool is_small(const Geometry& part) {
  constexpr size_t most_points = 256;
  return std::ranges::all_of(all_components,
                             [&](ComponentKind kind) { return part.size(kind) <= most_points; });
}

/// Among such parts a join fills in and converts nothing, so it does not matter what else they are joined to.
bool are_alike(const Geometry& a, const Geometry& b) {
  const auto same_column = [](const Attributes::Entry& x, const Attributes::Entry& y) {
    return x.array.type() == y.array.type() && x.name == y.name;
  };
  const auto same_columns = [&](const Attributes& x, const Attributes& y) {
    return (x.size() == 0) == (y.size() == 0) && std::ranges::equal(x, y, same_column);
  };
  return std::ranges::all_of(all_components, [&](ComponentKind kind) {
    const Component *x = a.find(kind), *y = b.find(kind);
    return x == nullptr || y == nullptr ? x == y : std::ranges::equal(x->domains, y->domains, same_columns);
  });
}

}  // namespace

void JoinList::close_run() {
  if (run_.empty()) return;
  parts_.push_back(run_.size() == 1 ? std::move(run_[0]) : join(std::span<const Geometry>(run_)));
  run_.clear();
}

void JoinList::add(Geometry part) {
  constexpr size_t longest_run = 128;
  const bool small = is_small(part);
  if (!run_.empty() && (!small || run_.size() == longest_run || !are_alike(run_[0], part))) close_run();
  (small ? run_ : parts_).push_back(std::move(part));
}

void JoinList::add(JoinList&& later) {
  close_run();
  later.close_run();
  std::ranges::move(later.parts_, std::back_inserter(parts_));
  later.parts_.clear();
}

Geometry JoinList::finish() && {
  close_run();
  return join(std::move(parts_));
}

}  // namespace scree
