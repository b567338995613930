#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

namespace scree::test {
namespace {

bool is_of_the_system(const std::string& line) {
  for (const char* header :
       {"unistd.h", "fcntl.h", "spawn.h", "signal.h", "iconv.h", "poll.h", "sys/", "linux/"}) {
    if (line.starts_with(std::string("#include <") + header)) return true;
  }
  return false;
}

TEST(Platform, NoOtherFolderIncludesTheSystemsHeaders) {
  size_t files = 0;
  for (const char* folder : {"core", "nodes", "runtime", "tools/cli"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      const std::string path = entry.path();
      if (!path.ends_with("pp") || path.starts_with("core/platform/")) continue;
      ++files;
      std::ifstream file(path);
      for (std::string line; std::getline(file, line);)
        EXPECT_FALSE(is_of_the_system(line)) << path << ": " << line;
    }
  }
  EXPECT_GT(files, 100U);
}

}  // namespace
}  // namespace scree::test
