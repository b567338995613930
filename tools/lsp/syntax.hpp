// YAML as an editor needs it. The compiler's parser stops at the first fault and does not say where a value
// ends. This one makes a tree of any text, and knows each part's exact extent. It judges nothing: what is an
// error, and whether an edit kept the meaning, is always asked of the compiler.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "tools/lsp/text.hpp"

namespace scree::lsp {

struct Syntax {
  enum class Kind : uint8_t { Empty, Scalar, List, Map, Alias };
  struct Entry {
    const Syntax* key;
    /// Empty where there is none.
    const Syntax* value;
    bool has_colon = true;
  };

  /// What an alias stands for, and otherwise itself.
  const Syntax& resolved() const { return aliased != nullptr ? *aliased : *this; }
  /// A mapping's entries with its merges applied. A word alone on its line counts as a key being typed.
  std::vector<Entry> mapping() const;
  /// The value for a key of `mapping`, resolved, or else an empty one.
  const Syntax& operator[](std::string_view key) const;

  Kind kind = Kind::Empty;
  /// The quote that a scalar opens with, or 0.
  char quote = 0;
  /// Whether it is a collection written with brackets.
  bool has_brackets = false;
  bool starts_line = false;
  /// Where its anchor or tag begins, and otherwise `span.begin`.
  uint32_t start = 0;
  Span span;
  /// Of a scalar: without quotes or a block's header.
  Span content;
  /// A scalar's content on one line, with its quotes unescaped.
  std::string text;
  std::string anchor;
  const Syntax* aliased = nullptr;
  std::vector<const Syntax*> items;
  /// As written.
  std::vector<Entry> entries;
};

struct SyntaxTree {
  /// The text must have line feeds only.
  explicit SyntaxTree(std::string_view text);
  SyntaxTree(const SyntaxTree&) = delete;
  SyntaxTree& operator=(const SyntaxTree&) = delete;

  std::deque<Syntax> nodes;
  const Syntax* root;
};

}  // namespace scree::lsp
