// How large a graph may be. The limits keep the stack, the memory and the wait for a refusal bounded.
#pragma once

#include <cstddef>

namespace scree::limits {

inline constexpr size_t graph_file_bytes = size_t{64} << 20U;
/// Of YAML, of an expression, and of zones and groups.
inline constexpr size_t nesting = 256;
/// After groups and aliases are expanded.
inline constexpr size_t nodes = 200'000;
/// The values that a file's aliases may stand for, beyond those written out.
inline constexpr size_t aliased_values = 4'000'000;
/// Literals, links and operators, after groups and aliases are expanded.
inline constexpr size_t operations = 4'000'000;
inline constexpr size_t errors = 100;

}  // namespace scree::limits
