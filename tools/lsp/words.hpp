// The words in a scalar, whether or not it is a whole expression yet.
#pragma once

#include "tools/lsp/index.hpp"

namespace scree::lsp {

struct Word {
  Mark::Role role;
  Span span;
  /// For a member: it directly follows the word before. For a text: it is compared with that word.
  bool is_attached = false;
};

/// With `is_text` it reads the scalar as a string socket does: as a link, or as text with `${...}` in it.
std::vector<Word> words_in(const Syntax& scalar, const Text& text, bool is_text);

}  // namespace scree::lsp
