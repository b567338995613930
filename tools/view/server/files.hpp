// The files that the graph reads. All are watched, and its text and its groups are open to the page.
#pragma once

#include <chrono>

#include "core/platform/file.hpp"
#include "tools/view/server/board.hpp"

namespace scree::view {

/// For any thread. It polls, since notifications do not arrive on network and container mounts.
class Files {
 public:
  Files(Board& board, std::function<void()> on_change) : board_(board), on_change_(std::move(on_change)) {}

  /// The one name by which the page knows a file.
  static std::string full_name(const std::string& path);

  /// Before a file is read, so that a save while it is read counts as a change.
  void watch(const std::string& path, bool is_text);
  /// Opens the graph, which is the first of these, and those of the others that are graphs. Unless they
  /// are all, those that were open stay so.
  void open(const std::vector<std::string>& paths, bool are_all);
  /// For the language server, which meets a new group before the compiler does.
  bool may_be_group(const std::string& path) const;
  bool is_read(const std::string& path) const;

  struct Text {
    /// UTF-8 with line feeds. Absent if the file is gone.
    std::optional<std::string> text;
    std::string version, notice;
    bool has_mark = false, has_returns = false;
    Json json() const;
  };
  /// Both throw Error for a file that is not open.
  Text read(const std::string& path) const;
  /// False if the file is no longer at that version. Its byte-order mark and line ends stay.
  bool save(const std::string& path, const std::string& text, const std::string& version, Text& now);

  /// Reports the changes that have come to an end.
  void poll();

 private:
  struct Watched {
    platform::FileStamp stamp;
    bool is_text = false;
    std::optional<std::chrono::steady_clock::time_point> changed;
  };

  void check_open(const std::string& path) const;
  void announce(const std::string& path, const Text& text);
  bool has_settled(const std::string& path, Watched& file);

  Board& board_;
  std::function<void()> on_change_;
  mutable std::mutex mutex_;
  std::map<std::string, Watched> watched_;
  std::vector<std::string> open_;
  size_t polls_ = 0;
};

}  // namespace scree::view
