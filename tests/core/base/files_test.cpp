#include "core/base/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>

#include "core/base/execution.hpp"
#include "core/platform/draft.hpp"
#include "core/platform/file.hpp"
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
  fs::path folder_ = fs::temp_directory_path() / fmt::format("scree-files-{}-{}", getpid(), unique_stamp());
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

TEST_F(Files, WritingGoesThroughLinksAndKeepsTheMode) {
  write("store/real", "old");
  fs::permissions(path("store/real"), fs::perms(0640));
  fs::create_symlink("real", path("store/near"));
  fs::create_symlink("store/near", path("far"));
  write("far", "new");
  EXPECT_TRUE(fs::is_symlink(path("far")) && fs::is_symlink(path("store/near")));
  EXPECT_EQ(read_file(path("store/real")).view(), "new");
  EXPECT_EQ(fs::status(path("store/real")).permissions(), fs::perms(0640));

  fs::create_symlink("store/later", path("dangling"));
  const mode_t mask = umask(027);
  write("dangling", "made");
  umask(mask);
  EXPECT_EQ(read_file(path("store/later")).view(), "made");
  EXPECT_EQ(fs::status(path("store/later")).permissions(), fs::perms(0640));
}

TEST_F(Files, OnlyARegularFileIsReplaced) {
  ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
  fs::create_symlink("pipe", path("link"));
  fs::create_symlink("loop", path("loop"));
  EXPECT_TRUE(mentions(error_of([&] { write("link", ""); }), "not a regular file"));
  EXPECT_TRUE(mentions(error_of([&] { write("loop", ""); }), "symbolic links"));
  EXPECT_TRUE(fs::is_fifo(path("pipe")));
}

TEST_F(Files, AKilledWriterLeavesNothingOnceTheFolderIsWrittenAgain) {
  const auto die_writing = [&] {
    OutputFile file(path("big"));
    file.write(std::string(100000, 'x'));
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die_writing(), testing::KilledBySignal(SIGKILL), "");
  write("big", "whole");
  EXPECT_EQ(entry_count(), 1);
}

TEST_F(Files, NamedDraftsGoOnlyOnceTheirWritersHave) {
  const std::string& ours = platform::draft_prefix();
  const std::map<std::string, bool> stays{{ours + "dead.tmp", false},
                                          {ours + "live.tmp", true},
                                          {".scree-12-fresh.tmp", true},
                                          {".scree-12-old.tmp", false},
                                          {"users-old.tmp", true}};
  for (const auto& [name, _] : stays) {
    std::ofstream(path(name)) << "half";
    if (name.ends_with("old.tmp"))
      fs::last_write_time(path(name), fs::file_time_type::clock::now() - std::chrono::days(8));
  }
  const platform::File live = platform::File::open_to_lock(path(ours + "live.tmp"));
  ASSERT_TRUE(live.try_lock());
  write("out", "");
  for (const auto& [name, expected] : stays) EXPECT_EQ(fs::exists(path(name)), expected) << name;
}

TEST_F(Files, ALockExcludesAnotherInTheSameProcess) {
  std::optional first = platform::File::open_to_lock(path("lock"));
  const platform::File second = platform::File::open_to_lock(path("lock"));
  EXPECT_TRUE(first->try_lock());
  EXPECT_FALSE(second.try_lock());
  first.reset();
  EXPECT_TRUE(second.try_lock());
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
