#include "core/field/build/interner.hpp"

#include "core/base/execution.hpp"

namespace scree::field {

std::string_view Interner::text(Word word) {
  const std::lock_guard lock(mutex_);
  if (word == 0 || word >= rows().table().size()) return {};
  return static_cast<const Text&>(*rows().table()[word]).value;
}

Word Interner::word(std::string_view text) {
  const std::lock_guard lock(mutex_);
  const size_t known = rows().table().size();
  const Word word = rows().row_of(text);
  if (word == known) {
    // Texts live outside the pool, but must not outgrow the run's limit.
    constexpr size_t overhead = 128, stride = size_t{1} << 20U;
    const size_t before = std::exchange(bytes_, bytes_ + text.size() + overhead);
    if (before / stride != bytes_ / stride) {
      require_memory(bytes_);
      check_canceled();
    }
  }
  return word;
}

Array Interner::words_of(const Table& table) {
  Array words(Type::Int, table.size());
  Word* out = words.edit_plane();
  for (const ObjectPtr& text : table) *out++ = rows().row_of(text);
  return words;
}

void Interner::give_table(Array& strings) {
  const Table& all = rows().table();
  std::vector<Word> row_of_word(all.size());
  Table table{nullptr};
  for (Word& word : std::span(strings.edit_plane(), strings.size())) {
    if (word != 0 && row_of_word[word] == 0) {
      row_of_word[word] = table.size();
      table.push_back(all[word]);
    }
    word = row_of_word[word];
  }
  strings.set_table(std::move(table));
}

}  // namespace scree::field
