#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/readers/readers.hpp"
#include "core/io/readers/scanning.hpp"
#include "core/mesh/mesh.hpp"

namespace scree::io {
namespace {

constexpr size_t header_size = 84, record_size = 50;

/// STL repeats each corner's place. Equal places within a solid become one point, so that faces connect.
class Welder {
 public:
  void begin_solid(std::string_view name) {
    known_ = {};
    solid_ = names_.row_of(name);
  }

  void add_corner(Place place) {
    if (corners_.size() % 16384 == 0) {
      check_canceled();
      constexpr size_t bytes_per_known = 64;
      require_memory(known_.size() * bytes_per_known + places_.size() * sizeof(Place) +
                     (solids_.size() + corners_.size() + counts_.size()) * sizeof(Word));
    }
    for (double& coordinate : place) coordinate += 0.0;  // Makes a negative zero positive.
    const auto [entry, is_new] = known_.try_emplace(place, int32_t(places_.size()));
    if (is_new) {
      places_.push_back(place);
      solids_.push_back(solid_);
    }
    corners_.push_back(entry->second);
    check_element_count(double(corners_.size()));
  }
  void add_face(int32_t corner_count) { counts_.push_back(corner_count); }

  Geometry finish(const Source& source) const {
    if (counts_.empty()) return {};
    warn_of_rounding(source, places_);
    Component mesh =
        make_mesh(round_places(places_, source.options), Array::of(counts_), Array::of(corners_));
    if (names_.table().size() > 1) {
      mesh.points().set(builtin::name.name, array_of_rows(Type::String, solids_, names_.table()));
    }
    return Geometry(std::move(mesh));
  }

 private:
  using Bits = std::array<uint64_t, 3>;
  struct Hash {
    size_t operator()(const Place& place) const {
      const auto bits = std::bit_cast<Bits>(place);
      return hash_combine(hash_combine(mix_bits(bits[0]), bits[1]), bits[2]);
    }
  };
  struct Equal {
    bool operator()(const Place& a, const Place& b) const {
      return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
    }
  };

  std::unordered_map<Place, int32_t, Hash, Equal> known_;
  std::vector<Place> places_;
  std::vector<int32_t> counts_, corners_;
  TableBuilder names_{Type::String};
  std::vector<Word> solids_;
  Word solid_ = 0;
};

bool is_comment(std::string_view word) {
  return word.starts_with('#') || word.starts_with(';') || word.starts_with("//");
}

class TextReader {
 public:
  TextReader(const Source& source, std::string_view text, Welder& welder)
      : source_(source), lines_(text), welder_(welder) {}

  void read() {
    while (lines_.next(line_)) {
      while (take_keyword()) continue;
    }
    if (in_facet_ || (in_solid_ && facets_ == 0))
      lines_.fail("the file ends before 'endsolid'", "it may have been cut short");
    if (in_solid_) source_.warn("it ends without 'endsolid'", "it may have been cut short");
    if (first_small_facet_ > 0) {
      source_.warn(fmt::format("facets with fewer than 3 vertices are left out, first on line {}",
                               first_small_facet_));
    }
    if (first_stray_line_ > 0)
      source_.warn(fmt::format("line {} is left out, as it is not STL", first_stray_line_));
  }

 private:
  /// False once the line is used up.
  bool take_keyword() {
    const std::string_view word = take_word(line_);
    if (word.empty() || is_comment(word)) return false;
    std::string keyword = lower_case(word);
    std::erase(keyword, '_');
    if (keyword == "end") keyword += lower_case(take_word(line_));
    if (keyword == "vertex") {
      corners_.push_back({lines_.take_number(line_), lines_.take_number(line_), lines_.take_number(line_)});
      in_facet_ = true;
    } else if (keyword == "solid" || keyword == "endsolid") {
      end_loop();
      in_solid_ = keyword == "solid";
      has_ended_ = !in_solid_;
      const std::string_view name = take_name();
      if (in_solid_) welder_.begin_solid(name);
    } else if (keyword == "facet" || keyword == "facetnormal") {
      end_loop();
      in_facet_ = true;
      if (keyword != "facet") skip_values();
    } else if (keyword == "endloop" || keyword == "endfacet") {
      end_loop();
    } else if (keyword == "normal" || keyword == "color") {
      skip_values();
    } else if (keyword != "outer" && keyword != "loop" && keyword != "outerloop") {
      if (!has_ended_) lines_.fail(excerpt(word) + " is not a word of STL");
      if (first_stray_line_ == 0) first_stray_line_ = lines_.number();
      return false;
    }
    return true;
  }

  /// The rest of the line, unless the facets follow on the same one.
  std::string_view take_name() {
    const std::string_view name = line_.substr(0, lower_case(line_).find(" facet normal "));
    line_.remove_prefix(name.size());
    return trim(name);
  }

  /// They are not used, so they may be missing or malformed.
  void skip_values() {
    for (std::string_view rest = line_;; line_ = rest) {
      const std::string word = lower_case(take_word(rest));
      if (word.empty() || word.starts_with("outer") || word.starts_with("end") || word == "vertex" ||
          word == "facet")
        return;
    }
  }

  void end_loop() {
    if (!std::exchange(in_facet_, false)) return;
    ++facets_;
    if (corners_.size() >= 3) {
      for (const Place& place : corners_) welder_.add_corner(place);
      welder_.add_face(int32_t(corners_.size()));
    } else if (first_small_facet_ == 0) {
      first_small_facet_ = lines_.number();
    }
    corners_.clear();
  }

  const Source& source_;
  Lines lines_;
  Welder& welder_;
  std::string_view line_;
  std::vector<Place> corners_;
  bool in_solid_ = false, in_facet_ = false, has_ended_ = false;
  size_t facets_ = 0, first_small_facet_ = 0, first_stray_line_ = 0;
};

bool is_text_stl(std::string_view text) {
  if (text.substr(0, 1024).find('\0') != std::string_view::npos) return false;
  Lines lines(text);
  for (std::string_view line; lines.next(line);) {
    const std::string word = lower_case(take_word(line));
    if (!word.empty() && !is_comment(word)) return word.starts_with("solid") || word == "facet";
  }
  return false;
}

void read_binary(const Source& source, Welder& welder) {
  const std::string_view bytes = source.bytes;
  if (bytes.size() < header_size)
    fail("it does not start with 'solid', and ends at byte {}, inside the header of a binary STL",
         bytes.size());
  const size_t count = load<uint32_t>(&bytes[80]), room = (bytes.size() - header_size) / record_size;
  if (count > room) {
    throw Error(fmt::format("the header announces {} triangles, but the file ends at byte {}, after {}",
                            count, bytes.size(), room),
                "it may have been cut short");
  }
  if (count > 0 && count < room &&
      bytes.find_first_not_of('\0', header_size + count * record_size) < bytes.size()) {
    source.warn(
        fmt::format("it holds more than the {} triangles that its header announces, and the rest is left out",
                    count),
        "if they are triangles, set the count at byte 80 to zero");
  }
  // Programs that stream their triangles leave the count at zero.
  for (size_t i = 0; i < (count > 0 ? count : room); ++i) {
    for (size_t corner = 1; corner <= 3; ++corner) {
      const char* at = &bytes[header_size + i * record_size + corner * 12];
      welder.add_corner({load<float>(at), load<float>(at + 4), load<float>(at + 8)});
    }
    welder.add_face(3);
  }
}

}  // namespace

Geometry read_stl(const Source& source) {
  const std::string_view bytes = source.bytes;
  Welder welder;
  std::string storage;
  // Binary files may start with "solid" too, but their size fits their count, and they hold zero bytes.
  const bool size_fits =
      bytes.size() >= header_size && bytes.size() == header_size + load<uint32_t>(&bytes[80]) * record_size;
  std::string_view text = size_fits ? "" : decode_text(bytes, storage);
  // Some programs pad a text with zero bytes.
  if (const std::string_view start = text.substr(0, text.find_last_not_of('\0') + 1);
      start.size() < text.size() && lower_case(start.substr(0, 1024)).find("vertex") != std::string::npos) {
    text = start;
  }
  if (is_text_stl(text)) {
    TextReader(source, text, welder).read();
  } else {
    read_binary(source, welder);
  }
  return welder.finish(source);
}

}  // namespace scree::io
