// A geometry set: at most one component of each kind, each a table of attributes per domain. It is a value,
// and cheap to copy: components and arrays are shared until they are written.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry/array.hpp"

namespace scree {

enum class Domain : uint8_t { Point, Edge, Face, Corner, Curve };
inline constexpr std::array all_domains{Domain::Point, Domain::Edge, Domain::Face, Domain::Corner,
                                        Domain::Curve};

/// A row of the table in component_type.hpp. A kind that only its own folder needs to name is a constant
/// there.
enum class ComponentKind : uint8_t { Points, Mesh, Physics, Curves };
inline constexpr size_t max_component_kinds = 6;

/// Every kind in the table, in its order.
inline constexpr struct AllComponents {
  const ComponentKind* begin() const;
  const ComponentKind* end() const;
  size_t size() const { return end() - begin(); }
} all_components;

std::string_view name_of(Domain domain);
std::string_view name_of(ComponentKind kind);
bool has_domain(ComponentKind kind, Domain domain);

/// Attributes whose names start with a dot are the product's own: graphs cannot spell them and files do
/// not list them, but they follow their elements like any other.
constexpr bool is_private(std::string_view name) { return name.starts_with('.'); }

/// The attributes of one domain, in the order they were first set.
class Attributes {
 public:
  struct Entry {
    std::string name;
    Array array;
  };

  explicit Attributes(size_t size = 0) : size_(size) {}
  /// The names must differ, and each array must have `size` elements.
  Attributes(size_t size, std::vector<Entry> entries) : entries_(std::move(entries)), size_(size) {}

  size_t size() const { return size_; }
  const Array* find(std::string_view name) const;
  Array* find(std::string_view name);
  /// The array must have size() elements.
  void set(std::string_view name, Array array);
  bool remove(std::string_view name);

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

  /// Empties it, and gives what it held.
  std::vector<Entry> release();

 private:
  std::vector<Entry> entries_;
  size_t size_;
};

struct Component {
  explicit Component(ComponentKind kind, size_t point_count = 0);

  const Attributes& operator[](Domain domain) const { return domains[static_cast<size_t>(domain)]; }
  Attributes& operator[](Domain domain) { return domains[static_cast<size_t>(domain)]; }
  const Attributes& points() const { return domains[0]; }
  Attributes& points() { return domains[0]; }
  const Attributes& edges() const { return domains[1]; }
  Attributes& edges() { return domains[1]; }

  /// Equal versions mean equal attributes, so work derived from a component can be kept.
  uint64_t version() const;

  ComponentKind kind;
  std::array<Attributes, all_domains.size()> domains;
  /// No id below this is given to a new point. See next_free_id.
  int32_t next_id = 0;
  /// The highest stored id, valid while the ids have that version. It spares a join from reading them all.
  struct {
    uint64_t version = 0;
    int32_t id = 0;
  } highest_id;
  /// Tells which points these are, in which order: see order.hpp. It is 0 until a Geometry takes the
  /// component.
  uint64_t order = 0;
};

/// Holds a live physics world. core/physics defines it.
struct WorldCell;

class Geometry {
 public:
  Geometry() = default;
  explicit Geometry(Component component) { set(std::move(component)); }

  /// Null if absent. A component may be present with no elements: it still carries its id counter.
  const Component* find(ComponentKind kind) const { return components_[static_cast<size_t>(kind)].get(); }
  /// Unshares the component, adding an empty one if it is absent.
  Component& edit(ComponentKind kind);
  void set(Component component);
  void remove(ComponentKind kind) { components_[static_cast<size_t>(kind)].reset(); }
  /// The number of elements; 0 if the component is absent.
  size_t size(ComponentKind kind, Domain domain = Domain::Point) const;

  /// The runtime moves this along the path that the compiler found, so ordinary nodes ignore it. A
  /// second holder is a borrower on its way to a fork_world.
  std::shared_ptr<WorldCell> world;

 private:
  std::array<std::shared_ptr<Component>, max_component_kinds> components_;
};
template <>
struct TypeOf<Geometry> : TypeConstant<Type::Geometry> {};

/// A mesh that points or bodies show, about its own pivot. The rows of builtin::instance.
struct Prototype final : Object {
  Prototype(std::string name, Component mesh) : name(std::move(name)), mesh(std::move(mesh)) {}
  size_t add_to(Footprint& footprint) const override;
  std::string name;
  Component mesh;
};

}  // namespace scree
