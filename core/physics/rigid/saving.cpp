// Saved bodies are the shapes that they have but the attributes no longer do, the solver's state, and the
// engine's.
#include "core/physics/rigid/rigid_solver.hpp"

namespace scree::physics {
namespace {

using Shapes = std::unordered_map<uint64_t, ShapePtr>;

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
      constexpr unsigned has_filling = 0x80;
      auto kind = static_cast<uint8_t>(unsigned(part.kind) | (part.filling ? has_filling : 0));
      archive(kind, part.size, part.translation, part.rotation);
      part.kind = Shape::Kind(kind & ~has_filling);
      if ((kind & has_filling) != 0) archive(part.filling.emplace(part.filling.value_or(Shape::Filling())));
      transfer_array<Vector>(archive, part.points);
      transfer_array<int32_t>(archive, part.triangles);
      transfer_array<int32_t>(archive, part.places);
    }
    if (archive.reading()) shapes.push_back(std::make_shared<const Shape>(std::move(parts)));
  }
}

}  // namespace

void RigidSolver::State::transfer(Archive& archive) {
  bodies.transfer(archive);
  constraints.transfer(archive);
  contacts.transfer(archive, bodies.rows().slot_count());
  archive(since_sleep_check, since_parting_check, steps);
}

void RigidSolver::save(const Geometry& geometry, std::string& bytes) {
  const Bodies& bodies = state_.bodies;
  Shapes known = shapes_of(geometry);
  std::vector<ShapePtr> others;
  for (const BodySlot slot : bodies.rows().slots()) {
    const ShapePtr& shape = bodies.shape(slot);
    if (known.try_emplace(shape->digest, shape).second) others.push_back(shape);
  }
  // Room for a body with a few contacts, so that the bytes are seldom moved.
  bytes.reserve(bytes.size() + 1400 * bodies.rows().slot_count());
  Archive archive(bytes);
  transfer_shapes(archive, others);
  state_.transfer(archive);
  engine_.save(bytes);
}

std::unique_ptr<Solver> RigidSolver::restore(const Geometry& geometry, std::string_view bytes) {
  Archive archive(bytes);
  std::vector<ShapePtr> others;
  transfer_shapes(archive, others);
  Shapes shapes = shapes_of(geometry);
  for (const ShapePtr& shape : others) shapes[shape->digest] = shape;
  State state;
  state.transfer(archive);
  state.bodies.find_shapes(shapes);
  Archive::require(!archive.unread().empty());
  return std::make_unique<RigidSolver>(current_engine(), std::move(state), archive.unread());
}

}  // namespace scree::physics
