// A writer for each format, and what they share.
#pragma once

#include <fmt/format.h>

#include <set>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/frame_paths.hpp"
#include "core/base/function_ref.hpp"
#include "core/geometry/material.hpp"
#include "core/io/appearance.hpp"
#include "core/io/write.hpp"
#include "core/io/writers/texture_forms.hpp"

namespace scree::io {

/// One output of a run, which may be many files.
class Export {
 public:
  Export(std::string path, WriteOptions options) : path(std::move(path)), options(std::move(options)) {}

  /// Warns once, naming the output.
  void warn(const std::string& message, const std::string& hint = {});
  /// Writes the image beside `file` and gives its name there, which follows from its contents.
  std::string write_image(const std::string& file, const Image& image);

  const std::string path;
  const WriteOptions options;
  Appearance appearance;
  TextureForms textures{*this};

 private:
  std::set<std::string> warnings_, images_;
};
using ExportPtr = std::shared_ptr<Export>;

/// A file's name without the characters that would need quoting where another file refers to it.
std::string plain_file_name(std::string_view name);

/// Formats that hold one frame. The caller commits the file.
void write_csv(const Geometry& geometry, const std::string& path, OutputFile& file, Export& output);
void write_obj(const Geometry& geometry, const std::string& path, OutputFile& file, Export& output);
void write_ply(const Geometry& geometry, const std::string& path, OutputFile& file, Export& output);

/// Writes an MTL and its textures, and gives the name that each row of the table has there.
std::vector<std::string> write_mtl(const Table& materials, const std::string& path, Export& output);
/// The one set of texture coordinates that OBJ has room for on a face with this material.
int main_uv_set(const Material& material);
/// A name that stays on its line, and does not continue onto the next.
std::string one_line(std::string_view name);

std::unique_ptr<Writer> open_glb(const std::string& path, const ExportPtr& output);
std::unique_ptr<Writer> open_usda(const std::string& path, const ExportPtr& output);

using TextBuffer = fmt::memory_buffer;
inline void append(TextBuffer& text, std::string_view more) { text.append(more); }
/// The fewest digits that read back as the same float.
void append(TextBuffer& text, float value);
void append(TextBuffer& text, int32_t value);

/// Formats the rows in parallel, a bounded number at a time, and gives the text to `sink` in order.
void format_rows(size_t count, FunctionRef<void(TextBuffer&, size_t row)> format,
                 FunctionRef<void(std::string_view)> sink);
void write_rows(OutputFile& file, size_t count, FunctionRef<void(TextBuffer&, size_t row)> format);

/// One plane of an attribute, as a table's column.
struct FlatColumn {
  Word word(size_t row) const { return array.plane(plane)[row]; }

  std::string name;
  Array array;
  int plane = 0;
  /// Whether it is the whole of a custom attribute.
  bool is_custom = false;
  /// Whether the file must say so, as a reader would take it for something else.
  bool is_apart = false;
};
/// A column for each plane of the attributes that are not private: x, y, z, NAME_x, NAME_r and so on.
std::vector<FlatColumn> flatten(const Attributes& attributes);
/// Sets `is_apart` on the custom columns that share a name with another kind, or would not be read back as
/// they are.
void set_apart(std::span<FlatColumn* const> columns, Domain domain, bool surface);

}  // namespace scree::io
