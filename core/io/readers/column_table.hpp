// The attributes of a table, or of a PLY element, while they are being read.
#pragma once

#include "core/io/kept.hpp"
#include "core/io/readers/columns.hpp"

namespace scree::io {

/// Groups columns into attributes, which the reader then fills in place.
class ColumnTable {
 public:
  /// Where a column's values go. A column that repeats what others say better has no words.
  struct Target {
    void set(size_t row, double value) const {
      if (doubles != nullptr) doubles[row] = value;
      if (words == nullptr) return;
      if (from_byte != nullptr) value = from_byte[value > 0 ? int(std::min(value, 255.0)) : 0];
      words[row] = type == Type::Float  ? std::bit_cast<Word>(float(value))
                   : type == Type::Bool ? Word(value != 0)
                                        : Word(int64_t(std::abs(value) <= UINT32_MAX ? value : 0));
    }
    /// `set`, for a reader that is not parallel.
    void put(size_t row, double value) const {
      set(row, value);
      if (rounding != nullptr) rounding->add(value);
    }

    Word* words = nullptr;
    /// Of the words. It may be wider than the column's, or String for a name that is a whole number.
    Type type = Type::Float;
    Word default_word = 0;
    /// For values that are needed whole later: to be kept, centered, or found too large for an int.
    double* doubles = nullptr;
    /// Must see every value, if it is set.
    Rounding* rounding = nullptr;
    /// For a table that is kept: see KeptColumn.
    Word* spellings = nullptr;
    TableBuilder* spelling_texts = nullptr;
    TableBuilder* texts = nullptr;
    /// For a color channel or an alpha stored as a byte: what each stands for.
    const float* from_byte = nullptr;
  };

  /// `surface` is as for group_columns.
  ColumnTable(const Source& source, std::span<const Column> columns, size_t rows, Domain domain,
              bool surface);

  const Target& operator[](size_t column) const { return targets_[column]; }
  Attributes finish();

 private:
  struct Group : ColumnGroup {
    Array array;
    std::unique_ptr<TableBuilder> texts;
  };

  /// What a column holds besides its part of an attribute.
  struct Extra {
    Scratch<double> doubles;
    Rounding rounding;
    Array spellings;
    TableBuilder spelling_texts{Type::String};
  };

  bool keeps() const { return source_.options.exact && domain_ == Domain::Point; }
  bool is_centered(const Group& group) const;
  void add_extras();
  void widen_large_ints(Group& group);
  void settle_rounding(Group& group);
  void keep(Attributes& attributes);
  void settle_name(Group& group);
  void rename_misfit(Group& group);
  std::string unused_name(const std::string& stem);
  void decode(Group& group) const;

  const Source& source_;
  std::span<const Column> columns_;
  size_t rows_;
  Domain domain_;
  /// The names given so far, each with the last number that was tried after it.
  std::unordered_map<std::string, int> names_;
  std::vector<Group> groups_;
  std::vector<Target> targets_;
  std::vector<Extra> extras_;
};

}  // namespace scree::io
