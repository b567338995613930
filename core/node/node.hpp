// A kind of node: its sockets, and what it does. Nodes hold no state, so one serves every graph and
// thread. A node's file declares its sockets as members, in order; the first output is the main one.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/function_ref.hpp"
#include "core/node/socket.hpp"

namespace scree {

/// What the compiler knows of a value.
struct StaticType {
  Type type = Type::Float;
  bool field = false;
  bool operator==(const StaticType&) const = default;
};

/// One use of a node in a graph, as Node::check sees it while the graph is compiled.
class Check {
 public:
  /// Whether the graph sets the socket.
  virtual bool given(const InputSocket& input) const = 0;
  /// The types of the socket's values: as many as it has, defaults included.
  virtual std::vector<StaticType> types(const InputSocket& input) const = 0;
  /// The socket's one value, if the graph wrote it as a literal or left it at a literal default.
  virtual std::optional<Value> literal(const InputSocket& input) const = 0;
  /// For a socket of any type: reads its values as this type, or reports that they are not.
  virtual void convert(const InputSocket& input, Type type) = 0;
  /// Required for an output of any type. Also says when a field output is in fact single.
  virtual void set_type(const OutputSocket& output, StaticType type) = 0;
  /// Reports a fault at the socket, or at the node if that is null or not given.
  virtual void error(const InputSocket* input, std::string message, std::string hint) = 0;

  /// Whether each of the socket's values is the output of one of these nodes.
  virtual bool is_made_by(const InputSocket& input, std::initializer_list<std::string_view> nodes) const = 0;
  /// The same, or is made by other nodes from such an output.
  virtual bool comes_from(const InputSocket& input, std::initializer_list<std::string_view> nodes) const = 0;
  /// Reports a fault that a time_step will raise, unless a node on the way there sets the attribute or a
  /// shape.
  virtual void error_at_step(const InputSocket& input, std::string attribute, std::string message,
                             std::string hint) = 0;
  /// Gives the node zero on this socket, so that it does not run again when the socket's value changes.
  virtual void ignore(const InputSocket& input) = 0;

  /// Whether any value of these sockets is a field.
  bool takes_a_field(std::initializer_list<const InputSocket*> inputs) const;
  /// Reports a fault unless exactly one of the sockets is given.
  void require_one_of(const Node& node, std::initializer_list<const InputSocket*> inputs);
  /// Reports a fault if both sockets are given.
  void forbid_both(const Node& node, const InputSocket& a, const InputSocket& b);

 protected:
  ~Check() = default;
};

/// One use of a node in a program: where its values lie among a call's arguments.
struct CallSite {
  /// Input i has the arguments from first[i] up to first[i + 1].
  std::vector<uint32_t> first;
  /// For each argument: its key, on a socket that is a mapping.
  std::vector<std::string> labels;
  std::vector<bool> wanted;
};

/// One run of a node. The compiler has checked and converted every input.
class Call {
 public:
  struct Memo {
    uint64_t key = 0;
    std::shared_ptr<const void> value;
  };

  Call(const Node& node, const CallSite& site, std::span<Value> arguments, std::span<Value> results,
       Memo& memo)
      : node_(node), site_(site), arguments_(arguments), results_(results), memo_(memo) {}

  std::span<Value> values(const InputSocket& input) const {
    return arguments_.subspan(site_.first[input.index],
                              site_.first[input.index + 1] - site_.first[input.index]);
  }
  std::span<const std::string> labels(const InputSocket& input) const {
    return std::span(site_.labels).subspan(site_.first[input.index], values(input).size());
  }
  bool has(const InputSocket& input) const { return !values(input).empty(); }

  template <class T>
  T get(const Input<T>& input) const {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(choice(input));
    } else if constexpr (requires { typename T::allocator_type; } && !std::is_same_v<T, std::string>) {
      T many;
      for (const Value& value : values(input)) many.push_back(value.as<typename T::value_type>());
      return many;
    } else {
      return values(input)[0].template as<T>();
    }
  }
  template <class T>
  std::optional<T> find(const Input<T>& input) const {
    return has(input) ? std::optional<T>(get(input)) : std::nullopt;
  }
  /// The geometry to edit. If nothing else reads it, its arrays are not shared and edits copy nothing.
  Geometry take(const Input<Geometry>& input) const { return std::move(values(input)[0].edit_geometry()); }

  /// Whether anything reads the output. One that nothing reads need not be set.
  bool wants(const OutputSocket& output) const { return site_.wanted[output.index]; }
  template <class T>
  void set(const Output<T>& output, std::type_identity_t<T> value) const {  // NOLINT(*-value-param)
    results_[output.index] = Value(std::move(value));
  }
  std::span<Value> results() const { return results_; }

  /// What `make` gave on this node's last run if the key is the same, else its new result. For work
  /// derived from an input that seldom changes, keyed by Component::version.
  template <class T>
  Shared<T> memo(uint64_t key, FunctionRef<Shared<T>()> make) const {
    if (!memo_.value || memo_.key != key) memo_ = {key, make()};
    return std::static_pointer_cast<const T>(memo_.value);
  }
  /// For a memo that each run builds from the one before.
  void replace_memo(std::shared_ptr<const void> value) const { memo_.value = std::move(value); }

 private:
  size_t choice(const InputSocket& input) const;

  const Node& node_;
  const CallSite& site_;
  std::span<Value> arguments_;
  std::span<Value> results_;
  Memo& memo_;
};

/// What a node does with a live physics world. Only the input named `geometry` ever receives one, and
/// only the output named `geometry` gives one.
enum class WorldRole : uint8_t {
  Carries,  ///< Never sees it: the runtime moves it from that input (any of many) to that output.
  Creates,  ///< Sets Geometry::world on its output.
  Steps,    ///< Receives it, and passes it on.
  Forks,    ///< Borrows it, and gives a new one.
  Drops,
};

class Node {
 public:
  Node(std::string name, std::string summary) : name(std::move(name)), summary(std::move(summary)) {}
  virtual ~Node() = default;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  /// Faults that the sockets' declarations cannot express, and the types of sockets of any type.
  virtual void check(Check& /*check*/) const {}
  /// Equal inputs must give equal outputs. Throws Error for bad input.
  virtual void run(Call& call) const = 0;

  std::string name;
  std::string summary;
  /// More for the reference, in Markdown: formulas and limits.
  std::string details;
  /// The reference's chapter. The registry sets it.
  std::string category;
  /// What tells it from another node of the same name, if there can be one. Cached results are kept under
  /// both.
  std::string variant;
  WorldRole world_role = WorldRole::Carries;
  std::vector<Socket> inputs;
  std::vector<Socket> outputs;
};

}  // namespace scree
