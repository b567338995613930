// The materials that an OBJ's MTL files define.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "core/io/readers/readers.hpp"

namespace scree::io {

/// A number of an OBJ or an MTL, whose decimal mark may be a comma.
std::optional<double> obj_number(std::string_view word);

class MaterialLibrary {
 public:
  explicit MaterialLibrary(const Source& source) : source_(source) {}

  /// What follows `mtllib`: one file, perhaps with spaces in its name, or several.
  void load_line(std::string_view line);
  /// A material that no library defines still has its name.
  ObjectPtr find(const std::string& name);
  /// Of the names that `find` did not find, unless a missing library explains them.
  void warn_of_undefined() const;

 private:
  void load(const std::string& path);

  const Source& source_;
  std::set<std::string, std::less<>> lines_;
  std::map<std::string, ObjectPtr> materials_;
  /// By path.
  std::map<std::string, std::shared_ptr<const Image>> images_;
  std::vector<std::string> undefined_;
  bool lacks_library_ = false;
};

}  // namespace scree::io
