// Values as JSON, and as a line or two for people.
#pragma once

#include <string>

#include "core/node/value.hpp"

namespace scree::cli {

/// Streams to standard output, as a geometry may be large.
void print_json(const Value& value);
std::string summary_of(const Value& value);

}  // namespace scree::cli
