// What each word of a graph's text stands for. It goes by the text alone, and so also covers what the
// compiler does not reach: broken lines, the sockets of an unknown node, and a function that nothing calls.
#pragma once

#include <unordered_map>

#include "tools/lsp/workspace.hpp"

namespace scree::lsp {

/// What follows `type:`.
struct Callee {
  /// Null if it is unknown.
  const NodeType* type = nullptr;
  const File* group = nullptr;
};

struct Scope;

/// A name that the graph defines.
struct Symbol {
  enum class Kind : uint8_t { Input, Node, Function, Parameter, State, Value, Element, Output };

  Kind kind;
  std::string name;
  Span span;
  Syntax::Entry written;
  /// The named node that it is written in, if any.
  const Symbol* parent = nullptr;
  Callee callee;
  /// Of a zone: its state items and outputs.
  std::vector<const Symbol*> items;
};

struct Scope {
  /// Here or further out. Null if there is none.
  const Symbol* find(std::string_view name) const;

  const Scope* outer = nullptr;
  std::unordered_map<std::string_view, const Symbol*> names;
};

/// Where a name is defined.
struct Target {
  bool operator==(const Target&) const = default;

  const File* file = nullptr;
  Span span;
};

/// A word with a meaning.
struct Mark {
  enum class Role : uint8_t {
    Definition,  ///< Of `symbol`.
    Key,         ///< One of `callee`'s sockets, or of other fixed keys.
    Item,        ///< A key under `next`.
    Type,        ///< A node's type or a graph's name, which came to `callee`.
    Text,        ///< Literal text for `socket`.
    Link,        ///< After `$`. It names `symbol`.
    Member,      ///< After a dot, which follows a link to `symbol` or, if that is null, any other value.
    OfOther,     ///< After `other.`.
    Word,        ///< `time`, or a built-in attribute.
    Call,        ///< A built-in function.
    Attribute,   ///< A custom one, with its prefix.
  };

  Role role;
  Span span;
  const Scope* scope = nullptr;
  /// The named thing in whose value it stands.
  const Symbol* owner = nullptr;
  const Symbol* symbol = nullptr;
  Callee callee;
  /// For a key, the socket that it names. In a value, the socket that takes it. It may be null.
  const Socket* socket = nullptr;
  /// For the type of a node that is written in place, the socket that takes the node. It may be null.
  const Socket* outer_socket = nullptr;
  /// For a key, its mapping. Otherwise its scalar.
  const Syntax* syntax = nullptr;
  bool is_key = false, has_colon = false;
  /// Whether the key is a node's, which also has `type` and `description`.
  bool is_in_node = false;
  Target target;
};

class Index {
 public:
  Index(const File& file, Files& files);

  /// Null if the cursor touches no word.
  const Mark* at(uint32_t offset) const;
  const Symbol* defined_at(Span span) const;

  const File& file;
  std::deque<Symbol> symbols;
  /// What an alias stands for has marks for each place where it is used.
  std::vector<Mark> marks;

 private:
  class Builder;
  std::deque<Scope> scopes_;
  std::deque<Socket> sockets_;
};

}  // namespace scree::lsp
