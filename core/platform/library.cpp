#include "core/platform/library.hpp"

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <list>
#include <mutex>

namespace scree::platform {
namespace {

namespace dll = boost::dll;

std::filesystem::path library_path() {
  std::error_code ignored;
  const std::filesystem::path path = dll::this_line_location(ignored);
  // For a program, that repeats what its caller typed.
  return path.filename().string().find(".so") != std::string::npos ? path : std::filesystem::path();
}

dll::shared_library& kept_open() {
  static std::mutex mutex;
  static auto* const libraries = new std::list<dll::shared_library>();
  const std::lock_guard lock(mutex);
  return libraries->emplace_back();
}

}  // namespace

std::filesystem::path own_binary() {
  std::error_code ignored;
  const std::filesystem::path library = library_path();
  return std::filesystem::canonical(library.empty() ? dll::program_location(ignored) : library, ignored);
}

void share_own_symbols() {
  std::error_code ignored;
  if (const std::filesystem::path library = library_path(); !library.empty())
    dll::shared_library(library, dll::load_mode::rtld_now | dll::load_mode::rtld_global, ignored);
}

void* find_shared_symbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

LibrarySymbol load_symbol(const std::filesystem::path& library, const char* name) {
  std::error_code fault;
  dll::shared_library& loaded = kept_open();
  loaded.load(library, dll::load_mode::rtld_now | dll::load_mode::rtld_local, fault);
  if (fault) {
    const char* reason = dlerror();
    return {.fault = reason != nullptr ? reason : fault.message()};
  }
  return {loaded.has(name) ? &loaded.get<char>(name) : nullptr};
}

}  // namespace scree::platform
