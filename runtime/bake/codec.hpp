// How bakes hold each type of object, and which components and domains version 1 had places for.
#pragma once

#include <algorithm>

#include "runtime/bake/decoder.hpp"

namespace scree::bake {

/// Each is a file in codecs/, and a line in codec.cpp. `read` must trust nothing.
struct Codec {
  Type type;
  void (*write)(Encoder& encoder, ByteWriter& out, const Object& object);
  ObjectPtr (*read)(Decoder& decoder, ByteReader& in);
  /// Whether its block holds the numbers of orders, which depend on what else is in the frame.
  bool holds_orders = false;
};

extern const Codec material_codec, neighbors_codec, prototype_codec, sdf_codec, shape_codec,
    soft_volume_codec;

/// Null for a type without one. That of a geometry is for the Prototype in an array's table.
const Codec* find_codec(Type type);

/// A geometry with only these components and domains is written in version 1's layout, so that its digest
/// stays the same. Others are written by name.
inline constexpr std::array fixed_components{ComponentKind::Points, ComponentKind::Mesh,
                                             ComponentKind::Physics};
inline constexpr std::array fixed_domains{Domain::Point, Domain::Edge, Domain::Face, Domain::Corner};
/// In place of the type's name, for a geometry whose components go by name.
inline constexpr std::string_view named_components = "components";

template <class T>
std::string_view bytes_of(const T* first, size_t count) {
  return {reinterpret_cast<const char*>(first), count * sizeof(T)};
}

inline void require_range(std::span<const int32_t> values, int64_t least, size_t limit) {
  require(std::all_of(values.begin(), values.end(),
                      [&](int32_t value) { return value >= least && value < static_cast<int64_t>(limit); }));
}

}  // namespace scree::bake
