#include "runtime/bake/frame_files.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "core/base/execution.hpp"
#include "core/base/files.hpp"

namespace scree::bake {
namespace {

namespace fs = std::filesystem;

/// Damage that is known to lie in one frame's file.
struct DamagedFrame : Damaged {
  DamagedFrame(int frame, const Damaged& fault) : Damaged(fault), frame(frame) {}
  int frame;
};

std::string encode(int frame, const Head& head) {
  ByteWriter out;
  out.text("frame");
  out.put(int32_t{frame}, head.recipe, head.files, head.warnings, head.state, head.has_worlds);
  out.text(head.engine);
  out.count(head.inputs.size());
  for (const auto& [name, mark] : head.inputs) {
    out.text(name);
    out.put(mark.history);
    out.text(mark.shown);
  }
  out.count(head.holders.size());
  for (const int32_t holder : head.holders) out.put(holder);
  out.put(head.revision);
  return out.bytes;
}

Head decode(int frame, std::string_view record) {
  ByteReader in(record);
  require(in.text() == "frame" && in.get<int32_t>() == frame, "it belongs under another name");
  Head head;
  in.into(head.recipe, head.files, head.warnings, head.state, head.has_worlds);
  head.engine = in.text();
  for (size_t left = in.count(1); left > 0; --left) {
    const std::string name = in.text();
    head.inputs[name] = {in.get<Digest>(), in.text()};
  }
  head.holders.resize(in.count(sizeof(int32_t)));
  for (int& holder : head.holders) {
    in.into(holder);
    require(holder < frame);
  }
  head.revision = read_revision(in);
  return head;
}

void write_file(const std::string& path, std::string_view record, const Encoder& encoder) {
  OutputFile file(path);
  write_pack(record, encoder.blocks(), [&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code problem;
  for (fs::directory_iterator at(folder, problem); !problem && at != fs::directory_iterator();
       at.increment(problem))
    names.push_back(at->path().filename().string());
  if (problem && problem != std::errc::no_such_file_or_directory && problem != std::errc::not_a_directory)
    fail("cannot read the folder '{}': {}", folder, problem.message());
  return names;
}

void remove_file(const std::string& path) {
  std::error_code problem;
  fs::remove(path, problem);
  if (problem) fail("cannot remove '{}': {}", path, problem.message());
}

}  // namespace

std::string FrameFiles::path_of(int frame, std::string_view extension) const {
  return fmt::format("{}/{:06}.{}", folder_, frame, extension);
}

std::vector<int> FrameFiles::list() const {
  std::vector<int> frames;
  for (const std::string& name : names_in(folder_)) {
    int frame = 0;
    std::from_chars(name.data(), name.data() + name.size(), frame);
    if (folder_ + '/' + name == path_of(frame)) frames.push_back(frame);
  }
  std::sort(frames.begin(), frames.end());
  return frames;
}

void FrameFiles::report_damage(int frame, const std::string& fault) {
  std::set<int> others = at_hand_;
  others.erase(frame);
  keep_only(others);
  if (!damaged_.insert(frame).second) return;
  warn(fmt::format("the baked frame '{}' is damaged: {}", path_of(frame), fault), "it is simulated again");
}

const Pack* FrameFiles::open(int frame) {
  if (const auto known = packs_.find(frame); known != packs_.end()) return &known->second;
  if (damaged_.contains(frame)) return nullptr;
  try {
    std::optional<Pack> pack = Pack::open(path_of(frame));
    return pack ? &packs_.emplace(frame, std::move(*pack)).first->second : nullptr;
  } catch (const Damaged& fault) {
    report_damage(frame, fault.what());
    return nullptr;
  }
}

std::optional<Head> FrameFiles::head(int frame) {
  check_canceled();
  std::erase_if(packs_, [&](const auto& entry) { return !at_hand_.contains(entry.first); });
  const Pack* pack = open(frame);
  try {
    return pack != nullptr ? std::optional(decode(frame, pack->record())) : std::nullopt;
  } catch (const Damaged& fault) {
    report_damage(frame, fault.what());
    return std::nullopt;
  }
}

void FrameFiles::keep_only(std::set<int> frames) {
  for (const int frame : at_hand_) {
    if (frames.contains(frame)) continue;
    for (const Digest& digest : packs_.at(frame).digests()) {
      const auto [first, last] = holder_of_.equal_range(digest);
      holder_of_.erase(std::find_if(first, last, [&](const auto& held) { return held.second == frame; }));
    }
  }
  std::erase_if(packs_, [&](const auto& entry) { return !frames.contains(entry.first); });
  for (const int frame : frames) {
    if (at_hand_.contains(frame)) continue;
    for (const Digest& digest : packs_.at(frame).digests()) holder_of_.emplace(digest, frame);
  }
  at_hand_ = std::move(frames);
}

bool FrameFiles::read(int frame, const Head& head, FunctionRef<void(const BlockSource&)> work) {
  std::set<int> needed(head.holders.begin(), head.holders.end());
  needed.insert(frame);
  for (const int holder : needed) {
    if (open(holder) != nullptr) continue;
    report_damage(holder, "it is missing, and later frames need it");
    return false;
  }
  keep_only(needed);
  try {
    work(*this);
    return true;
  } catch (const DamagedFrame& fault) {
    report_damage(fault.frame, fault.what());
  } catch (const Damaged& fault) {
    report_damage(frame, fault.what());
  }
  return false;
}

size_t FrameFiles::size_of(const Digest& digest) const {
  const auto held = holder_of_.find(digest);
  require(held != holder_of_.end(), "a part of it is missing");
  return packs_.at(held->second).size_of(digest);
}

void FrameFiles::read(const Digest& digest, std::span<char> out) const {
  require(size_of(digest) == out.size());
  const int holder = holder_of_.find(digest)->second;
  try {
    packs_.at(holder).read(digest, out);
  } catch (const Damaged& fault) {
    throw DamagedFrame(holder, fault);
  }
}

Encoder FrameFiles::begin(int frame, Encoder::Memory memory) {
  keep_only({at_hand_.begin(), at_hand_.lower_bound(frame)});
  used_.clear();
  const auto is_stored = [this](const Digest& digest) {
    const auto held = holder_of_.find(digest);
    if (held != holder_of_.end()) used_.insert(held->second);
    return held != holder_of_.end();
  };
  return {is_stored, std::move(memory)};
}

void FrameFiles::write(int frame, Head head, const Encoder& encoder) {
  head.holders.assign(used_.begin(), used_.end());
  write_file(path_of(frame), encode(frame, head), encoder);
  damaged_.erase(frame);
  packs_.erase(frame);
  if (open(frame) != nullptr) used_.insert(frame);
  keep_only(used_);
}

std::optional<Worlds> FrameFiles::read_worlds(int frame, const Digest& state) const {
  try {
    const std::optional<Pack> pack = Pack::open(path_of(frame, "world"));
    if (!pack) return std::nullopt;
    ByteReader in(pack->record());
    require(in.text() == "world");
    if (in.get<Digest>() != state) return std::nullopt;
    const PackSource source(*pack);
    Decoder decoder(source);
    return bake::read_worlds(decoder, in);
  } catch (const Damaged& fault) {
    warn(fmt::format("the baked world '{}' is damaged: {}", path_of(frame, "world"), fault.what()),
         "the simulation goes on from an earlier one");
    return std::nullopt;
  }
}

size_t FrameFiles::write_worlds(int frame, const Digest& state, const Worlds& worlds) const {
  Encoder encoder;
  ByteWriter out;
  out.text("world");
  out.put(state);
  add_worlds(encoder, out, worlds);
  write_file(path_of(frame, "world"), out.bytes, encoder);
  size_t size = 0;
  for (const auto& world : worlds) size += world.second.size();
  return size;
}

bool FrameFiles::has_saved_worlds(int frame) const {
  std::error_code ignored;
  return fs::exists(path_of(frame, "world"), ignored);
}

void FrameFiles::remove(int frame) {
  keep_only({});
  remove_file(path_of(frame, "world"));
  remove_file(path_of(frame));
  damaged_.erase(frame);
}

void FrameFiles::remove_leftovers() const {
  for (const std::string& name : names_in(folder_)) {
    if (name.starts_with(".scree-") && name.ends_with(".tmp")) remove_file(folder_ + '/' + name);
  }
}

WriteLock::WriteLock(const std::string& folder) {
  std::error_code problem;
  fs::create_directories(folder, problem);
  if (problem) fail("cannot make the bake's folder '{}': {}", folder, problem.message());
  try {
    file_ = platform::File::open_to_lock(folder + "/.lock");
    if (file_.try_lock()) return;
  } catch (const std::system_error& failure) {
    fail("cannot write in the bake '{}': {}", folder, failure.code().message());
  }
  throw Error(fmt::format("another run is writing the bake '{}'", folder),
              "wait for it, ask only for frames that it has finished, or bake into another folder");
}

}  // namespace scree::bake
