// Turns geometry and fields into the messages that a tab's viewport shows.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/node/value.hpp"

namespace scree::view {

/// Of a field, a single value, or a soft volume, whose strength it is.
AnyField field_of(const Value& value);

/// Each may be null.
struct Shown {
  const Geometry* geometry = nullptr;
  const Geometry* contacts = nullptr;
  /// A field, a single value that could be one, or a soft volume. With it, `geometry` is its context: it
  /// gives the bounds, and the elements for a field that needs some.
  const Value* field = nullptr;
};

/// One for each tab. It remembers what the tab holds, so that meshes, textures and arrays that did not change
/// go once. The tab must get every message, in order.
class SceneEncoder {
 public:
  /// The tab keeps this many bytes that the scene no longer shows, in case they come back.
  static constexpr size_t spare_bytes = size_t{32} << 20U;

  SceneEncoder();
  ~SceneEncoder();
  SceneEncoder(SceneEncoder&&) noexcept;
  SceneEncoder& operator=(SceneEncoder&&) noexcept;

  /// Runs inside an Execution. Throws Error for a bad look or a field that cannot be shown. Whatever it
  /// throws, it still knows what the tab holds.
  std::string encode(const Shown& shown, std::string_view look_json);

 private:
  struct Private;
  std::unique_ptr<Private> private_;
};

}  // namespace scree::view
