// Scree's own modules, which lie in lib/scree and are loaded when they are first needed.
#pragma once

#include "core/platform/library.hpp"

namespace scree::platform {

/// Gives an address, or else a fault.
LibrarySymbol load_module(const char* file_name, const char* symbol);

}  // namespace scree::platform
