// Scree's C++ interface: a header-only wrapper over scree.h, for C++17 and later. Every failure is an Error.
#pragma once

#include <functional>
#include <limits>
#include <map>

#include "values.hpp"

namespace scree {
inline namespace v2 {
namespace detail {

/// Runs a host's function for the library, which no exception may enter.
template <class Work>
scree_status reporting(const Work& work) noexcept {
  try {
    work();
    return SCREE_OK;
  } catch (const Error& problem) {
    if (problem.status == SCREE_CANCELED || problem.diagnostics.empty()) return problem.status;
    return scree_fail(problem.diagnostics[0].message.c_str(), problem.diagnostics[0].hint.c_str());
  } catch (const std::exception& problem) {
    return scree_fail(problem.what(), nullptr);
  } catch (...) {
    return scree_fail("an exception was thrown", nullptr);
  }
}

inline std::vector<const char*> list(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].c_str();
  return pointers;
}

}  // namespace detail

struct Socket {
  std::string name;
  scree_type type;
  /// As a graph would write it. An input without one is required.
  std::optional<std::string> default_text{};
  std::string description{};
  /// On an input of a node that is no field function: it takes a field.
  bool field = false;
};

/// The elements that a field function computes at one time. Each socket has an array per part, in order: a
/// vector has three. T is float, or int32_t for ints and bools.
struct Chunk {
  template <class T = float>
  const T* input(size_t part) const {
    return static_cast<const T*>(inputs[part]);
  }
  template <class T = float>
  T* output(size_t part) const {
    return static_cast<T*>(outputs[part]);
  }

  size_t size;
  const void* const* inputs;
  void* const* outputs;
};

/// A node type of the host's own. Its function is called on any thread, and on several at once. It may throw,
/// and equal inputs must give equal outputs.
class Node {
 public:
  using FieldFunction = std::function<void(const Chunk&)>;
  /// Gives a value per output.
  using Function = std::function<std::vector<Value>(const std::vector<Value>& inputs)>;

  Node(std::string name, std::vector<Socket> inputs, std::vector<Socket> outputs, FieldFunction function,
       std::string description = {})
      : Node({std::move(name), std::move(description)}, std::move(inputs), std::move(outputs)) {
    self_->field = std::move(function);
    self_->declared.field = [](void* user, size_t size, const void* const* in, void* const* out) {
      return detail::reporting([&] { static_cast<State*>(user)->field({size, in, out}); });
    };
  }
  Node(std::string name, std::vector<Socket> inputs, std::vector<Socket> outputs, Function function,
       std::string description = {})
      : Node({std::move(name), std::move(description)}, std::move(inputs), std::move(outputs)) {
    self_->function = std::move(function);
    self_->declared.run = [](void* user, const scree_value* const* in, scree_value** out) {
      return detail::reporting([&] { static_cast<State*>(user)->run(in, out); });
    };
  }

  /// For a plugin's list. Valid while the node or a copy of it lives.
  const scree_node* get() const { return &self_->declared; }

 private:
  struct Sockets {
    void assign(std::vector<Socket> given) {
      own = std::move(given);
      for (const Socket& s : own) {
        declared.push_back({sizeof(scree_socket), s.name.c_str(), s.type,
                            s.default_text ? s.default_text->c_str() : nullptr, s.description.c_str(),
                            s.field ? 1 : 0});
      }
      for (const scree_socket& each : declared) listed.push_back(&each);
      listed.push_back(nullptr);
    }
    std::vector<Socket> own;
    std::vector<scree_socket> declared;
    std::vector<const scree_socket*> listed;
  };
  struct State {
    void run(const scree_value* const* in, scree_value** out) const {
      std::vector<Value> arguments;
      for (size_t i = 0; i < inputs.own.size(); ++i) arguments.push_back(Value::copy_of(in[i]));
      const std::vector<Value> results = function(arguments);
      if (results.size() != outputs.own.size()) throw std::length_error("it must give a value per output");
      for (size_t i = 0; i < results.size(); ++i) check(scree_value_copy(results[i].handle(), &out[i]));
    }
    std::pair<std::string, std::string> about;
    Sockets inputs, outputs;
    FieldFunction field;
    Function function;
    scree_node declared{};
  };

  Node(std::pair<std::string, std::string> about, std::vector<Socket> inputs, std::vector<Socket> outputs) {
    State& self = *self_;
    self.about = std::move(about);
    self.inputs.assign(std::move(inputs));
    self.outputs.assign(std::move(outputs));
    self.declared.size = sizeof(scree_node);
    self.declared.name = self.about.first.c_str();
    self.declared.description = self.about.second.c_str();
    self.declared.inputs = self.inputs.listed.data();
    self.declared.outputs = self.outputs.listed.data();
    self.declared.user = &self;
  }

  std::shared_ptr<State> self_ = std::make_shared<State>();
};

struct CompileOptions {
  /// Asked, on any thread, for each file that the program or its instances read. Nothing leaves it to the
  /// disk.
  std::function<std::optional<std::string>(const std::string& path)> resolver;
  std::vector<Node> nodes;
  std::vector<std::string> plugins;
  /// The paths for inputs of type graph.
  std::map<std::string, std::string> graphs;
};

/// One of a graph's inputs or outputs.
struct Parameter {
  std::string name;
  scree_type type;
  bool field, required;
  std::string description;
  std::optional<std::string> default_text;
  std::optional<Value> default_value;
  double min, max;
  std::vector<std::string> choices;
  bool pieces = false;
};

/// A compiled graph. It never changes, and any number of instances on any threads share it.
class Program {
 public:
  static Program from_file(const std::string& path, CompileOptions options = {}) {
    return {path.c_str(), nullptr, std::move(options)};
  }
  /// `path` names the text in messages, and is what its own paths are relative to.
  static Program from_text(const std::string& text, const std::string& path = "graph.yaml",
                           CompileOptions options = {}) {
    return {path.c_str(), text.c_str(), std::move(options)};
  }

  /// Every node, function and built-in attribute that a graph may use, as JSON.
  static std::string catalog(const CompileOptions& given = {}) {
    const std::vector<const scree_node*> nodes = list_nodes(given.nodes);
    const std::vector<const char*> plugins = detail::list(given.plugins);
    const scree_compile_options options{sizeof options, nullptr,        nullptr,
                                        nodes.data(),   plugins.data(), nullptr};
    std::string json;
    check(scree_catalog(&options, detail::append, &json));
    return json;
  }

  std::string description() const { return info_->description; }
  int start_frame() const { return info_->start_frame; }
  int end_frame() const { return info_->end_frame; }
  double fps() const { return info_->fps; }
  std::vector<Parameter> inputs() const { return parameters(info_->inputs); }
  std::vector<Parameter> outputs() const { return parameters(info_->outputs); }

  /// The value that `--set input=text` would give.
  Value parse(const std::string& input, const std::string& text) const {
    scree_value* value = nullptr;
    check(scree_program_parse(handle(), input.c_str(), text.c_str(), &value));
    return Value(value);
  }
  const scree_program* handle() const { return handle_.get(); }

 private:
  friend class Instance;

  Program(const char* path, const char* text, CompileOptions given) {
    const auto kept = std::make_shared<CompileOptions>(std::move(given));
    const std::vector<const scree_node*> nodes = list_nodes(kept->nodes);
    std::vector<scree_named_path> graphs;
    for (const auto& [name, file] : kept->graphs) graphs.push_back({name.c_str(), file.c_str()});
    graphs.emplace_back();
    nodes_ = kept->nodes;
    const std::vector<const char*> plugins = detail::list(kept->plugins);
    const scree_compile_options options{sizeof options, kept->resolver ? resolve : nullptr,
                                        kept.get(),     nodes.data(),
                                        plugins.data(), graphs.data()};
    scree_program* program = nullptr;
    check(scree_compile(path, text, &options, &program));
    handle_.reset(program, [kept](scree_program* own) { scree_program_free(own); });
    check(scree_program_describe(program, &info_));
  }

  static std::vector<const scree_node*> list_nodes(const std::vector<Node>& nodes) {
    std::vector<const scree_node*> pointers(nodes.size() + 1);
    for (size_t i = 0; i < nodes.size(); ++i) pointers[i] = nodes[i].get();
    return pointers;
  }

  static scree_status resolve(void* user, const char* path, scree_sink sink, void* context) {
    return detail::reporting([&] {
      if (const std::optional<std::string> contents = static_cast<CompileOptions*>(user)->resolver(path))
        check(sink(context, contents->data(), contents->size()));
    });
  }

  static std::vector<Parameter> parameters(const scree_parameter* const* list) {
    std::vector<Parameter> all;
    for (; *list != nullptr; ++list) {
      const scree_parameter& p = **list;
      all.push_back({p.name, p.type, p.field != 0, p.required != 0, p.description, std::nullopt, std::nullopt,
                     p.min, p.max, detail::texts(p.choices), p.pieces != 0});
      if (p.default_text != nullptr) all.back().default_text = p.default_text;
      if (p.default_value != nullptr) all.back().default_value = Value::copy_of(p.default_value);
    }
    return all;
  }

  std::shared_ptr<scree_program> handle_;
  const scree_program_info* info_ = nullptr;
  std::vector<Node> nodes_;
};

/// Zero, or nothing, takes the default. scree_instance_options says what each means.
struct InstanceOptions {
  int threads = 0;
  size_t max_memory = 0;
  double timeout = 0;
  std::string engine{};
  std::vector<std::string> outputs{};
  std::string bake{};
  bool replace_stale = false;
  bool profile = false;
  /// Called as each frame is reached. It may throw, which stops the evaluation.
  std::function<void(int frame)> progress{};
  size_t cache_budget = 0;
};

/// What one node has cost so far.
struct Cost {
  std::string node, type;
  uint64_t runs;
  double seconds;
  uint64_t bytes_copied;
};

/// A file for an output. No name stands for the main geometry output.
struct File {
  std::string path;
  std::string output{};
};

/// One running copy of a program. It serves one thread at a time, and an Error leaves it usable.
class Instance {
 public:
  explicit Instance(const Program& program, InstanceOptions given = {}) : program_(program) {
    const auto kept = std::make_shared<InstanceOptions>(std::move(given));
    const std::vector<const char*> outputs = detail::list(kept->outputs);
    const scree_instance_options options{sizeof options,
                                         kept->threads,
                                         kept->profile ? 1 : 0,
                                         kept->max_memory,
                                         kept->timeout,
                                         detail::or_null(kept->engine),
                                         outputs.data(),
                                         detail::or_null(kept->bake),
                                         kept->replace_stale ? 1 : 0,
                                         kept->progress ? progress : nullptr,
                                         kept.get(),
                                         kept->cache_budget};
    scree_instance* instance = nullptr;
    check(scree_instance_new(program.handle(), &options, &instance));
    handle_.reset(instance);
    options_ = kept;
  }

  const Program& program() const { return program_; }
  scree_instance* handle() const { return handle_.get(); }

  /// For all frames. A geometry input also takes a path.
  void set(const std::string& input, const Value& value) {
    check(scree_instance_set(handle(), input.c_str(), value.handle()));
  }
  /// For this frame and all later ones. The change is recorded, so a replay gives the same result.
  void set_from(int frame, const std::string& input, const Value& value) {
    check(scree_instance_set_from(handle(), frame, input.c_str(), value.handle()));
  }
  /// Lets go of the changes that ended before this frame. Earlier frames are refused from then on.
  void forget_before(int frame) { check(scree_instance_forget_before(handle(), frame)); }
  /// Goes on with an edited program, and keeps the results that the edit and changed files do not feed.
  void update(const Program& program) {
    for (const Node& node : program_.nodes_) earlier_nodes_.emplace(node.get(), node);
    check(scree_instance_update(handle(), program.handle()));
    program_ = program;
  }

  /// Any frame, in any order, gives the same result as playing from the start.
  Instance& evaluate(int frame) {
    check(scree_instance_evaluate(handle(), frame));
    return *this;
  }
  /// Of the frame that was last evaluated. It stays as it is when the instance moves on.
  template <class T = Value>
  T output(const std::string& name) {
    static_assert(!std::is_same_v<T, std::string_view>, "the text would not outlive the call");
    scree_value* value = nullptr;
    check(scree_instance_output(handle(), name.c_str(), &value));
    return Value(value, program_.handle_).as<T>();
  }
  /// Where each ray first meets the bodies or the faces of a geometry output, on the present frame.
  std::vector<scree_hit> raycast(const std::string& output, const Array& origins, const Array& directions,
                                 float length = std::numeric_limits<float>::infinity(),
                                 int32_t collision_mask = -1) {
    std::vector<scree_hit> hits(origins.get()->count);
    check(scree_instance_raycast(handle(), output.c_str(), origins.get(), directions.get(), length,
                                 collision_mask, hits.data()));
    return hits;
  }
  scree_hit raycast(const std::string& output, Vector origin, Vector direction,
                    float length = std::numeric_limits<float>::infinity(), int32_t collision_mask = -1) {
    return raycast(output, Array(&origin, 1), Array(&direction, 1), length, collision_mask)[0];
  }
  /// Evaluates the frames and writes the files, as `scree run -o` does.
  void write(const std::vector<File>& files, int first_frame, int last_frame, const Preview& preview = {}) {
    std::vector<scree_named_path> listed;
    for (const File& file : files) listed.push_back({detail::or_null(file.output), file.path.c_str()});
    listed.emplace_back();
    const scree_write_options options = preview.options();
    check(scree_instance_write(handle(), listed.data(), first_frame, last_frame, &options));
  }
  /// From any thread: makes the running call, or else the next, throw Canceled.
  void cancel() { check(scree_instance_cancel(handle())); }

  /// The state of the simulations and the recorded inputs, for an instance of the same graph.
  std::string save() {
    std::string saved;
    check(scree_instance_save(handle(), detail::append, &saved));
    return saved;
  }
  void restore(std::string_view saved) {
    check(scree_instance_restore(handle(), saved.data(), saved.size()));
  }

  std::vector<Diagnostic> warnings() { return detail::diagnostics(report().warnings); }
  /// Those that a new instance would have if it evaluated the present frame.
  std::vector<Diagnostic> frame_warnings() { return detail::diagnostics(report().frame_warnings); }
  size_t cached_bytes() { return report().cached_bytes; }
  /// The slowest node first. Empty without InstanceOptions::profile.
  std::vector<Cost> profile() {
    std::vector<Cost> costs;
    for (const scree_cost* const* row = report().profile; *row != nullptr; ++row)
      costs.push_back({(*row)->node, (*row)->type, (*row)->runs, (*row)->seconds, (*row)->bytes_copied});
    return costs;
  }
  /// The most bytes that arrays took at once.
  size_t peak_memory() { return report().peak_memory; }

 private:
  static scree_status progress(void* user, int32_t frame) {
    return detail::reporting([&] { static_cast<InstanceOptions*>(user)->progress(frame); });
  }
  const scree_report& report() {
    const scree_report* found = nullptr;
    check(scree_instance_report(handle(), &found));
    return *found;
  }

  Program program_;
  std::map<const scree_node*, Node> earlier_nodes_;
  std::shared_ptr<InstanceOptions> options_;
  std::unique_ptr<scree_instance, decltype(&scree_instance_free)> handle_{nullptr, scree_instance_free};
};

inline std::string version() { return scree_version(); }

}  // namespace v2
}  // namespace scree
