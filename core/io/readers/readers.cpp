#include "core/io/readers/readers.hpp"

#include <algorithm>
#include <limits>

#include "core/base/execution.hpp"
#include "core/base/files.hpp"
#include "core/geometry/builtin.hpp"

namespace scree::io {
namespace {

double center_of(std::span<const Place> places, int axis, const ReadOptions& options) {
  if (!options.recenter) return 0;
  double low = std::numeric_limits<double>::infinity(), high = -low;
  for (const Place& place : places) {
    if (!std::isfinite(place[axis])) continue;
    low = std::min(low, place[axis]);
    high = std::max(high, place[axis]);
  }
  return low <= high ? low / 2 + high / 2 : 0;
}

}  // namespace

bool may_not_be_finite(const Word* plane, size_t begin, size_t end) {
  constexpr Word exponent = 0x7F800000, one = 0x00800000;
  std::array<Word, Array::padding> carries{};
  for (size_t block = begin; block < end; block += carries.size()) {
#pragma GCC unroll 16
    for (size_t i = 0; i < carries.size(); ++i) carries[i] |= (plane[block + i] & exponent) + one;
  }
  return std::ranges::any_of(carries, [](Word carry) { return carry >> 31U != 0; });
}

void Source::warn(const std::string& message, const std::string& hint) const {
  const std::string text = fmt::format("'{}': {}", path, message);
  if (kept_warnings == nullptr) return scree::warn(text, hint);
  kept_warnings->emplace_back(text, hint);
}

float bounding_radius(const Component& mesh, Vector scale) {
  const Array places = read(mesh.points(), builtin::position);
  float radius = 0;
  for (size_t i = 0; i < places.size(); ++i)
    radius = std::max(radius, length(places.view<Vector>()[i] * scale));
  return radius;
}

Array round_places(std::span<const Place> places, const ReadOptions& options) {
  Array positions(Type::Vector, places.size());
  for (int axis = 0; axis < 3; ++axis) {
    const double center = center_of(places, axis, options);
    auto* out = positions.edit_plane<float>(axis);
    for (const Place& place : places) *out++ = float(place[axis] - center);
  }
  return positions;
}

void warn_of_rounding(const Source& source, std::span<const Place> places) {
  std::array<Rounding, 3> axes;
  for (int axis = 0; axis < 3; ++axis) {
    const double center = center_of(places, axis, source.options);
    for (const Place& place : places) axes[axis].add(place[axis] - center);
  }
  warn_of_rounding(source, axes);
}

void warn_of_rounding(const Source& source, std::span<const Rounding> axes) {
  const Rounding* worst = Rounding::worst_of(axes);
  if (worst == nullptr) return;
  if (source.options.recenter) {
    source.warn("its points lie too far apart for 32 bits, even about their center: " + worst->example(),
                "if a few strays are the cause, remove them with the tool clean_points");
  } else {
    source.warn(
        "its positions lose detail in 32 bits, which `recenter: true` would keep: " + worst->example(),
        "set that where it is read; for a table or PLY, `exact: true` writes it again as it came");
  }
}

std::shared_ptr<const Image> checked_image(const Source& source, Image image) {
  if (image.is_png() || image.is_jpeg()) return std::make_shared<const Image>(std::move(image));
  source.warn(fmt::format("the texture '{}' is left out, as it is not a PNG or a JPEG", image.name));
  return nullptr;
}

std::shared_ptr<const Image> read_image(const Source& source, const std::string& file,
                                        std::string reference) {
  std::ranges::replace(reference, '\\', '/');
  const std::string name = reference.substr(reference.rfind('/') + 1);
  // Exporters often write a path on the author's machine, while the image travels beside the file.
  for (const std::string& candidate : {reference, name}) {
    try {
      const FileContents contents = read_file(path_beside(file, candidate));
      return checked_image(source, {name.substr(0, name.rfind('.')), std::string(contents.view())});
    } catch (const Error& error) {
      if (candidate != name) continue;
      source.warn(fmt::format("a texture is left out: {}", error.what()));
      break;
    }
  }
  return nullptr;
}

}  // namespace scree::io
