#include "core/io/readers/readers.hpp"

#include <algorithm>
#include <limits>

#include "core/base/execution.hpp"
#include "core/base/files.hpp"

namespace scree::io {

void Source::warn(const std::string& message, const std::string& hint) const {
  scree::warn(fmt::format("'{}': {}", path, message), hint);
}

Array round_places(std::span<const Place> places, const ReadOptions& options) {
  Array positions(Type::Vector, places.size());
  for (int axis = 0; axis < 3; ++axis) {
    double low = std::numeric_limits<double>::infinity(), high = -low;
    for (const Place& place : places) {
      if (!options.recenter || !std::isfinite(place[axis])) continue;
      low = std::min(low, place[axis]);
      high = std::max(high, place[axis]);
    }
    const double center = low <= high ? low / 2 + high / 2 : 0;
    auto* out = positions.edit_plane<float>(axis);
    for (const Place& place : places) *out++ = float(place[axis] - center);
  }
  return positions;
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
