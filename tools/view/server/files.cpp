#include "tools/view/server/files.hpp"

#include <filesystem>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "runtime/document/limits.hpp"

namespace scree::view {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

Files::Text read_text(const std::string& path) {
  Files::Text result;
  if (platform::stamp_of(path) == platform::FileStamp{}) return result;
  const FileContents contents = read_file(path, limits::graph_file_bytes);
  std::string converted;
  const std::string_view bytes = contents.view(), text = decode_text(bytes, converted);
  result.version = fmt::format("{:x}-{}", std::hash<std::string_view>()(bytes), bytes.size());
  result.has_mark = bytes.starts_with(byte_order_mark);
  if (!converted.empty()) result.notice = "This file is not UTF-8. Saving it from here makes it so.";
  const size_t first_end = text.find_first_of("\r\n");
  result.has_returns = first_end != std::string_view::npos && text[first_end] == '\r';
  result.text = with_line_feeds(text);
  return result;
}

/// Naming a file as a group must not be a way to read or write just any.
bool is_graph(const std::string& path) {
  try {
    const std::string text = "\n" + read_text(path).text.value_or("");
    return std::ranges::any_of(std::array{"\nscree:", "{scree:", "\"scree\":"},
                               [&](const char* key) { return text.find(key) != std::string::npos; });
  } catch (const Error&) {
    return false;
  }
}

/// A save replaces the file, which only its folder's permissions would prevent.
bool is_read_only(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  return exists(status) && (status.permissions() & fs::perms::owner_write) == fs::perms::none;
}

}  // namespace

std::string Files::full_name(const std::string& path) {
  if (path.empty()) return path;
  std::error_code problem;
  const fs::path whole = fs::absolute(path, problem),
                 folder = fs::weakly_canonical(whole.parent_path(), problem);
  return problem ? whole : folder / whole.filename();
}

Json Files::Text::json() const {
  Json json{{"text", text ? Json(*text) : Json()}, {"version", version}};
  if (!notice.empty()) json["notice"] = notice;
  return json;
}

void Files::watch(const std::string& path, bool is_text) {
  const std::string name = full_name(path);
  const std::lock_guard lock(mutex_);
  Watched& file = watched_.try_emplace(name, Watched{platform::stamp_of(name)}).first->second;
  file.is_text = file.is_text || is_text;
}

void Files::open(const std::vector<std::string>& paths, bool are_all) {
  const std::lock_guard lock(mutex_);
  const std::vector<std::string> before = are_all ? std::exchange(open_, {}) : open_;
  for (const std::string& path : paths) {
    const std::string name = full_name(path);
    if (std::ranges::count(open_, name) > 0) continue;
    if (open_.empty() || std::ranges::count(before, name) > 0 || is_graph(name)) open_.push_back(name);
  }
  Json list = Json::array();
  for (const std::string& path : open_) {
    list.push_back({{"path", path},
                    {"name", fs::path(path).lexically_proximate(fs::path(open_[0]).parent_path()).string()},
                    {"writable", !is_read_only(path)}});
  }
  board_.post("files", {{"files", std::move(list)}});
}

bool Files::may_be_group(const std::string& path) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::count(open_, full_name(path)) > 0 || is_graph(path);
}

bool Files::is_read(const std::string& path) const {
  const std::lock_guard lock(mutex_);
  return watched_.contains(full_name(path));
}

void Files::check_open(const std::string& path) const {
  if (std::ranges::count(open_, path) == 0) fail("'{}' is not the graph or one of its groups", path);
}

Files::Text Files::read(const std::string& path) const {
  const std::lock_guard lock(mutex_);
  check_open(path);
  return read_text(path);
}

bool Files::save(const std::string& path, const std::string& text, const std::string& version, Text& now) {
  std::unique_lock lock(mutex_);
  check_open(path);
  now = read_text(path);
  if (now.version != version) return false;
  if (is_read_only(path)) fail("cannot write '{}': it is read-only", path);
  std::string bytes(now.has_mark ? byte_order_mark : "");
  for (const char c : text) c == '\n' && now.has_returns ? bytes += "\r\n" : bytes += c;
  OutputFile file(path);
  file.write(bytes);
  // Writing took time, in which another editor may have saved.
  if (now = read_text(path); now.version != version) return false;
  file.commit();
  watched_[path] = {platform::stamp_of(path), true};
  now = read_text(path);
  announce(path, now);
  lock.unlock();
  on_change_();
  return now.text == text;
}

void Files::announce(const std::string& path, const Text& text) {
  Json event = text.json();
  event["path"] = path;
  board_.announce("file", std::move(event));
}

/// So as not to read half a file. An editor may also empty a file, or move it away, before it writes.
bool Files::has_settled(const std::string& path, Watched& file) {
  const Clock::time_point now = Clock::now();
  if (const auto stamp = platform::stamp_of(path); std::exchange(file.stamp, stamp) != stamp) {
    file.changed = now;
    return false;
  }
  if (!file.changed) return false;
  std::error_code problem;
  const bool may_go_on = !file.is_text || fs::file_size(path, problem) == 0 || problem;
  if (may_go_on && now - *file.changed < std::chrono::milliseconds(300)) return false;
  file.changed.reset();
  return true;
}

void Files::poll() {
  std::unique_lock lock(mutex_);
  bool has_changed = false;
  // A sequence may have thousands of files, so those take turns.
  const size_t turns = std::max<size_t>(20, watched_.size() / 10);
  size_t turn = ++polls_;
  for (auto& [path, file] : watched_) {
    if ((++turn % turns != 0 && !file.is_text && !file.changed) || !has_settled(path, file)) continue;
    has_changed = true;
    // The compiler says why a file cannot be read.
    if (std::ranges::count(open_, path) > 0)
      faults_of([&, &name = path] { announce(name, read_text(name)); });
  }
  lock.unlock();
  if (has_changed) on_change_();
}

}  // namespace scree::view
