// What the server can say of a document, as plain data. server.cpp puts it into the protocol's terms.
#pragma once

#include "tools/lsp/index.hpp"

namespace scree::lsp {

struct FileRange {
  auto operator<=>(const FileRange&) const = default;

  std::string path;
  Range range;
};

// problems.cpp

struct Problem {
  struct Related {
    FileRange place;
    std::string message;
  };
  struct Fix {
    std::string title;
    Range range;
    std::string text;
  };

  Range range;
  std::string message;
  bool is_warning = false;
  std::vector<Related> related;
  std::optional<Fix> fix;
};

/// Its own faults, those in its groups at their uses, and those that other open graphs meet in it.
std::vector<Problem> problems_of(const OpenDocument& document, Files& files);

// cards.cpp

/// The documentation of one thing.
struct Card {
  struct Table {
    std::string title;
    /// Code, and what it is.
    std::vector<std::pair<std::string, std::string>> rows;
  };

  bool empty() const { return code.empty(); }
  std::string written(bool as_markdown) const;

  std::string code;
  std::vector<std::string> paragraphs;
  std::vector<Table> tables;
};

/// The types that the compiler found for a document's names.
class Types {
 public:
  explicit Types(const Analysis& analysis);

  /// What a link can take from the symbol. A lone value has no name.
  std::vector<Socket> outputs(const Symbol& symbol) const;
  /// What a bare link gives, if that is known.
  std::optional<StaticType> main(const Symbol& symbol) const;

 private:
  const Analysis::Definition* find(const Symbol& symbol) const;

  /// By the names on the way to them, which outlast an edit as offsets do not.
  std::unordered_multimap<std::string, const Analysis::Definition*> definitions_;
};

Card card_of(const NodeType& type);
Card card_of(const Socket& socket);
Card card_of(const Vocabulary::Callable& function);
Card card_of(const Symbol& symbol, const Types& types);
/// Empty if there is nothing to say.
Card card_of(const Mark& mark, const File& file, const Types& types, const Vocabulary& vocabulary);
std::string type_text(StaticType type);
/// "input", "time_step", "state item".
std::string kind_text(const Symbol& symbol);

// completion.cpp

struct Completion {
  /// Numbered as in the protocol.
  enum class Kind : uint8_t {
    Function = 3,
    Field = 5,
    Variable = 6,
    Class = 7,
    Property = 10,
    File = 17,
    Choice = 20,
    Constant = 21
  };

  std::string label;
  Kind kind;
  std::string detail, documentation;
  /// The lowest come first.
  int rank = 0;
  /// What is inserted, and what the typed word is matched against, where they are not the label.
  std::string text, filter;
};

struct Completions {
  /// What each replaces.
  Range range;
  std::vector<Completion> items;
};

Completions complete(const OpenDocument& document, Position position, Files& files);

// navigation.cpp

std::vector<FileRange> definitions_of(const Mark& mark, const Index& index, Files& files);
std::vector<FileRange> references_to(const Mark& mark, const Index& index, Files& files,
                                     bool with_definition);
/// Throws Error, saying why, unless it is a name that the author gave.
void check_renamable(const Mark* mark);
/// The places that take the new name. Throws Error if it is no name, or would change what a graph means.
std::vector<FileRange> rename(const Mark& mark, const std::string& name, Files& files);

}  // namespace scree::lsp
