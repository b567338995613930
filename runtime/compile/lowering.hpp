// Turns a document into an ir::Graph, checking every name and type on the way. Its parts are in
// the files lower_*.cpp.
#pragma once

#include <initializer_list>
#include <map>
#include <unordered_map>

#include "runtime/compile/builder.hpp"
#include "runtime/compile/program.hpp"
#include "runtime/compile/scope.hpp"
#include "runtime/document/expression.hpp"

namespace scree {

class Lowering {
 public:
  Lowering(Program& program, const CompileOptions& options, Report& report)
      : program_(program),
        options_(options),
        graph_(program.graph),
        build_(graph_, *program.registry, report),
        probed_(1 + options.taps.size()) {}

  /// Fills in the program's graph, frames, inputs and outputs.
  void lower_program(std::string_view text);
  /// A value written with no graph around it.
  ir::ValueId lower_literal(const Yaml& yaml, const InputInfo& input);
  /// False if a required `graph` input was not given, so that part of the graph is unknown.
  bool is_complete() const { return complete_; }

 private:
  using ValueId = ir::ValueId;
  /// The values found so far for the probe, and then for each tap.
  using Probed = std::vector<std::optional<ValueId>>;

  /// Sets a variable for the length of a block.
  template <class T>
  class Setting {
   public:
    Setting(T& variable, T value) : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
    ~Setting() { variable_ = std::move(before_); }
    Setting(const Setting&) = delete;
    Setting& operator=(const Setting&) = delete;

   private:
    T& variable_;
    T before_;
  };

  /// A graph's file, with what is the same for every use of it.
  struct GraphFile {
    const Yaml* root = nullptr;
    std::vector<InputInfo> inputs;
    bool in_use = false;
  };
  /// The values that a group's caller gave, by input.
  using Arguments = std::vector<std::optional<ValueId>>;
  struct Caller {
    GraphFile* file;
    /// Null for the program's own graph.
    const Arguments* arguments;
  };

  /// A socket whose value the compiler gives.
  using Preset = std::pair<std::string_view, ValueId>;
  /// While it lives, what is lowered goes into a zone's body.
  struct Body {
    Setting<ir::ZoneId> zone;
    Setting<Scope*> scope;
  };

  // lower_graph.cpp: files, groups and scopes
  GraphFile read_graph(const std::string& path, std::string_view text);
  GraphFile* find_group(const std::string& name, Place place);
  void read_frames(const Yaml& frames);
  Outputs lower_graph(Caller caller);
  Outputs lower_group(GraphFile& file, const Yaml& node, Place place);
  void declare(Scope& scope, const Yaml* section, Scope::Name::Kind kind);
  void declare(Scope& scope, const Yaml::Entry& entry, Scope::Name::Kind kind);
  void lower_names(Scope& scope);
  void lower_name(Scope& scope, Scope::Name& name);
  const Scope::Name* resolve(const Term& link);
  const Scope::Name* look_up(const Term& link);
  void report_cycle(const Scope::Name& name, Place place);
  ir::EntryId add_entry(const std::string& name, ir::Entry::Kind kind, Place place);
  void note_results(const Outputs& outputs);
  void offer_to_probe(const Outputs& outputs);
  /// The mapping under a key; null if it is absent, empty or, with an error, something else.
  const Yaml* section(const Yaml& map, std::string_view key);
  void check_keys(const Yaml& map, const std::vector<std::string>& known, std::string_view what);
  bool check_name(const Yaml& key);

  // lower_inputs.cpp
  InputInfo read_input(const Yaml::Entry& written);
  ValueId lower_input(const Yaml::Entry& written);
  ValueId lower_program_input(size_t index, const Yaml& declaration);
  ValueId lower_default(const InputInfo& input, const Yaml& declaration);
  ValueId lower_argument(const InputInfo& input, const Yaml& yaml);
  ValueId read_file_input(ValueId path, const Yaml& declaration);

  // lower_node.cpp
  Outputs lower_node(const Yaml& node);
  Outputs lower_by_type(const std::string& type, const Yaml& node, Place place);
  Outputs lower_call(const Node& node, const Yaml& written, Place place,
                     std::span<const Preset> presets = {});
  void lower_socket(const Socket& socket, const Yaml& yaml, std::vector<ir::Operand>& operands,
                    std::vector<std::string>& labels);
  void lower_many(const Socket& socket, const Yaml& yaml, std::vector<ir::Operand>& operands);
  ir::Operand lower_attribute(const Yaml::Entry& entry, std::string& name);
  ValueId lower_socket_default(const Socket& socket, Place place);
  Outputs lower_switch(const Yaml& node, Place place);
  void report_unknown_type(const std::string& type, Place place);

  // lower_value.cpp
  /// `expected` only says how to read lists and text; the value is not converted to it.
  ValueId lower_value(const Yaml& yaml, std::optional<Type> expected, const std::string& socket);
  ValueId lower_as(const Yaml& yaml, StaticType type, const std::string& socket);
  ValueId lower_list(const Yaml& list, std::optional<Type> expected, const std::string& socket);
  ValueId lower_graph_name(const Yaml& yaml, const std::string& socket);
  ValueId lower_terms(const Expression& terms, const std::string& socket);
  ValueId lower_word(const Term& word);
  ValueId lower_link(const Expression& terms, size_t& at, const std::string& socket);
  ValueId main_output(const Outputs& outputs, const std::string& name, Place place);
  ValueId read_attribute(const std::string& name, Type type, Place place);
  void check_choice(ValueId value, const std::vector<std::string>& choices, Place place,
                    std::string_view subject, const std::string& description = {});

  // lower_zone.cpp
  Outputs lower_zone(const ZoneKind& kind, const Yaml& node, Place place);
  Outputs lower_zone_with_state(const ZoneKind& kind, const Yaml& node, Place place);
  ir::Operand lower_pass_count(const ZoneKind& kind, const Yaml& node, Place place);
  bool lower_body(const ZoneKind& kind, const Yaml& node, ir::Op& op, std::vector<Type>& types);
  bool lower_next(const Yaml& node, ir::Op& op, std::vector<Type>& types);
  Body open_body(const ZoneKind& kind, ir::Op& op, Scope& scope);
  void give_value(Scope::Name& name, FunctionRef<ValueId()> make);
  ir::EntryId add_results_entry(const Scope& scope, Place place);
  void lower_zone_outputs(const Yaml& node, ir::Op& op, Scope& scope);
  void check_item_name(const ZoneKind& kind, const Yaml& key);
  Outputs close_zone(ir::Op op, const Probed& probed_before);
  void check_nesting(Place place);

  // lower_for_each.cpp
  Outputs lower_for_each(const ZoneKind& kind, const Yaml& node, Place place);

  // lower_function.cpp
  void check_function(const Scope::Name& function);
  ValueId lower_application(const Term& call, const std::vector<ValueId>& arguments,
                            const std::string& socket);
  ValueId lower_sample(const std::vector<ValueId>& arguments, Place place);

  Program& program_;
  const CompileOptions& options_;
  ir::Graph& graph_;
  Builder build_;

  Scope* scope_ = nullptr;
  Caller caller_{};
  std::map<std::string, GraphFile> files_;
  std::vector<const Scope::Name*> lowering_;
  std::unordered_map<const Socket*, ValueId> defaults_;
  /// By a zone's label. A zone inside one whose types widen starts from what it found the last time,
  /// which keeps deep nests from taking exponential time.
  std::map<std::string, std::vector<Type>> state_types_;
  Probed probed_;
  size_t nodes_ = 0;
  size_t nesting_ = 0;
  size_t recursion_ = 0;
  bool complete_ = true;
};

}  // namespace scree
