// Graph files, groups, and the names in a scope.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/files.hpp"
#include "runtime/compile/lowering.hpp"
#include "runtime/document/overrides.hpp"

namespace scree {

using namespace ir;

namespace {

template <Plain T>
std::optional<T> literal_of(const Yaml& yaml) {
  const std::optional<Term> term = yaml.is_scalar() ? parse_literal(yaml.text) : std::nullopt;
  if (!term || term->type == Type::Bool || !widens_to(term->type, type_of<T>)) return std::nullopt;
  return from_words<T>(widen(term->words, term->type, type_of<T>));
}

}  // namespace

void Lowering::lower_program(std::string_view text) {
  if (text.size() > limits::graph_file_bytes)
    fail("the graph is larger than the limit of {} MiB", limits::graph_file_bytes >> 20U);
  GraphFile& file = files_[path_beside("", program_.path)] = read_graph(program_.path, text);
  if (file.root == nullptr) return;
  if (const Yaml* description = file.root->find("description")) program_.description = description->text;
  if (const Yaml* frames = section(*file.root, "frames")) read_frames(*frames);
  program_.inputs = file.inputs;

  Outputs outputs = lower_graph({&file, nullptr});
  if (!options_.probe.empty()) {
    if (!probed_[0] && build_.report.size() == 0) {
      std::vector<std::string> labels;
      for (EntryId entry = 0; entry < graph_.entries.size(); ++entry) labels.push_back(graph_.label(entry));
      build_.report.add({Place{}, fmt::format("{} has no node or output '{}'", program_.path, options_.probe),
                         suggest(options_.probe, labels)});
    }
    outputs.named = {{options_.probe, probed_[0].value_or(none)}};
  }
  for (size_t i = 0; i < options_.taps.size(); ++i) {
    if (!probed_[i + 1] && build_.report.size() == 0) fail("{} has no such value to show", program_.path);
    outputs.named.emplace_back(tap_name(i), probed_[i + 1].value_or(none));
  }
  const Yaml* written = file.root->find("outputs");
  for (const auto& [name, value] : outputs.named) {
    const Yaml* yaml = written != nullptr ? written->find(name) : nullptr;
    graph_.outputs.push_back({value, yaml != nullptr ? yaml->place : Place{}});
    program_.outputs.push_back({name, value != none ? graph_.type(value) : StaticType{}});
  }
}

Lowering::GraphFile Lowering::read_graph(const std::string& path, std::string_view text) {
  const bool is_own = program_.documents.empty();
  Document& document = *program_.documents.emplace_back(parse_yaml(path, text, build_.report));
  for (size_t i = 0; is_own && i < options_.overrides.size(); ++i) {
    const auto& [socket, value] = options_.overrides[i];
    program_.documents.push_back(override_socket(document, socket, value, build_.report));
  }
  const Yaml* root = document.root;
  if (root == nullptr) return {};
  if (!root->is_map()) {
    build_.error(root->place, root->is_null() ? "the file is empty" : "this is not a graph",
                 "a graph is a YAML mapping with `scree: 1`, `nodes` and `outputs`");
    return {};
  }
  if (const Yaml* version = root->find("scree"); version == nullptr) {
    build_.error(root->place, "the graph does not give its format's version", "start it with `scree: 1`");
  } else if (literal_of<float>(*version) != float(graph_format_version)) {
    build_.error(
        version->place,
        fmt::format("this release reads version {} of the graph format, not '{}'", graph_format_version,
                    version->text),
        literal_of<float>(*version) > float(graph_format_version) ? "use a newer Scree" : "write `scree: 1`");
    return {};
  }
  check_keys(*root, {"scree", "description", "frames", "inputs", "nodes", "outputs"}, "key");
  if (const Yaml* outputs = root->find("outputs");
      outputs == nullptr || (outputs->is_null() || (outputs->is_map() && outputs->entries.empty()))) {
    build_.error(root->place, "the graph has no outputs",
                 "name what it gives, as in `outputs: {scene: $name}`");
  }
  GraphFile file{root};
  if (const Yaml* inputs = section(*root, "inputs")) {
    for (const Yaml::Entry& input : inputs->entries) file.inputs.push_back(read_input(input));
  }
  return file;
}

Lowering::GraphFile* Lowering::find_group(const std::string& name, Place place) {
  const auto library = build_.registry.groups().find(name);
  const bool built_in = library != build_.registry.groups().end();
  const std::string path = built_in ? library_path(name) : name;
  auto found = files_.find(path);
  if (found == files_.end()) {
    try {
      const FileContents contents =
          built_in ? FileContents(library->second) : read_file(path, limits::graph_file_bytes);
      const Setting entry(build_.entry, add_entry("", Entry::Kind::Node, place));
      const size_t errors = build_.report.size();
      found = files_.emplace(path, read_graph(path, contents.view())).first;
      build_.report.make_lasting(errors);
    } catch (const Error& problem) {
      build_.error(place, problem.what(), "a group's path is relative to the file that it is written in");
      return nullptr;
    }
  }
  return found->second.root != nullptr ? &found->second : nullptr;
}

void Lowering::read_frames(const Yaml& frames) {
  check_keys(frames, {"start", "end", "fps"}, "key");
  const auto frame = [&](std::string_view key, int fallback) {
    const Yaml* yaml = frames.find(key);
    if (yaml == nullptr) return fallback;
    const std::optional<int32_t> value = literal_of<int32_t>(*yaml);
    if (!value) build_.error(yaml->place, fmt::format("'{}' must be a whole number", key));
    return value.value_or(fallback);
  };
  Frames& range = program_.frames;
  range.start = frame("start", 1);
  range.end = frame("end", range.start);
  if (range.end < range.start) {
    build_.error(frames.find("end")->place,
                 fmt::format("the last frame is before the first, {}", range.start));
  }
  if (const Yaml* fps = frames.find("fps")) {
    range.fps = literal_of<float>(*fps).value_or(0);
    // Files state the rate, so 29.97 must not become 29.969999.
    double exact = 0;
    std::from_chars(fps->text.data(), fps->text.data() + fps->text.size(), exact);
    if (static_cast<float>(exact) == range.fps) range.fps = exact;
    if (!(range.fps >= 1e-6 && range.fps <= 1e9)) build_.error(fps->place, "'fps' must be a positive number");
  }
}

Outputs Lowering::lower_graph(Caller caller) {
  const Yaml& root = *caller.file->root;
  Scope scope{.entry = build_.entry, .zone = build_.zone};
  const Setting in_scope(scope_, &scope);
  const Setting called(caller_, caller);
  const Setting in_use(caller.file->in_use, true);
  declare(scope, section(root, "inputs"), Scope::Name::Kind::Input);
  declare(scope, section(root, "nodes"), Scope::Name::Kind::Node);
  lower_names(scope);

  Outputs outputs;
  const Yaml* written = section(root, "outputs");
  if (written == nullptr) return outputs;
  for (const Yaml::Entry& output : written->entries) {
    check_name(*output.key);
    const Setting entry(build_.entry, add_entry(output.name(), Entry::Kind::Output, output.key->place));
    graph_.entries[build_.entry].written = output.value;
    const ValueId value = lower_value(*output.value, std::nullopt, "");
    outputs.named.emplace_back(output.name(), value);
    note_results(Outputs(value));
    if (!probed_[0]) offer_to_probe(Outputs(value));
  }
  outputs.choose_main(outputs.named.size());
  return outputs;
}

Outputs Lowering::lower_group(GraphFile& file, const Yaml& node, Place place) {
  const std::string type = graph_.entries[build_.entry].type;
  if (file.in_use) {
    build_.error(place, fmt::format("the group {} reaches itself", type), "repeat work with a repeat zone");
    return {};
  }
  std::vector<std::string> sockets{"type", "description"};
  for (const InputInfo& input : file.inputs) sockets.push_back(input.name);
  const size_t errors = build_.report.size();
  check_keys(node, sockets, "socket");
  const bool misspelled = build_.report.size() > errors;

  Arguments arguments;
  for (const InputInfo& input : file.inputs) {
    const Yaml* given = node.find(input.name);
    const size_t first_mention = graph_.mentions.size();
    arguments.push_back(given != nullptr ? std::optional(lower_argument(input, *given)) : std::nullopt);
    for (Mention& mention : std::span(graph_.mentions).subspan(first_mention)) {
      if (mention.reader == build_.entry) mention.argument = given;
    }
    if (given == nullptr && input.required && !misspelled) {
      build_.error(place, fmt::format("{} needs '{}', {}", type, input.name, described({input.type})));
    }
  }
  const Setting nesting(nesting_, nesting_ + 1);
  check_nesting(place);
  // Only now, so that a fault in an argument gets no note about being inside the group.
  graph_.entries[build_.entry].is_group = true;
  return lower_graph({&file, &arguments});
}

void Lowering::declare(Scope& scope, const Yaml* section, Scope::Name::Kind kind) {
  if (section == nullptr) return;
  scope.names.reserve(scope.names.size() + section->entries.size());
  for (const Yaml::Entry& entry : section->entries) declare(scope, entry, kind);
}

void Lowering::declare(Scope& scope, const Yaml::Entry& entry, Scope::Name::Kind kind) {
  using Kind = Scope::Name::Kind;
  const std::string_view name = kind == Kind::Node ? declared_name(entry) : entry.name();
  if (name.size() == entry.name().size()) {
    check_name(*entry.key);
  } else {
    kind = Kind::Function;
  }
  if (scope.index.try_emplace(name, static_cast<uint32_t>(scope.names.size())).second)
    return scope.names.push_back({entry, kind});
  const Scope::Name& first = *scope.find(name);
  constexpr const char* owners[] = {"a node",       "a function",          "an input",
                                    "a state item", "an item of 'values'", "the pass's elements"};
  build_.report.add(
      {entry.key->place,
       fmt::format("the name '{}' is already that of {}", name, owners[static_cast<size_t>(first.kind)]),
       "rename one",
       {{first.written.key->place, "it is first used here"}}});
}

void Lowering::lower_names(Scope& scope) {
  for (const uint32_t index : scope.order()) {
    if (scope.names[index].progress == Scope::Name::Progress::Waiting) lower_name(scope, scope.names[index]);
  }
}

void Lowering::lower_name(Scope& scope, Scope::Name& name) {
  const Yaml::Entry& written = name.written;
  const bool is_input = name.kind == Scope::Name::Kind::Input;
  name.progress = Scope::Name::Progress::Lowering;
  lowering_.push_back(&name);
  const Setting in_scope(scope_, &scope);
  const Setting owner(build_.entry, scope.entry);
  build_.entry = name.entry =
      add_entry(std::string(declared_name(written)), is_input ? Entry::Kind::Input : Entry::Kind::Node,
                written.key->place);
  graph_.entries[name.entry].written = written.value;
  if (is_input) {
    const ValueId value = lower_input(written);
    name.outputs = Outputs(value);
    if (value != none && graph_.type(value).type == Type::Graph)
      graph_.entries[name.entry].resolved_type = value;
  } else if (name.kind == Scope::Name::Kind::Function) {
    graph_.entries[name.entry].type = written.name();
    const size_t errors = build_.report.size();
    check_function(name);
    if (build_.report.size() == errors) name.outputs = Outputs(none);
  } else if (written.value->is_map()) {
    name.outputs = lower_node(*written.value);
  } else {
    ++nodes_;
    name.outputs = Outputs(lower_value(*written.value, std::nullopt, ""));
  }
  if (name.kind != Scope::Name::Kind::Function) {
    note_results(name.outputs);
    offer_to_probe(name.outputs);
  } else if (!options_.probe.empty() && options_.probe == graph_.label(name.entry)) {
    build_.error(written.key->place, "a function has a value only where it is called",
                 "inspect a node that calls it");
  }
  lowering_.pop_back();
  name.progress = Scope::Name::Progress::Done;
}

const Scope::Name* Lowering::resolve(const Term& link) {
  const Scope::Name* name = look_up(link);
  if (options_.keep_links && name != nullptr && name->kind != Scope::Name::Kind::Parameter &&
      link.place.source != nullptr)
    graph_.references.emplace_back(link.place, name->entry);
  return name;
}

const Scope::Name* Lowering::look_up(const Term& link) {
  for (Scope* scope = scope_; scope != nullptr; scope = scope->outer) {
    Scope::Name* name = scope->find(link.name);
    if (name == nullptr) continue;
    if (name->progress == Scope::Name::Progress::Done) return name;
    // Names are lowered in order, so one that is not ready shares a cycle with this one, or seemed to.
    constexpr size_t longest_seeming_cycle = 64;
    if (name->progress == Scope::Name::Progress::Lowering ||
        lowering_.size() > nesting_ + longest_seeming_cycle) {
      report_cycle(*name, link.place);
      return nullptr;
    }
    const Setting its_zone(build_.zone, scope->zone);
    const size_t errors = build_.report.size();
    lower_name(*scope, *name);
    if (scope != scope_) build_.report.make_lasting(errors);
    return name;
  }
  std::string hint = scope_ != nullptr ? suggest(link.name, scope_->visible_names()) : "";
  if (hint.empty() && link.name == "index") hint = "write it without the $";
  for (EntryId entry = 0; entry < graph_.entries.size() && hint.empty(); ++entry) {
    const Entry& inner = graph_.entries[entry];
    if (inner.name != link.name || inner.parent == none) continue;
    const Entry& parent = graph_.entries[inner.parent];
    if (!parent.is_zone()) continue;
    hint = fmt::format(
        "it is inside the zone '{0}'; outside, ${0}.name gives a state item or one of its `outputs`",
        parent.name);
  }
  build_.error(link.place, fmt::format("nothing is named '{}' here", link.name), hint);
  return nullptr;
}

void Lowering::report_cycle(const Scope::Name& name, Place place) {
  auto first = std::find(lowering_.begin(), lowering_.end(), &name);
  const bool closed = first != lowering_.end();
  if (!closed) first = lowering_.begin() + static_cast<long>(nesting_);
  Diagnostic cycle{
      place, "these links form a cycle: ", "a value that depends on its earlier self is a zone's state"};
  constexpr long most_named = 12;
  for (auto member = first; member != lowering_.end() && member - first < most_named; ++member) {
    cycle.message += (*member)->written.name() + " -> ";
    if (member + 1 != lowering_.end() && member - first < 4) {
      cycle.notes.push_back(
          {(*member)->written.key->place, fmt::format("'{}' is part of it", (*member)->written.name())});
    }
  }
  cycle.message += lowering_.end() - first > most_named ? "..." : name.written.name();
  build_.report.add(std::move(cycle));
  if (!closed) build_.report.throw_if_any();
}

EntryId Lowering::add_entry(const std::string& name, Entry::Kind kind, Place place) {
  build_.count_operations(1, place);
  if (nodes_ > limits::nodes) {
    build_.report.stop(
        place,
        fmt::format("{} is past the limit of {} nodes once its groups and aliases are expanded",
                    program_.path, limits::nodes),
        "repeat work with a repeat zone");
  }
  constexpr const char* words[] = {"expression", "zone", "input", "output", "state", "next"};
  graph_.entries.push_back({kind, name, words[static_cast<size_t>(kind)], build_.entry, place});
  return static_cast<EntryId>(graph_.entries.size() - 1);
}

void Lowering::note_results(const Outputs& outputs) {
  for (size_t i = 0; i < options_.taps.size(); ++i) {
    if (options_.taps[i].entry != build_.entry) continue;
    if (const ValueId* output = outputs.find(options_.taps[i].output)) probed_[i + 1] = *output;
  }
  if (!options_.keep_links) return;
  for (const auto& [name, value] : outputs.named) graph_.given.push_back({build_.entry, name, value});
}

void Lowering::offer_to_probe(const Outputs& outputs) {
  const std::string& probe = options_.probe;
  if (probe.empty() || probe.find(graph_.entries[build_.entry].name) == std::string::npos) return;
  const std::string label = graph_.label(build_.entry);
  if (probe == label) {
    probed_[0] = main_output(outputs, label, graph_.entries[build_.entry].place);
  } else if (probe.starts_with(label + ".")) {
    if (const ValueId* output = outputs.find(probe.substr(label.size() + 1))) probed_[0] = *output;
  }
}

const Yaml* Lowering::section(const Yaml& map, std::string_view key) {
  const Yaml* value = map.find(key);
  if (value == nullptr || value->is_null()) return nullptr;
  if (value->is_map()) return value;
  build_.error(value->place, fmt::format("'{}' must be a mapping", key),
               value->is_list() ? "write `name: value` on each line, without dashes" : "write `name: value`");
  return nullptr;
}

void Lowering::check_keys(const Yaml& map, const std::vector<std::string>& known, std::string_view what) {
  for (const Yaml::Entry& entry : map.entries) {
    const std::string& name = entry.name();
    if (name == "description" && !entry.value->is_scalar() && !entry.value->is_null()) {
      build_.error(entry.value->place, "a description is text", "put it in quotes");
    }
    if (std::find(known.begin(), known.end(), name) != known.end()) continue;
    std::string hint = suggest(name, known);
    if (name.find(':') != std::string::npos) {
      hint = "YAML needs a space after the colon";
    } else if (entry.value->is_null() && name.find(' ') != std::string::npos) {
      hint = "between brackets, text with a comma needs quotes around it";
    } else if (hint.empty()) {
      std::vector<std::string> own = known;
      if (what == "socket") own.erase(own.begin(), own.begin() + 2);
      hint = own.empty() ? "there are none" : "the choices are " + listed(own);
    }
    const std::string owner = what == "socket" ? " of " + graph_.entries[build_.entry].type : "";
    build_.error(entry.key->place, fmt::format("unknown {} '{}'{}", what, name, owner), hint);
  }
}

bool Lowering::check_name(const Yaml& key) {
  if (is_name(key.text)) return true;
  build_.error(key.place, fmt::format("'{}' is not a name", key.text),
               key.text.find('(') != std::string::npos
                   ? "a function stands under `nodes` as `name(a, b): ...`, and between braces needs quotes"
                   : "names are letters, digits and underscores");
  return false;
}

}  // namespace scree
