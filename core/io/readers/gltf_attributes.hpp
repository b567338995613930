// What a glTF says beyond its own vocabulary, as attributes: `_CUSTOM` accessors and nodes' extras.
#pragma once

#include "core/io/readers/gltf_file.hpp"

namespace scree::io {

/// The columns from `first` on, as many as the type has planes; zero past the last.
Array as_array(const GltfValues& values, Type type, size_t first = 0);

/// Sets the attribute for a semantic that starts with an underscore. `taken` are the built-ins that the file
/// gives in another way.
void add_custom(GltfFile& file, Attributes& points, std::string_view semantic, const JsonValue& accessor,
                const GltfValues& values, std::span<const std::string_view> taken);

/// A row for each of these nodes. The first node to use a name settles whether it is text.
Attributes read_extras(GltfFile& file, std::span<const size_t> nodes,
                       std::span<const std::string_view> taken);

}  // namespace scree::io
