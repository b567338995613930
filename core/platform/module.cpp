#include "core/platform/module.hpp"

namespace scree::platform {

LibrarySymbol load_module(const char* file_name, const char* symbol) {
  const std::filesystem::path own = own_binary().parent_path();
  const std::filesystem::path installed = own.parent_path() / SCREE_LIBRARY_FOLDER / "scree";
  // A copy that has left the build tree must not load whatever lies at that path on another machine.
  std::error_code ignored;
  const std::filesystem::path built = std::filesystem::canonical(SCREE_MODULE_BUILD_FOLDER, ignored);
  const bool in_build_tree =
      !built.empty() && own.string().starts_with((built.parent_path().parent_path() / "").string());
  for (const std::filesystem::path& folder : {own / "scree", installed, in_build_tree ? built : installed}) {
    const std::filesystem::path path = folder / file_name;
    if (path.is_absolute() && std::filesystem::exists(path, ignored)) return load_symbol(path, symbol);
  }
  return {.fault = std::string(file_name) + " is not in " + installed.string()};
}

}  // namespace scree::platform
