// "Save as defaults".
#pragma once

#include "runtime/api/settings.hpp"
#include "tools/view/server/files.hpp"

namespace scree::view {

/// Writes the settings of inputs into the graph's file, and gives their names. Throws Error, and then
/// writes nothing, unless the new text compiles and each default comes to the value that was set.
std::vector<std::string> save_defaults(const Program& program, std::span<const Setting> settings,
                                       Files& files);

}  // namespace scree::view
