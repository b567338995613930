// Values as JSON.
#pragma once

#include "core/node/value.hpp"

namespace scree::cli {

/// Streams to standard output, as a geometry may be large.
void print_json(const Value& value);

}  // namespace scree::cli
