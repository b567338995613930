// The bundled page, which is part of the program.
#pragma once

#include <string_view>

namespace scree::view {

/// One of main.js, main.css, player.js and player.css. Empty for another name, or if the page was not built.
std::string_view asset(std::string_view name);

/// Throws Error, which says what is missing, if the page was not built. `user` is what needs it.
void require_page(std::string_view user);

}  // namespace scree::view
