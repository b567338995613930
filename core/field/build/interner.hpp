// Gives each distinct text of an evaluation one word, so that strings compare and select as ints do.
#pragma once

#include <mutex>
#include <optional>

#include "core/field/build/kernel.hpp"

namespace scree::field {

/// The words depend on which thread came first, so none may outlive the evaluation.
class Interner final : public Strings {
 public:
  std::string_view text(Word word) override;
  Word word(std::string_view text) override;
  /// An int array of the word for each row of a string array's table.
  Array words_of(const Table& table);
  /// Turns an array of words into rows of its own table, numbered as they first appear.
  void give_table(Array& strings);

 private:
  TableBuilder& rows() { return rows_ ? *rows_ : rows_.emplace(Type::String); }

  std::mutex mutex_;
  std::optional<TableBuilder> rows_;
  size_t bytes_ = 0;
};

}  // namespace scree::field
