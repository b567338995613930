#include "runtime/api/c/host_nodes.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/field/build/kernel.hpp"
#include "core/platform/library.hpp"
#include "runtime/api/c/value.hpp"
#include "runtime/api/standard.hpp"
#include "runtime/compile/builder.hpp"
#include "runtime/document/expression.hpp"

namespace scree::c {
namespace {

std::vector<scree_socket> sockets_of(const scree_socket* const* list) {
  std::vector<scree_socket> sockets;
  for (; list != nullptr && *list != nullptr; ++list) {
    scree_socket& socket = sockets.emplace_back(grown(*list, "scree_socket"));
    if (socket.name == nullptr) socket.name = "";
  }
  return sockets;
}

class HostNode : public Node {
 public:
  explicit HostNode(const scree_node& declared)
      : Node(declared.name, text_or_empty(declared.description)), declared_(declared) {
    for (const scree_socket& each : sockets_of(declared.inputs)) {
      Socket socket = socket_from(each, inputs);
      if (each.default_text != nullptr) socket.fallback = each.default_text;
      if (socket.name == "type" || socket.name == "description")
        fail("the node '{}' cannot have an input '{}', which is reserved", name, socket.name);
      input_sockets_.emplace_back(this, std::move(socket));
    }
    for (const scree_socket& each : sockets_of(declared.outputs)) {
      if (each.field != 0 && declared.field == nullptr)
        fail("the output '{}' of '{}' cannot be a field: only a field function gives one", each.name, name);
      output_sockets_.emplace_back(this, socket_from(each, outputs));
    }
    if (outputs.empty()) fail("the node '{}' has no output", name);
    variant = fmt::format("{} {} {}", reinterpret_cast<void*>(declared.field),
                          reinterpret_cast<void*>(declared.run), declared.user);
  }

 protected:
  /// Only its callbacks and `user` are still good once the constructor has returned.
  scree_node declared_;
  std::vector<InputSocket> input_sockets_;
  std::vector<OutputSocket> output_sockets_;

 private:
  Socket socket_from(const scree_socket& from, const std::vector<Socket>& earlier) const {
    if (!is_name(from.name)) fail("'{}' cannot name a socket of '{}'", from.name, name);
    if (std::any_of(earlier.begin(), earlier.end(), [&](const Socket& s) { return s.name == from.name; }))
      fail("the node '{}' has two sockets named '{}'", name, from.name);
    const Type type = type_from(from.type);
    const bool in_chunks = declared_.field != nullptr, field = in_chunks || from.field != 0;
    if (type == Type::Graph || (in_chunks && !is_plain(type)) || (field && !can_be_field(type)))
      fail("the socket '{}' of '{}' cannot be {}", from.name, name, described({type, field}));
    return {.name = from.name, .type = type, .field = field, .description = text_or_empty(from.description)};
  }
};

class HostKernel final : public field::Kernel {
 public:
  HostKernel(const scree_node& declared, std::vector<Type> outputs)
      : outputs(std::move(outputs)), declared_(declared), who_(fmt::format("'{}'", declared.name)) {}

  void run(const field::Chunk& chunk) const override {
    call_host(who_, [&] {
      return declared_.field(declared_.user, chunk.size, reinterpret_cast<const void* const*>(chunk.inputs),
                             reinterpret_cast<void* const*>(chunk.outputs));
    });
    // The host leaves the padding alone, and C takes any number but zero for true.
    const size_t padded = Array::padded(chunk.size);
    Word* const* plane = chunk.outputs;
    for (const Type type : outputs) {
      for (int p = 0; p < plane_count(type); ++p, ++plane) {
        std::fill(*plane + chunk.size, *plane + padded, 0);
        for (size_t i = 0; type == Type::Bool && i < chunk.size; ++i) (*plane)[i] = (*plane)[i] != 0 ? 1 : 0;
      }
    }
  }

  const std::vector<Type> outputs;

 private:
  scree_node declared_;
  std::string who_;
};

class FieldNode final : public HostNode {
 public:
  explicit FieldNode(const scree_node& declared) : HostNode(declared) {
    std::vector<Type> types;
    for (const Socket& socket : outputs) types.push_back(*socket.type);
    kernel_ = std::make_shared<HostKernel>(declared, std::move(types));
  }

  void check(Check& check) const override {
    const bool field = std::any_of(input_sockets_.begin(), input_sockets_.end(),
                                   [&](const InputSocket& input) { return check.types(input)[0].field; });
    for (const OutputSocket& output : output_sockets_)
      check.set_type(output, {kernel_->outputs[output.index], field});
  }

  void run(Call& call) const override {
    std::vector<AnyField> arguments;
    for (const InputSocket& input : input_sockets_) arguments.push_back(call.values(input)[0].field());
    const std::vector<AnyField> results = field::call(kernel_, arguments, kernel_->outputs);
    std::copy(results.begin(), results.end(), call.results().begin());
  }

 private:
  std::shared_ptr<const HostKernel> kernel_;
};

class ValueNode final : public HostNode {
 public:
  using HostNode::HostNode;

  void run(Call& call) const override {
    Handles handles;
    for (const InputSocket& input : input_sockets_) {
      handles.all.push_back(nullptr);
      handles.all.back() = new scree_value(call.values(input)[0], Execution::current().options().threads);
    }
    handles.all.resize(inputs.size() + outputs.size());
    scree_value** made = handles.all.data() + inputs.size();
    call_host("the host", [&] { return declared_.run(declared_.user, handles.all.data(), made); });
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (made[i] == nullptr) fail("the host gave no value for the output '{}'", outputs[i].name);
      const Value& value = made[i]->value;
      if (value.is_field() || !widens_to(value.type(), *outputs[i].type)) {
        fail("the output '{}' is {}, but the host gave {}", outputs[i].name, described({*outputs[i].type}),
             described({value.type(), value.is_field()}));
      }
      call.results()[i] = widen(value, *outputs[i].type);
    }
  }

 private:
  /// Frees each once, even if the host gave an input back, or one value twice.
  struct Handles {
    ~Handles() {
      std::sort(all.begin(), all.end());
      std::for_each(all.begin(), std::unique(all.begin(), all.end()), scree_value_free);
    }
    std::vector<scree_value*> all;
  };
};

/// The node types of the first release. A host may have taken any later name first, so its node wins over
/// those, and this list never grows.
bool is_reserved(const std::string& name) {
  constexpr std::string_view names =
      " accumulate add_edges apply_force_field apply_impulse apply_torque bodies_to_points box_mesh "
      "box_shape capsule_shape collection compound_shape conical_field convex_hull_shape create_constraints "
      "cylinder_mesh cylinder_shape delete drag_field duplicate_points edge_neighbors emit extract_component "
      "fork_world grid_mesh grid_points instance_bounds instance_on_points instance_reach join_geometry "
      "keyframes kill_by_age linear_field measure_constraints mesh_shape mesh_to_points nearest_surface "
      "noise_field offset_shape particle_bounce particle_collision particle_step physics_mesh physics_world "
      "planar_field plane_shape points raycast read_geometry realize_instances remove_attributes reorder "
      "rigid_bodies ring_field sample_id sample_index sample_soft_volume scatter_on_mesh separate_particles "
      "set_attributes set_shape settle smooth_normals snapshot soft_volume soft_volume_intersect "
      "soft_volume_invert soft_volume_properties soft_volume_union sphere_mesh sphere_shape spherical_field "
      "spin_field statistic time_step transform transform_geometry vortex_field warning wind_field ";
  return names.find(' ' + name + ' ') != std::string_view::npos;
}

void add_nodes(Registry& registry, const scree_node* const* nodes) {
  for (; nodes != nullptr && *nodes != nullptr; ++nodes) {
    const scree_node node = grown(*nodes, "scree_node");
    const std::string name = text_or_empty(node.name);
    if (!is_name(name) || name == "repeat" || name == "simulation" || name == "switch" || name == "none")
      fail("'{}' cannot name a node type", name);
    if ((node.field == nullptr) == (node.run == nullptr))
      fail("the node '{}' needs one of 'field' and 'run'", name);
    if (is_reserved(name)) fail("there already is a node type named '{}'", name);
    if (node.field != nullptr) {
      registry.add_over(std::make_unique<FieldNode>(node));
    } else {
      registry.add_over(std::make_unique<ValueNode>(node));
    }
  }
}

const scree_node* const* load_plugin(const std::string& path) {
  // A plugin links to nothing and finds our functions in the process, where Python, for one, keeps them
  // to itself.
  platform::share_own_symbols();
  const auto [entry, fault] = platform::load_symbol(path, "scree_plugin_nodes");
  if (!fault.empty()) fail("cannot load the plugin '{}': {}", path, fault);
  if (entry == nullptr) {
    throw Error(fmt::format("'{}' is not a plugin", path),
                "a plugin defines scree_plugin_nodes, as scree/scree.h declares it");
  }
  return reinterpret_cast<decltype(&scree_plugin_nodes)>(entry)();
}

}  // namespace

std::shared_ptr<const Registry> registry_with(const scree_node* const* nodes,
                                              const std::vector<std::string>& plugins) {
  const std::shared_ptr<Registry> registry = standard_registry();
  registry->begin_category("Added nodes");
  add_nodes(*registry, nodes);
  for (const std::string& path : plugins) {
    const scree_node* const* added = load_plugin(path);
    try {
      add_nodes(*registry, added);
    } catch (const Error& problem) {
      throw Error(fmt::format("in the plugin '{}': {}", path, problem.what()), problem.hint());
    }
  }
  return registry;
}

}  // namespace scree::c
