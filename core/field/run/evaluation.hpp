// One pass over a domain: binds fields to the component's attributes as a tape, and runs it.
#pragma once

#include <forward_list>
#include <string>

#include "core/field/build/interner.hpp"
#include "core/field/compile/tape.hpp"
#include "core/geometry/builtin.hpp"

namespace scree::field {

/// It points into the component, so no attribute may be added or replaced while it is in use.
class Evaluation {
 public:
  /// `depth` counts the evaluations that wait for this one.
  Evaluation(const Component& component, Domain domain, Interner& strings, int depth = 0);

  /// A value for each plane. Call it once, with all that is wanted.
  std::vector<Id> bind(std::span<const Plane> planes);
  /// The array whose planes these values are, if there is one.
  const Array* array_of(std::span<const Id> values, Type type) const;
  /// The memory that already holds a value, or null.
  const Word* plane_of(Id value) const { return tape_.stream_of(value); }
  /// Writes each value to its plane, which may be one that the values read.
  void run(std::vector<Id> values, std::span<Word* const> results);

 private:
  struct Input {
    std::string_view name;
    Type type;
    /// Null if it is a default, or is converted on the way.
    const Array* array;
    std::array<Id, 4> values;
  };

  Id add(const Plane& plane);
  Id add_leaf(const Expression& expression);
  Input read_attribute(std::string_view name, Type type);
  const Array* find_array(std::string_view name, Type type);
  const Array& keep(Array array);
  Id look_up(const Word* table, Id index);

  void prepare_indirect(std::span<const Plane> planes);
  void add_point_reads(std::span<const Expression* const> reads);
  void add_reductions(std::span<const Expression* const> reductions);
  void check_rows(const Neighbors& list) const;
  /// The planes' values on the points of a component, for as long as this evaluation lives. It keeps
  /// no claim on a stored attribute.
  std::vector<const Word*> on_points(const Component& component, std::span<const Plane> planes);

  const Component& component_;
  Domain domain_;
  size_t size_;
  Interner& strings_;
  int depth_;
  Tape tape_;
  Walk walk_;
  std::vector<Input> inputs_;
  std::vector<std::pair<const Word*, std::shared_ptr<const Kernel>>> lookups_;
  std::forward_list<Array> kept_;
};

}  // namespace scree::field
