#include "runtime/bake/pack.hpp"

#include <xxhash.h>
#include <zstd.h>

#include <filesystem>
#include <system_error>

#include "core/base/buffer.hpp"
#include "core/base/parallel.hpp"
#include "core/platform/file.hpp"

namespace scree::bake {
namespace {

constexpr std::string_view magic = "SCREEBAK";
constexpr size_t prefix_size = magic.size() + sizeof(uint32_t) + sizeof(uint64_t);
/// A block of zstd holds at most 128 KiB, in at least four bytes.
constexpr uint64_t best_ratio = 32768;

void split_words(const char* from, size_t count, char* to) {
  for (size_t i = 0; i < count; ++i) {
    for (size_t byte = 0; byte < 4; ++byte) to[byte * count + i] = from[4 * i + byte];
  }
}

void join_words(const char* from, size_t count, char* to) {
  for (size_t i = 0; i < count; ++i) {
    for (size_t byte = 0; byte < 4; ++byte) to[4 * i + byte] = from[byte * count + i];
  }
}

std::string compressed(const Block& block) {
  std::string_view bytes = block.bytes;
  const Scratch<char> split(block.words ? bytes.size() : 0);
  if (block.words) {
    split_words(bytes.data(), bytes.size() / 4, split.data());
    bytes = {split.data(), split.size()};
  }
  const Scratch<char> out(ZSTD_compressBound(bytes.size()));
  const size_t size = ZSTD_compress(out.data(), out.size(), bytes.data(), bytes.size(), 1);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  return {out.data(), size};
}

}  // namespace

Digest digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

void write_pack(std::string_view record, std::span<const Block> blocks,
                FunctionRef<void(std::string_view)> write) {
  std::vector<std::string> payloads(blocks.size());
  parallel_for(blocks.size(), 1, [&](size_t i, size_t) { payloads[i] = compressed(blocks[i]); });

  ByteWriter head;
  head.count(blocks.size());
  for (size_t i = 0; i < blocks.size(); ++i)
    head.put(blocks[i].digest, uint64_t{blocks[i].bytes.size()}, uint64_t{payloads[i].size()},
             blocks[i].words);
  head.bytes += record;

  ByteWriter out{std::string(magic)};
  out.put(format_version);
  out.text(head.bytes);
  out.put(digest_of(out.bytes));
  write(out.bytes);
  for (const std::string& payload : payloads) write(payload);
}

std::optional<Pack> Pack::open(const std::string& path) {
  std::error_code problem;
  const std::filesystem::file_status status = std::filesystem::status(path, problem);
  if (is_directory(status) || is_other(status)) fail("cannot read '{}': it is not a regular file", path);
  const uintmax_t size = std::filesystem::file_size(path, problem);
  if (problem == std::errc::no_such_file_or_directory || problem == std::errc::not_a_directory)
    return std::nullopt;
  if (problem) fail("cannot read '{}': {}", path, problem.message());
  Pack pack;
  pack.path_ = path;
  pack.read_head(size);
  return pack;
}

Pack::Pack(std::string_view bytes) : bytes_(bytes) { read_head(bytes.size()); }

void Pack::read_head(uint64_t total_size) {
  require(total_size >= prefix_size + sizeof(Digest), "it is cut short");
  const std::string prefix = fetch(0, prefix_size);
  ByteReader start(prefix);
  require(start.take(magic.size()) == magic, "it does not start with Scree's signature");
  const auto version = start.get<uint32_t>();
  const auto head_size = start.get<uint64_t>();
  require(head_size <= total_size - prefix_size - sizeof(Digest), "it is cut short");

  const std::string bytes = fetch(0, prefix_size + head_size + sizeof(Digest));
  ByteReader whole(bytes);
  const std::string_view checked = whole.take(prefix_size + head_size);
  require(whole.get<Digest>() == digest_of(checked), "its checksum is wrong");
  if (version < 1 || version > format_version) {
    throw Error(
        fmt::format("{} version {} of the bake format, and this release reads versions 1 to {}",
                    path_.empty() ? "the bytes are in" : "'" + path_ + "' is in", version, format_version),
        "use a newer Scree");
  }

  ByteReader head(checked.substr(prefix_size));
  uint64_t offset = bytes.size();
  for (size_t left = head.count(sizeof(Digest) + 2 * sizeof(uint64_t) + 1); left > 0; --left) {
    Digest digest;
    Place place{.offset = offset};
    head.into(digest, place.size, place.stored_size, place.words);
    require(place.stored_size <= total_size - offset, "it is cut short");
    require(place.size / best_ratio <= place.stored_size && (!place.words || place.size % 4 == 0));
    offset += place.stored_size;
    places_.emplace(digest, place);
  }
  require(offset == total_size, "it has bytes after its end");
  record_ = head.rest();
}

std::string Pack::fetch(uint64_t offset, size_t size) const {
  if (path_.empty()) return std::string(bytes_.substr(offset, size));
  std::string bytes(size, '\0');
  // Opened anew each time, since a frame may draw on more files than a process can keep open.
  platform::File file;
  try {
    file = platform::File::open_to_read(path_);
    require(file.read_at(offset, bytes), "not all of it can be read");
  } catch (const std::system_error& problem) {
    require(problem.code() != std::errc::no_such_file_or_directory, "it was removed");
    require(!file.is_open(), "not all of it can be read");
    fail("cannot read '{}': {}", path_, problem.code().message());
  }
  return bytes;
}

std::vector<Digest> Pack::digests() const {
  std::vector<Digest> all;
  for (const auto& entry : places_) all.push_back(entry.first);
  return all;
}

size_t Pack::size_of(const Digest& digest) const {
  require(has(digest), "a part of it is missing");
  return places_.at(digest).size;
}

void Pack::read(const Digest& digest, std::span<char> out) const {
  require(size_of(digest) == out.size());
  const Place& place = places_.at(digest);
  const std::string stored = fetch(place.offset, place.stored_size);
  const Scratch<char> split(place.words ? out.size() : 0);
  const size_t size =
      ZSTD_decompress(place.words ? split.data() : out.data(), out.size(), stored.data(), stored.size());
  require(size == out.size(), "its checksum is wrong");
  if (place.words) join_words(split.data(), size / 4, out.data());
  require(digest_of({out.data(), size}) == digest, "its checksum is wrong");
}

}  // namespace scree::bake
