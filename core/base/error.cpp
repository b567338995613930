#include "core/base/error.hpp"

#include <algorithm>
#include <numeric>
#include "core/base/text.hpp"

namespace scree {
namespace {

/// Edit distance that ignores case and counts a swap of two letters as one edit.
size_t edit_distance(std::string_view first, std::string_view second) {
  const std::string a = lower_case(first), b = lower_case(second);
  std::vector<size_t> before(b.size() + 1), above(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    before.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr size_t longest_word = 100;
  if (word.size() > longest_word) return {};
  const std::string* best = nullptr;
  size_t best_distance = word.size() / 3 + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > longest_word) continue;
    const size_t distance = edit_distance(word, candidate);
    if (distance < best_distance) {
      best = &candidate;
      best_distance = distance;
    }
  }
  // Failing that, a name that holds the word: `join` for `join_geometry`.
  if (best == nullptr && word.size() >= 3) {
    for (const std::string& candidate : candidates) {
      const bool holds = candidate.find(word) != std::string::npos;
      if (holds && (best == nullptr || candidate.size() < best->size())) best = &candidate;
    }
  }
  return best != nullptr ? fmt::format("did you mean '{}'?", *best) : std::string();
}

std::string listed(const std::vector<std::string>& words, std::string_view last_joint) {
  constexpr size_t most = 40;
  std::string text;
  for (size_t i = 0; i < std::min(words.size(), most); ++i) {
    if (i > 0) text += i + 1 == words.size() ? fmt::format(" {} ", last_joint) : ", ";
    text += words[i];
  }
  if (words.size() > most) text += fmt::format(" {} {} more", last_joint, words.size() - most);
  return text;
}

}  // namespace scree
