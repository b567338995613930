// A node's sockets. One declaration gives the C++ type that the node reads, the checks that the
// compiler makes, and the entries in the reference and the schema.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/node/value.hpp"

namespace scree {

class Node;

/// What an input takes where the graph gives nothing.
struct Default {
  enum class Kind : uint8_t { Written, Required, Optional, Hidden };

  /// As a graph would write it: "1", "[0, 0, 1]", "delta_time", "empty".
  Default(const char* text) : text(text) {}
  Default(std::string text, Kind kind = Kind::Written) : text(std::move(text)), kind(kind) {}

  std::string text;
  Kind kind = Kind::Written;
};

inline Default required() { return {"", Default::Kind::Required}; }
/// The node asks Call::has. A socket for many is then empty.
inline Default omissible() { return {"", Default::Kind::Optional}; }
/// An input that graphs cannot see or set. It is how a node reads `time` or `delta_time`.
inline Default hidden(const char* expression) { return {expression, Default::Kind::Hidden}; }

struct Socket {
  enum class Form : uint8_t {
    One,
    Many,
    Pairs,       ///< A list of [int, int], which the node reads as one list of ints.
    Attributes,  ///< A mapping from attribute to value.
    Keys,        ///< A mapping from number to single value.
  };

  std::string name;
  /// None takes or gives several types, and Node::check settles which.
  std::optional<Type> type;
  /// Whether it takes, or may give, a field.
  bool field = false;
  Form form = Form::One;
  Default fallback = required();
  std::string description;
  /// For a string: the texts that it allows.
  std::vector<std::string> choices;
};

/// Input<Named> is a mapping from attribute to value, with the values converted to the attributes' types.
struct Named {};
/// Input<Keyed> is a mapping from number to value. Call::labels gives the numbers as they were written.
struct Keyed {};
/// Input<IndexPairs> reads as {a0, b0, a1, b1, ...}.
struct IndexPairs : std::vector<int32_t> {};

/// The type, `field` and form of a socket whose C++ type is T.
template <class T>
Socket socket_for() {
  if constexpr (std::is_same_v<T, Value>) {
    return {};
  } else if constexpr (std::is_same_v<T, AnyField>) {
    return {.field = true};
  } else if constexpr (std::is_same_v<T, Named>) {
    return {.field = true, .form = Socket::Form::Attributes};
  } else if constexpr (std::is_same_v<T, Keyed>) {
    return {.form = Socket::Form::Keys};
  } else if constexpr (std::is_same_v<T, IndexPairs>) {
    return {.type = Type::Int, .form = Socket::Form::Pairs};
  } else if constexpr (std::is_enum_v<T>) {
    return {.type = Type::String};
  } else if constexpr (std::is_base_of_v<AnyField, T>) {
    return {.type = []<class U>(const Field<U>*) { return type_of<U>; }(static_cast<const T*>(nullptr)),
            .field = true};
  } else if constexpr (requires { typename T::allocator_type; } && !std::is_same_v<T, std::string>) {
    Socket socket = socket_for<typename T::value_type>();
    socket.form = Socket::Form::Many;
    return socket;
  } else {
    return {.type = type_of<T>};
  }
}

/// An input's place among its node's inputs.
struct InputSocket {
  InputSocket(Node* node, Socket socket);
  InputSocket(Node* node, Socket kind, const char* name, Default fallback, const char* description,
              std::vector<std::string> choices);
  size_t index;
};

struct OutputSocket {
  OutputSocket(Node* node, Socket socket);
  OutputSocket(Node* node, Socket kind, const char* name, const char* description);
  size_t index;
};

/// T is a value's type, Field<T>, Shared<T>, std::vector<T> for many, an enum whose enumerators follow
/// `choices`, Value or AnyField for any type, or one of Named, Keyed and IndexPairs.
template <class T>
struct Input : InputSocket {
  Input(Node* node, const char* name, Default fallback, const char* description,
        std::vector<std::string> choices = {})
      : InputSocket(node, socket_for<T>(), name, std::move(fallback), description, std::move(choices)) {}
};

template <class T>
struct Output : OutputSocket {
  Output(Node* node, const char* name, const char* description)
      : OutputSocket(node, socket_for<T>(), name, description) {}
};

}  // namespace scree
