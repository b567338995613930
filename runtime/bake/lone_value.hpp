// One value as a pack of its own, for a host to store or send.
#pragma once

#include "core/node/value.hpp"

namespace scree::bake {

std::string save_value(const Value& value);
/// Throws Error for bytes that save_value did not give.
Value restore_value(std::string_view bytes);

}  // namespace scree::bake
