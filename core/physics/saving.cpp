// A saved world is a line of text that tags it, the shapes that its bodies have but the attributes no
// longer do, the world's state, and the engine's.
#include "core/base/execution.hpp"
#include "core/physics/simulation.hpp"

namespace scree {
namespace {

using physics::Archive;
using Shapes = std::unordered_map<uint64_t, ShapePtr>;

/// Raise it with every change to the records, or to how a world moves.
constexpr int layout_version = 3;

std::string tag_of(const EngineInfo& engine) {
  return fmt::format("{} {}, world layout {}", engine.name, engine.version, layout_version);
}

Shapes shapes_of(const Geometry& geometry) {
  Shapes shapes;
  const Component* physics = geometry.find(ComponentKind::Physics);
  const Array* stored = physics != nullptr ? physics->points().find(builtin::shape.name) : nullptr;
  if (stored == nullptr) return shapes;
  // A row that no body uses may not survive being stored.
  std::vector<bool> used(stored->table().size());
  for (const int32_t row : stored->ints()) used[row] = true;
  for (size_t row = 1; row < used.size(); ++row) {
    const auto shape = std::static_pointer_cast<const Shape>(stored->table()[row]);
    if (used[row] && shape) shapes[shape->digest] = shape;
  }
  return shapes;
}

template <Plain T>
void transfer_array(Archive& archive, Array& array) {
  std::vector<T> values;
  for (size_t i = 0; i < array.size(); ++i) values.push_back(array.view<T>()[i]);
  archive(values);
  if (archive.reading() && !values.empty()) array = Array::of(values);
}

void transfer_shapes(Archive& archive, std::vector<ShapePtr>& shapes) {
  std::vector<uint32_t> part_counts;
  for (const ShapePtr& shape : shapes) part_counts.push_back(static_cast<uint32_t>(shape->parts.size()));
  archive(part_counts);
  for (size_t i = 0; i < part_counts.size(); ++i) {
    Archive::require(!archive.reading() || part_counts[i] <= archive.unread().size());
    std::vector<Shape::Part> parts =
        archive.reading() ? std::vector<Shape::Part>(part_counts[i]) : shapes[i]->parts;
    for (Shape::Part& part : parts) {
      archive(part.kind, part.size, part.translation, part.rotation);
      transfer_array<Vector>(archive, part.points);
      transfer_array<int32_t>(archive, part.triangles);
    }
    if (archive.reading()) shapes.push_back(std::make_shared<const Shape>(std::move(parts)));
  }
}

}  // namespace

std::string save_world(const Geometry& geometry) {
  if (!geometry.world) fail("the geometry has no physics world to save");
  physics::Simulation& simulation = *geometry.world->simulation;
  std::string bytes = tag_of(simulation.info()) + '\n';
  if (!simulation.info().exact) return bytes;

  const physics::Bodies& bodies = simulation.state().bodies;
  Shapes known = shapes_of(geometry);
  std::vector<ShapePtr> others;
  for (const physics::Slot slot : bodies.rows().slots()) {
    const ShapePtr& shape = bodies.shape(slot);
    if (known.try_emplace(shape->digest, shape).second) others.push_back(shape);
  }
  // Room for a body with a few contacts, so that the bytes are seldom moved.
  bytes.reserve(1400 * bodies.rows().slot_count());
  Archive archive(bytes);
  transfer_shapes(archive, others);
  simulation.state().transfer(archive);
  simulation.engine().save(bytes);
  return bytes;
}

std::optional<std::string> restore_world(Geometry& geometry, std::string_view bytes) {
  const EngineInfo& engine = resolve_engine(Execution::current().options().engine);
  const size_t line_end = bytes.substr(0, 100).find('\n');
  if (line_end == std::string_view::npos) return "the saved world is damaged";
  if (const std::string_view tag = bytes.substr(0, line_end); tag != tag_of(engine))
    return fmt::format("the world was saved by {}, and this is {}", tag, tag_of(engine));
  if (!engine.exact) return fmt::format("{} cannot continue a saved world exactly", engine.name);

  try {
    Archive archive(bytes.substr(line_end + 1));
    std::vector<ShapePtr> others;
    transfer_shapes(archive, others);
    Shapes shapes = shapes_of(geometry);
    for (const ShapePtr& shape : others) shapes[shape->digest] = shape;
    physics::Simulation::State state;
    state.transfer(archive);
    state.bodies.find_shapes(shapes);
    Archive::require(!archive.unread().empty());
    geometry.world = std::make_shared<WorldCell>(
        WorldCell{std::make_unique<physics::Simulation>(engine, std::move(state), archive.unread())});
  } catch (const Error& error) {
    return error.what();
  }
  return std::nullopt;
}

}  // namespace scree
