#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/mesh.hpp"
#include "core/io/readers/readers.hpp"
#include "core/io/readers/scanning.hpp"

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

  Geometry finish(const ReadOptions& options) const {
    if (counts_.empty()) return {};
    Component mesh = make_mesh(round_places(places_, options), Array::of(counts_), Array::of(corners_));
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

void read_text(std::string_view text, Welder& welder) {
  Lines lines(text);
  bool in_solid = false;
  int32_t corners = 0;
  for (std::string_view line; lines.next(line);) {
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
      const std::string keyword = lower_case(word);
      if (keyword == "solid" || keyword == "endsolid") {
        in_solid = keyword == "solid";
        if (corners > 0) lines.fail("the facet before has no 'endloop'");
        if (in_solid) welder.begin_solid(trim(line));
        line = {};
      } else if (keyword == "vertex") {
        welder.add_corner({lines.take_number(line), lines.take_number(line), lines.take_number(line)});
        ++corners;
      } else if (keyword == "endloop") {
        if (corners < 3) lines.fail(fmt::format("the facet has {} vertices, and needs 3", corners));
        welder.add_face(std::exchange(corners, 0));
      } else if (keyword == "normal" || keyword == "color") {
        for (int i = 0; i < 3; ++i) take_word(line);
      } else if (keyword != "facet" && keyword != "outer" && keyword != "loop" && keyword != "endfacet") {
        lines.fail(excerpt(word) + " is not a word of STL");
      }
    }
  }
  if (in_solid || corners > 0) lines.fail("the file ends before 'endsolid'", "it may have been cut short");
}

void read_binary(std::string_view bytes, Welder& welder) {
  if (bytes.size() < header_size)
    fail("it does not start with 'solid', and ends at byte {}, inside the header of a binary STL",
         bytes.size());
  const size_t count = load<uint32_t>(&bytes[80]), room = (bytes.size() - header_size) / record_size;
  if (count > room) {
    throw Error(fmt::format("the header announces {} triangles, but the file ends at byte {}, after {}",
                            count, bytes.size(), room),
                "it may have been cut short");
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
  const std::string_view text = size_fits ? "" : decode_text(bytes, storage);
  if (lower_case(trim(text).substr(0, 5)) == "solid" &&
      text.substr(0, 1024).find('\0') == std::string_view::npos) {
    read_text(text, welder);
  } else {
    read_binary(bytes, welder);
  }
  return welder.finish(source.options);
}

}  // namespace scree::io
