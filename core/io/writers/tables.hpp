// The columns that the writers of tables and PLY share.
#pragma once

#include "core/io/kept.hpp"
#include "core/io/writers/writers.hpp"

namespace scree::io {

struct OutputColumn {
  bool is_as_read() const { return kept && kept->has_values(); }

  /// For a column that is as it was read, only the name and the array's type count.
  FlatColumn flat;
  /// Where it comes from a file that was read with `exact`.
  std::optional<KeptColumn> kept;
  /// Whether PLY stores it in one byte.
  bool is_byte = false;
};

/// The columns that can be written as they came, in the file's order. Their attributes are removed from
/// `rows`, and with `drops_ids` so are ids that the file did not have. Warns of digits that are lost.
std::vector<OutputColumn> take_kept_columns(Attributes& rows, Export& output, bool drops_ids);

/// The kept columns and then the others, except that a position which is not kept comes first. It calls
/// set_apart on them.
std::vector<OutputColumn> arranged(std::vector<OutputColumn> kept, std::vector<OutputColumn> others,
                                   Domain domain, bool surface);

/// For the formats that cannot hold kept columns.
void warn_of_rounded_columns(const Geometry& geometry, Export& output);

void write_tsv(const Geometry& geometry, const std::string& path, OutputFile& file, Export& output);
void write_xyz(const Geometry& geometry, const std::string& path, OutputFile& file, Export& output);

}  // namespace scree::io
