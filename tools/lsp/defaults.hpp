// "Save as defaults": a graph's text with other defaults, and all else as its author wrote it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace scree::lsp {

/// Sets the `default` of each named input to a YAML literal. Comments, layout, a byte-order mark and line
/// ends stay, and so does each value that shared a default through an alias. Throws Error.
std::string with_defaults(std::string_view text, const std::string& path,
                          std::span<const std::pair<std::string, std::string>> literals);

}  // namespace scree::lsp
