#include "core/base/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "core/base/execution.hpp"
#include "tests/support/errors.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  Files() { fs::create_directories(folder_); }
  ~Files() override { fs::remove_all(folder_); }

  std::string path(const std::string& name) const { return (folder_ / name).string(); }
  ptrdiff_t entry_count() const { return std::distance(fs::directory_iterator(folder_), {}); }
  void write(const std::string& name, std::string_view bytes) const {
    OutputFile file(path(name));
    file.write(bytes);
    file.commit();
  }

 private:
  fs::path folder_ = fs::temp_directory_path() / ("scree-files-" + std::to_string(getpid()));
};

TEST_F(Files, WhatIsWrittenIsReadBack) {
  for (const size_t size : {0, 5, 9 << 20}) {
    std::string bytes(size, 'a');
    for (size_t i = 0; i < size; i += 251) bytes[i] = static_cast<char>(i);
    write("new/folder/data.bin", bytes);
    FileContents contents = read_file(path("new/folder/data.bin"));
    EXPECT_TRUE(contents.view() == bytes);
    EXPECT_EQ(contents.data()[size], 0);
  }
}

TEST_F(Files, AWriteThatIsDroppedLeavesTheOldFileAlone) {
  write("kept.txt", "old");
  OutputFile(path("kept.txt")).write("new");
  EXPECT_EQ(read_file(path("kept.txt")).view(), "old");
  EXPECT_EQ(entry_count(), 1);
}

TEST_F(Files, ErrorsNameThePathAndTheCause) {
  write("file", "12345");
  ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
  EXPECT_TRUE(mentions(error_of([&] { read_file(path("absent")); }), "absent': No such file"));
  EXPECT_TRUE(mentions(error_of([&] { read_file(path("")); }), "it is a folder"));
  EXPECT_TRUE(mentions(error_of([&] { read_file(path("pipe")); }), "not a regular file"));
  EXPECT_TRUE(mentions(error_of([&] { read_file(path("file"), 4); }), "larger than the limit"));
  EXPECT_TRUE(mentions(error_of([&] { read_file(path("file") + '\0' + "x"); }), "zero byte"));
  EXPECT_TRUE(mentions(error_of([&] { write("file" + std::string(1, '\0') + "x", ""); }), "zero byte"));
  EXPECT_TRUE(mentions(error_of([&] { write("", ""); }), "it is a folder"));
  EXPECT_TRUE(mentions(error_of([&] { write("file/below", ""); }), "cannot write"));
  EXPECT_EQ(read_file(path("file")).view(), "12345");
}

TEST_F(Files, AResolverAnswersBeforeTheDisk) {
  write("disk", "from disk");
  Execution execution({.resolver = [](const std::string& name) {
    return name == "virtual" ? std::optional<std::string>("from host") : std::nullopt;
  }});
  std::vector<std::string> seen;
  execution.on_file_read = [&](const std::string&, std::string_view bytes) { seen.emplace_back(bytes); };
  execution.run([&] {
    EXPECT_EQ(read_file("virtual").view(), "from host");
    EXPECT_EQ(read_file(path("disk")).view(), "from disk");
  });
  EXPECT_EQ(seen, (std::vector<std::string>{"from host", "from disk"}));
}

TEST_F(Files, APathIsSeenFromTheFolderOfItsFile) {
  EXPECT_EQ(path_beside("a/b/graph.yaml", "../rock.obj"), "a/rock.obj");
  EXPECT_EQ(path_beside("graph.yaml", "./rock.obj"), "rock.obj");
  EXPECT_EQ(path_beside("a/graph.yaml", "/rock.obj"), "/rock.obj");
  write("real/graphs/graph.yaml", "");
  write("real/rock.obj", "rock");
  fs::create_directory_symlink(path("real/graphs"), path("link"));
  EXPECT_EQ(read_file(path_beside(path("link/graph.yaml"), "../rock.obj")).view(), "rock");
}

TEST(Extension, IsLowerCaseAndOfTheLastNameOnly) {
  EXPECT_EQ(extension_of("scans/Rock.v2.PLY"), "ply");
  EXPECT_EQ(extension_of("scans.d/rock"), "");
}

}  // namespace
}  // namespace scree::test
