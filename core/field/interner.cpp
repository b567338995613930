#include "core/field/interner.hpp"

namespace scree::field {

std::string_view Interner::text(Word word) {
  const std::lock_guard lock(mutex_);
  if (word == 0 || word >= rows().table().size()) return {};
  return static_cast<const Text&>(*rows().table()[word]).value;
}

Word Interner::word(std::string_view text) {
  const std::lock_guard lock(mutex_);
  return rows().row_of(text);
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
