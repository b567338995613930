// Shared libraries that are loaded while running.
#pragma once

#include <filesystem>
#include <string>

namespace scree::platform {

/// The program or the shared library that this code is linked into, with links followed.
std::filesystem::path own_binary();
/// Lets the libraries that are loaded from now on call what that binary exports.
void share_own_symbols();

struct LibrarySymbol {
  /// Null if the library does not have it, or cannot be loaded.
  void* address = nullptr;
  /// Why it cannot be loaded, or empty.
  std::string fault;
};
/// A relative path starts at the working directory. The library is never closed, since what it makes may
/// outlive any owner.
LibrarySymbol load_symbol(const std::filesystem::path& library, const char* name);

/// Among those that the program and its libraries share with all. Null if there is none.
void* find_shared_symbol(const char* name);

}  // namespace scree::platform
