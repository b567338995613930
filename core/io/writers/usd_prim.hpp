// USD's text lists a property's samples together, while frames come one at a time. A prim therefore puts
// each sample's text aside on the disk until the file is assembled.
#pragma once

#include <list>
#include <map>

#include "core/io/spool.hpp"
#include "core/io/writers/writers.hpp"

namespace scree::io {

/// A string literal.
std::string usd_quoted(std::string_view text);
/// `float`, `float3`, `quatf` and so on.
std::string_view usd_type(Type type);
std::string usd_identifier(std::string_view name);

class UsdPrim {
 public:
  /// In place of a frame's index, for a value that holds on all frames.
  static constexpr size_t always = SIZE_MAX;

  UsdPrim(Spool& spool, std::string type, std::string name, const std::string& parent_path);

  const std::string& path() const { return path_; }
  /// The name is made a valid identifier that no sibling has, and kept as the display name if that changed
  /// it.
  UsdPrim& add_child(const std::string& type, const std::string& name);
  /// The child that an earlier call with this key added, or else a new one.
  UsdPrim& child(const std::string& key, const std::string& type, const std::string& name);

  /// A line that is the same on all frames. Adding it again does nothing.
  void add_line(std::string line);
  void bind_material(const std::string& material_path) { material_path_ = material_path; }
  const std::string& material() const { return material_path_; }
  /// An array's value on the frame with this index. It is empty on the frames for which it is not set.
  void set(size_t frame, const std::string& name, std::string_view type, const Array& values,
           std::string_view interpolation = {});

  void write(OutputFile& file, std::span<const int> frame_numbers, const std::string& indent) const;

 private:
  struct Property {
    bool is_constant(size_t frame_count) const;

    std::string type, interpolation;
    /// By frame index, with size 0 where there is none. Empty for a value that always holds.
    std::vector<Spool::Extent> samples;
    Array last;
    Spool::Extent last_text;
  };

  /// Whether it has speeds that apply. What is the same on several frames stays put between them too.
  bool is_moving(size_t frame_count) const;
  void write(OutputFile& file, const std::string& name, const Property& property,
             std::span<const int> frame_numbers, const std::string& indent) const;

  Spool& spool_;
  std::string type_, name_, path_, display_name_, material_path_;
  std::vector<std::string> lines_;
  std::map<std::string, Property> properties_;
  bool has_speed_ = false;
  std::list<UsdPrim> children_;
  /// How often each identifier was asked for.
  std::map<std::string, int> child_names_;
  std::map<std::string, UsdPrim*> keyed_children_;
};

/// The primvar that holds a set of texture coordinates.
inline std::string usd_uv_name(int uv_set) { return uv_set == 0 ? "st" : uv_name(uv_set); }

/// Describes the material as a UsdPreviewSurface, and writes its textures beside `file`.
void describe_material(UsdPrim& prim, const Material& material, const std::string& file, Export& output);

}  // namespace scree::io
