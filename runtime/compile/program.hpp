// A compiled graph. It is immutable, so any number of instances on any threads share one.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/node/registry.hpp"
#include "runtime/compile/ir.hpp"
#include "runtime/document/yaml.hpp"

namespace scree {

/// The version of the graph format that this release writes about and reads.
inline constexpr int graph_format_version = 1;

struct Frames {
  int start = 1;
  int end = 1;
  double fps = 24;
};

/// The names of the types that an input may have.
std::vector<std::string> input_types();
/// The sockets of read_geometry that a geometry input may set for its file.
inline constexpr std::array reading_keys{"up", "scale", "recenter", "pieces", "sequence", "exact"};

struct InputInfo {
  /// The value as this input's type. Throws Error if it has another type or is out of range. A geometry
  /// input also takes a path.
  Value admit(const Value& value) const;

  std::string name;
  Type type = Type::Float;
  bool field = false;
  bool required = false;
  std::string description;
  /// As it was written.
  std::string default_text;
  /// Absent if the input is required or its default is computed. For a geometry it may be a path.
  std::optional<Value> default_value;
  std::optional<double> min, max;
  std::vector<std::string> choices;
  /// Whether a file for it is always read with `pieces`.
  bool pieces = false;
  Place place;
};

struct OutputInfo {
  std::string name;
  StaticType type;
};

struct CompileOptions {
  /// The paths for inputs of type `graph`, which must be known now. Other names are ignored.
  std::map<std::string, std::string> graph_inputs;
  /// Sockets, as in `sim.stepped.substeps`, with the text that stands in for what the graph has there.
  std::vector<std::pair<std::string, std::string>> overrides;
  /// A node's label, perhaps with an output: `sim.stepped.contacts`. Its value becomes the only output.
  std::string probe;
  /// Values that become further outputs, after the graph's own: see `tap_name`. The entries are those of a
  /// program that was compiled from the same text.
  struct Tap {
    ir::EntryId entry;
    /// Empty for a lone value.
    std::string output;
    bool operator==(const Tap&) const = default;
  };
  std::vector<Tap> taps;
  /// Whether to keep what diagrams and editors need of the text.
  bool keep_links = false;
  /// Stops once the inputs and outputs are known, as for a group that gets its world from its caller.
  bool interface_only = false;
};

/// A name that no graph can give an output.
inline std::string tap_name(size_t tap) { return "<tap " + std::to_string(tap) + ">"; }

struct Code;

struct Program {
  /// Throws Error, with a suggestion, if there is none of that name.
  size_t input_index(std::string_view name) const;
  size_t output_index(std::string_view name) const;

  std::string path;
  std::string description;
  Frames frames;
  std::vector<InputInfo> inputs;
  std::vector<OutputInfo> outputs;

  ir::Graph graph;
  /// The instructions for all outputs. Null if a required `graph` input was not given.
  std::shared_ptr<const Code> code;
  std::shared_ptr<const Registry> registry;
  /// The graph's file and its groups', which all places point into.
  std::vector<std::unique_ptr<Document>> documents;
};

/// Both throw GraphError with all of the graph's errors. Files are read through the current Execution.
std::shared_ptr<const Program> compile_file(const std::string& path, std::shared_ptr<const Registry> registry,
                                            const CompileOptions& options = {});
/// `path` names the text in messages, and is what its own paths are relative to.
std::shared_ptr<const Program> compile_text(std::string_view text, const std::string& path,
                                            std::shared_ptr<const Registry> registry,
                                            const CompileOptions& options = {});

/// The value that a literal, as typed on a command line, gives one of the program's inputs. Throws Error.
Value parse_input(const Program& program, std::string_view name, const std::string& text);

}  // namespace scree
