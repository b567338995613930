// How a table's columns, or a PLY element's properties, become attributes.
#pragma once

#include <algorithm>
#include <vector>

#include "core/io/readers/readers.hpp"

namespace scree::io {

struct Column {
  std::string name;
  /// Bool, Int, Float or String.
  Type type = Type::Float;
  /// The value of a full color channel, if the file's type tells.
  float full_channel = 0;
  /// The file says that it is an attribute by itself, with just this name.
  bool is_apart = false;
};

/// The columns that make one attribute.
struct ColumnGroup {
  std::string name;
  Type type;
  /// One for each plane, or fewer for a flat vector.
  std::vector<size_t> columns;
  /// Whether it is a color or an alpha as displays take it.
  bool encoded = false;
};

/// A name that graphs can spell: letters, digits and underscores.
std::string attribute_name(std::string_view heading);

/// The columns that hold x, y and, unless the table is flat, z. Empty if there are none.
std::vector<size_t> position_columns(std::span<const Column> columns);

/// In the order of the columns, with the position first. A column that repeats what others say better is in
/// none. With `surface`, the columns s and t, or u and v, are texture coordinates.
std::vector<ColumnGroup> group_columns(std::span<const Column> columns, Domain domain, bool surface);

/// Groups columns into attributes, which the reader then fills in place.
class ColumnTable {
 public:
  /// Where a column's values go. A column that repeats what others say better has no words.
  struct Target {
    void set(size_t row, double value) const {
      if (places != nullptr) places[row][axis] = value;
      if (words == nullptr) return;
      if (from_byte != nullptr) value = from_byte[value > 0 ? int(std::min(value, 255.0)) : 0];
      words[row] = type == Type::Float  ? std::bit_cast<Word>(float(value))
                   : type == Type::Bool ? Word(value != 0)
                                        : Word(int64_t(std::abs(value) <= UINT32_MAX ? value : 0));
    }

    Word* words = nullptr;
    /// Of the words. It may be wider than the column's, or String for a name that is a whole number.
    Type type = Type::Float;
    Word default_word = 0;
    /// For positions that are to be centered before they are rounded.
    Place* places = nullptr;
    int axis = 0;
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
  std::vector<Place> places_;
};

}  // namespace scree::io
