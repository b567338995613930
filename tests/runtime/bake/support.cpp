#include "tests/runtime/bake/support.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "core/geometry/material.hpp"
#include "core/physics/rigid/engines.hpp"
#include "core/shape/shape.hpp"
#include "runtime/api/standard.hpp"

namespace scree::test {
namespace {

std::string dump(const Component& component);

std::string dump_element(const Array& array, size_t i) {
  if (array.type() == Type::String) return std::string(array.text(i));
  if (is_plain(array.type())) {
    const Words words = array.words(i);
    return fmt::format("{:x},{:x},{:x},{:x}", words[0], words[1], words[2], words[3]);
  }
  if (array.object(i) == nullptr) return "none";
  if (array.type() == Type::Shape) return std::to_string(array.object<Shape>(i)->digest);
  if (array.type() == Type::Material) return array.object<Material>(i)->name;
  return array.object<Prototype>(i)->name + dump(array.object<Prototype>(i)->mesh);
}

std::string dump(const Component& component) {
  std::string text = std::to_string(component.next_id);
  for (const Attributes& attributes : component.domains) {
    for (const auto& [name, array] : attributes) {
      text += '\n' + name;
      for (size_t i = 0; i < array.size(); ++i) text += ' ' + dump_element(array, i);
    }
  }
  return text;
}

}  // namespace

const char* const collapse = R"yaml(
frames: {end: 60}
inputs:
  push: {type: float, default: 0}
nodes:
  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
  boxes:
    type: rigid_bodies
    points: {type: grid_points, counts: [2, 2, 3], spacing: 1.1, origin: [0, 0, 0.6]}
    shape: {type: box_shape}
    name: box
  weights:
    type: rigid_bodies
    points: {type: grid_points, counts: [2, 1, 1], spacing: 3, origin: [0, 0, 9]}
    shape: {type: sphere_shape}
    name: weight
    can_sleep: false
  hung: {type: create_constraints, geometry: $weights, to: -1, break_force: 15 + 100 * index}
  late: {type: rigid_bodies, shape: {type: box_shape, size: 0.4}, position: [0.3, 0.2, 5]}
  sim:
    type: simulation
    state:
      world: {type: physics_world, bodies: [$floor, $boxes, $hung]}
    nodes:
      pulled:
        type: set_attributes
        geometry: {type: delete, geometry: $world, selection: frame == 35 and index == 2}
        selection: name == 'weight'
        values: {force: "vec($push, 0, if(frame > 24, -20, 0))"}
      joined: {type: join_geometry, geometry: [$pulled, "if(frame == 45, $late, empty)"]}
      stepped: {type: time_step, geometry: $joined}
    next: {world: $stepped}
    outputs: {contacts: $stepped.contacts}
outputs: {scene: $sim.world, contacts: $sim.contacts}
)yaml";

std::string outputs_at(Instance& instance, int frame) {
  instance.evaluate(frame);
  std::string text;
  for (const OutputInfo& output : instance.program().outputs) {
    const Value& value = instance.output(output.name);
    text += '\n' + output.name + ':';
    if (is_plain(value.type())) text += dump_element(Array::filled(value.type(), 1, value.words), 0);
    if (value.type() == Type::String) text += value.text();
    for (const ComponentKind kind : all_components) {
      if (value.type() == Type::Geometry && value.geometry().find(kind) != nullptr)
        text += dump(*value.geometry().find(kind));
    }
  }
  return text;
}

uint64_t runs_of(const Instance& instance, const std::string& label) {
  for (const ProfileRow& row : instance.profile()) {
    if (row.label == label) return row.cost.calls;
  }
  return 0;
}

std::string warnings_of(const Instance& instance) {
  std::string text;
  for (const Diagnostic& warning : instance.warnings()) text += to_text(warning);
  return text;
}

std::string replaced(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
}

bool has_engine(std::string_view name) {
  const std::span<const EngineInfo> engines = built_in_engines();
  return std::any_of(engines.begin(), engines.end(),
                     [&](const EngineInfo& e) { return e.name == name && e.runs_here; });
}

std::string refusal_of(Instance& instance, int frame) {
  try {
    instance.evaluate(frame);
  } catch (const GraphError& problem) {
    return problem.what();
  }
  return {};
}

InFolder::InFolder() {
  std::string name = std::filesystem::temp_directory_path() / "scree-bake-XXXXXX";
  folder = mkdtemp(name.data());
}

InFolder::~InFolder() { std::filesystem::remove_all(folder); }

std::string InFolder::read(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(folder / name, std::ios::binary).rdbuf();
  return bytes.str();
}

void InFolder::write(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories((folder / name).parent_path());
  std::ofstream(folder / name, std::ios::binary) << bytes;
}

std::map<std::string, std::string> InFolder::baked_files() const {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "bake")) {
    const std::string name = entry.path().lexically_relative(folder);
    if (entry.is_regular_file()) files[name] = read(name);
  }
  return files;
}

std::unique_ptr<Instance> InFolder::open(const std::string& graph, BakeOptions bake,
                                         const CompileOptions& options) const {
  static const std::shared_ptr<const Registry> registry = standard_registry();
  return std::make_unique<Instance>(
      compile_text(graph + "\nscree: 1\n", folder / "graph.yaml", registry, options),
      InstanceOptions{.run = {.threads = 1, .engine = engine}, .profile = true, .bake = std::move(bake)});
}

}  // namespace scree::test
