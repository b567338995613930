// Feeds bytes to one of our parsers. Whatever they are, the answer must be a result or an error.
#pragma once

#include <string>
#include <string_view>

#include "runtime/api/standard.hpp"

namespace scree::test {

const std::shared_ptr<const Registry>& shared_registry();

inline constexpr const char* everything = "tests/fuzz/everything.yaml";
const std::string& everything_text();

/// The target is graph, expression, bake, bake_2, lsp, viewer, or the extension of a geometry file. Gives the
/// error's message, or nothing for a result.
std::string fuzz(const std::string& target, std::string_view bytes);

}  // namespace scree::test
