#include "tools/view/assets.hpp"

#include "core/base/error.hpp"

// The assembler reads the files in an instant, where the compiler would spend a minute on them as arrays.
#define SCREE_EMBED(symbol, file)                                                               \
  asm(".pushsection .rodata\n" #symbol ": .incbin \"" SCREE_PAGE_FOLDER "/" file "\"\n" #symbol \
      "_end:\n.popsection");                                                                    \
  extern "C" __attribute__((visibility("hidden"))) const char symbol[], symbol##_end[]

// NOLINTBEGIN(bugprone-macro-parentheses)
SCREE_EMBED(page_main_js, "main.js");
SCREE_EMBED(page_main_css, "main.css");
SCREE_EMBED(page_player_js, "player.js");
SCREE_EMBED(page_player_css, "player.css");
// NOLINTEND(bugprone-macro-parentheses)

namespace scree::view {

std::string_view asset(std::string_view name) {
  if (name == "main.js") return {page_main_js, page_main_js_end};
  if (name == "main.css") return {page_main_css, page_main_css_end};
  if (name == "player.js") return {page_player_js, page_player_js_end};
  if (name == "player.css") return {page_player_css, page_player_css_end};
  return {};
}

void require_page(std::string_view user) {
  if (!asset("main.js").empty()) return;
  throw Error(fmt::format("{} needs the viewer's page, and this Scree was built without it", user),
              "the page needs Node.js 18 or later, and npm's packages: once npm can reach them, "
              "remove build/without-page and run tools/setup");
}

}  // namespace scree::view
