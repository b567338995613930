// A graph after lowering: groups are inlined, expressions are operations, and every value has a type.
// Zones and switches keep their structure, as steps whose operands run on demand.
#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/node/function.hpp"
#include "core/node/node.hpp"
#include "runtime/compile/zones.hpp"
#include "runtime/document/diagnostic.hpp"
#include "runtime/document/limits.hpp"

namespace scree {
struct Yaml;
}

namespace scree::ir {

using ValueId = uint32_t;
using OpId = uint32_t;
using ZoneId = uint32_t;
using EntryId = uint32_t;
/// No value, zone or entry. In place of a value it also means that an error was reported for it.
inline constexpr uint32_t none = UINT32_MAX;

/// What reading a geometry does with its physics world.
enum class WorldUse : uint8_t {
  Drop,   ///< The reader gets a snapshot.
  Take,   ///< The reader is its only owner from here on.
  Share,  ///< The world stays reachable from the value too, for a fork_world.
};

struct Operand {
  ValueId value = none;
  Place place;
  WorldUse world = WorldUse::Drop;
  /// Whether this link leads a world to a time_step.
  bool on_world_path = false;
  /// Whether it was written as a list, on a socket whose type was not yet known.
  bool is_list = false;
};

struct ValueInfo {
  OpId producer = none;
  StaticType type;
  /// Whether it reads `other`, and so has a value per pair of neighbors.
  bool per_pair = false;
};

/// What makes an operation's result change, which decides how often it runs.
struct Causes {
  enum Bit : uint8_t {
    Restart = 1,  ///< A simulation takes its world, so it must run again when that starts over.
    Frame = 2,
    Time = 4,
    DeltaTime = 8,
    Simulation = 16,
  };
  uint8_t bits = 0;
  /// The enclosing zones, by depth, from pass to pass of which it changes. One more than the limit,
  /// since following a simulation's clock moves zones into it.
  std::bitset<limits::nesting + 1> zones;
  bool operator==(const Causes&) const = default;
};

struct Op {
  enum class Kind : uint8_t {
    // These have a value without running.
    Constant,
    Input,
    Frame,
    Time,
    DeltaTime,
    Parameter,
    // Operands: the arguments.
    Widen,
    Function,
    Node,
    Switch,  ///< Operands: condition, then, else.
    Zone,    ///< Operands and outputs: see Zone.
  };

  bool runs() const { return kind > Kind::Parameter; }

  Kind kind = Kind::Constant;
  /// Left over from a try at a zone's body whose state types then widened.
  bool discarded = false;
  /// A node with an error. It has no operands, and is there so that its readers can be checked.
  bool faulty = false;
  /// The zone in whose body it was written.
  ZoneId zone = none;
  EntryId entry = none;
  /// Into Graph::constants, input_parts, sites or zones.
  uint32_t index = 0;
  ValueId first_output = none;
  uint32_t output_count = 1;
  Place place;
  /// A constant that is a field or an object keeps the function and the operands that it was folded from.
  std::vector<Operand> operands;
  const Function* function = nullptr;
  const scree::Node* node = nullptr;
  Causes causes;
};

struct Zone {
  /// A state item, or where it has no parameter one of the zone's `outputs`. Item i is output i of the
  /// zone's operation, and the number of passes comes last.
  struct Item {
    std::string name;
    ValueId parameter = none;
    /// It shows a node of the body to whoever inspects that, and is no part of the graph.
    bool is_probe = false;
  };

  /// The operands that come before the items'. The kind names their keys.
  static constexpr size_t passes = 0, stop = 1;
  /// For one of the `outputs`, the zero that it has when there was no pass.
  static size_t initial(size_t item) { return 2 + 2 * item; }
  static size_t next(size_t item) { return 3 + 2 * item; }
  static size_t item_of(size_t operand) { return operand / 2 - 1; }
  bool is_read_in_body(size_t operand) const {
    return operand == stop ? kind->stops_from_body : operand % 2 == 1;
  }

  const ZoneKind* kind = nullptr;
  ZoneId parent = none;
  uint32_t depth = 0;
  OpId op = none;
  /// The parameter `iteration`, or in a simulation the time at the end of the substep.
  ValueId clock = none;
  std::vector<Item> items;
};

/// Something that the graph's author wrote and would name: a node, an input, a state item, an output.
struct Entry {
  /// A named expression and a use of a group are nodes too.
  enum class Kind : uint8_t { Node, Zone, Input, Output, State, Next };

  bool is_zone() const { return kind == Kind::Zone; }

  Kind kind = Kind::Node;
  std::string name;
  /// For users: as written after `type:`, or a word such as "input".
  std::string type;
  EntryId parent = none;
  Place place;
  bool is_group = false;
  /// Written on a socket, whose name it bears.
  bool is_in_place = false;
  /// Left over from a try at a zone's body.
  bool is_discarded = false;
  /// Null for a state item and for a zone's `next`.
  const Yaml* written = nullptr;
  /// The constant that a node's `type`, or an input of type graph, came to.
  ValueId resolved_type = none;
};

/// That one entry's text names another. Unlike operands, these outlive the folding of constants.
struct Mention {
  EntryId reader = none;
  EntryId entry = none;
  /// Which of the entry's outputs.
  int output = 0;
  /// Where the reader is a group: the argument that it stands in.
  const Yaml* argument = nullptr;
};

/// A link as it was written, for diagrams.
struct Link {
  EntryId from = none;
  EntryId to = none;
  std::string output;
  std::string socket;
  ValueId value = none;
};

/// One of the values that an entry gives, for editors.
struct Given {
  EntryId entry = none;
  std::string name;
  ValueId value = none;
};

/// One of the values that stand for a graph's input.
struct InputPart {
  enum class Role : uint8_t {
    Value,
    IsSet,   ///< False picks a default that is computed.
    IsFile,  ///< True picks the geometry read from File.
    File,
  };
  uint32_t input = 0;
  Role role = Role::Value;
};

/// A fault that a node foresees in its geometry: see Check::error_at_step.
struct Foreseen {
  OpId op = none;
  std::string attribute;
  Diagnostic fault;
};

struct Graph {
  const StaticType& type(ValueId value) const { return values[value].type; }
  const Op& producer(ValueId value) const { return ops[values[value].producer]; }
  /// Null unless the value is known while compiling.
  const Value* constant(ValueId value) const {
    return value != none && producer(value).kind == Op::Kind::Constant ? &constants[producer(value).index]
                                                                       : nullptr;
  }
  bool is_simulation(const Op& op) const {
    return op.kind == Op::Kind::Zone && zones[op.index].kind->spans_frames();
  }
  /// Whether `zone` is `outer` or lies inside it.
  bool is_within(ZoneId zone, ZoneId outer) const;
  /// The zone in whose body an operand is read.
  ZoneId reading_zone(const Op& op, size_t operand) const {
    return op.kind == Op::Kind::Zone && zones[op.index].is_read_in_body(operand) ? op.index : op.zone;
  }
  /// Appends the operation with outputs of these types, and gives the first.
  ValueId add(Op op, std::span<const ValueInfo> outputs);

  /// The path by which users name an entry: `sim.stepped`.
  std::string label(EntryId entry) const;
  /// A note for each use of a group on the way to the entry, innermost first.
  std::vector<Diagnostic::Note> uses_of_groups(EntryId entry) const;

  std::vector<Op> ops;
  /// The operations, each after those that it reads.
  std::vector<OpId> order;
  std::vector<ValueInfo> values;
  std::vector<Value> constants;
  std::vector<InputPart> input_parts;
  std::vector<CallSite> sites;
  std::vector<Zone> zones;
  std::vector<Entry> entries;
  /// These three only with CompileOptions::keep_links.
  std::vector<Link> links;
  std::vector<Given> given;
  std::vector<std::pair<Place, EntryId>> references;
  std::vector<Mention> mentions;
  std::vector<Foreseen> foreseen;
  /// The scalars that were read as text, and not as expressions.
  std::vector<const Yaml*> texts;
  /// In the order of Program::outputs.
  std::vector<Operand> outputs;
  /// Nodes that the compiler made for this graph.
  std::vector<std::unique_ptr<scree::Node>> own_nodes;
};

/// The operands of a node's operation that lie on its `geometry` socket, as a range of indices.
std::pair<size_t, size_t> geometry_operands(const Graph& graph, const Op& op);
/// The value on its `geometry` output, or none.
ValueId geometry_output(const Op& op);
/// By operation: whether it is the reader, or feeds it directly or indirectly.
std::vector<bool> find_feeders(const Graph& graph, OpId reader, bool with_probes = false);

}  // namespace scree::ir
