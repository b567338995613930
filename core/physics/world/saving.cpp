// A saved world is a line of text that tags it, its gravity, and each solver's bytes after their number.
#include "core/physics/world/cell.hpp"

namespace scree {
namespace {

using physics::Archive;
using physics::SolverKind;

/// Raise it with every change to the records, or to how a world moves.
constexpr int layout_version = 4;

std::string tag_of(std::span<const SolverKind> kinds) {
  std::string tag;
  for (const SolverKind& kind : kinds) tag += kind.tag() + ", ";
  return tag + fmt::format("world layout {}", layout_version);
}

std::optional<std::string> inexactness_of(std::span<const SolverKind> kinds) {
  for (const SolverKind& kind : kinds) {
    if (std::optional<std::string> reason = kind.inexactness()) return reason;
  }
  return std::nullopt;
}

}  // namespace

bool worlds_are_exact() { return !inexactness_of(physics::solver_kinds()); }

std::string save_world(const Geometry& geometry) {
  if (!geometry.world) fail("the geometry has no physics world to save");
  const std::lock_guard lock(geometry.world->mutex);
  physics::World& world = geometry.world->world;
  std::string bytes = tag_of(world.kinds) + '\n';
  if (inexactness_of(world.kinds)) return bytes;

  Archive archive(bytes);
  archive(world.gravity, world.last_gravity);
  for (const auto& solver : world.solvers) {
    uint64_t size = 0;
    archive(size);
    const size_t start = bytes.size();
    solver->save(geometry, bytes);
    size = bytes.size() - start;
    std::memcpy(&bytes[start - sizeof size], &size, sizeof size);
  }
  return bytes;
}

std::optional<std::string> restore_world(Geometry& geometry, std::string_view bytes) {
  physics::World world{physics::solver_kinds()};
  const size_t line_end = bytes.substr(0, 100).find('\n');
  if (line_end == std::string_view::npos) return "the saved world is damaged";
  if (const std::string_view tag = bytes.substr(0, line_end); tag != tag_of(world.kinds))
    return fmt::format("the world was saved by {}, and this is {}", tag, tag_of(world.kinds));
  if (std::optional<std::string> reason = inexactness_of(world.kinds)) return reason;

  try {
    Archive archive(bytes.substr(line_end + 1));
    archive(world.gravity, world.last_gravity);
    for (const SolverKind& kind : world.kinds) {
      uint64_t size = 0;
      archive(size);
      world.solvers.push_back(kind.restore(geometry, archive.take(size)));
    }
    Archive::require(archive.unread().empty());
  } catch (const Error& error) {
    return error.what();
  }
  geometry.world = std::make_shared<WorldCell>(std::move(world));
  return std::nullopt;
}

}  // namespace scree
