#include "runtime/exec/cache.hpp"

namespace scree {
namespace {

/// What an entry takes beside what its values hold.
size_t own_bytes_of(const Kept& kept) {
  constexpr size_t bookkeeping = 256;
  size_t bytes =
      bookkeeping + kept.values.size() * sizeof(Value) + kept.warnings.size() * sizeof(Kept::Warning);
  for (const auto& [item, world] : kept.worlds) bytes += world.size();
  return bytes;
}

}  // namespace

std::shared_ptr<const Kept> Cache::find(const Key& key) {
  const std::lock_guard lock(mutex_);
  if (const auto family = families_.find(key.family); family != families_.end())
    family->second.last_used = edits_;
  const auto found = entries_.find(key.entry);
  return found != entries_.end() ? found->second.kept : nullptr;
}

bool Cache::has(const Key& key) const {
  const std::lock_guard lock(mutex_);
  return entries_.contains(key.entry);
}

void Cache::keep(const Key& key, Kept kept, std::chrono::duration<double> worth) {
  const std::lock_guard lock(mutex_);
  if (entries_.contains(key.entry)) return;
  const size_t before = used();
  for (const Value& value : kept.values) ledger_.add(value);
  own_bytes_ += own_bytes_of(kept);
  const size_t added = used() - before;
  Family& family = families_[key.family];
  family = {edits_, family.members + 1};
  const auto entry = entries_.emplace(key.entry, Entry{std::make_shared<const Kept>(std::move(kept)),
                                                       key.family, worth.count() / double(added)});
  if (added > budget_) remove(entry.first);
  // By more than it must, so that the entries are seldom sorted.
  if (used() > budget_) shrink_to(budget_ - budget_ / 10);
}

void Cache::age() {
  const std::lock_guard lock(mutex_);
  ++edits_;
}

bool Cache::give_back(size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (entries_.empty()) return false;
  shrink_to(used() - std::clamp(bytes, used() / 10 + 1, used()));
  return true;
}

size_t Cache::bytes() const {
  const std::lock_guard lock(mutex_);
  return used();
}

void Cache::remove(Entries::iterator entry) {
  const Kept& kept = *entry->second.kept;
  for (const Value& value : kept.values) ledger_.remove(value);
  own_bytes_ -= own_bytes_of(kept);
  if (--families_[entry->second.family].members == 0) families_.erase(entry->second.family);
  entries_.erase(entry);
}

void Cache::shrink_to(size_t bytes) {
  std::vector<std::pair<double, Digest>> ranked;
  for (const auto& [key, entry] : entries_) {
    const double age = 1 + double(edits_ - families_[entry.family].last_used);
    ranked.emplace_back(entry.seconds_per_byte / (age * age), key);
  }
  std::sort(ranked.begin(), ranked.end());
  for (auto least = ranked.begin(); least != ranked.end() && used() > bytes; ++least)
    remove(entries_.find(least->second));
}

}  // namespace scree
