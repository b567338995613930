// Particles of one kind and of much the same size, in the order of their cells.
#pragma once

#include <cstring>

#include "core/base/list.hpp"
#include "core/base/parallel.hpp"
#include "core/physics/matter/vectors.hpp"
#include "core/physics/world/solver.hpp"

namespace scree::matter {

/// The particles that one task takes.
inline constexpr size_t chunk_size = 512;
/// And those that the kernels take at once.
inline constexpr size_t row_size = 16;

/// An attribute of one plane, which takes no memory where it is missing. Where all its values are alike, only
/// the first is read, since the particles' rows are scattered.
template <class T>
class Column {
 public:
  Column(const Attributes& points, const Builtin& attribute)
      : array_(column(points.find(attribute.name) != nullptr ? points : Attributes(1), attribute)),
        values_(array_.plane<T>()),
        mask_(array_.size() <= 1 || std::memcmp(values_, values_ + 1, (array_.size() - 1) * sizeof(T)) == 0
                  ? 0
                  : SIZE_MAX) {}
  T operator[](size_t row) const { return values_[row & mask_]; }
  bool varies_among(std::span<const int32_t> rows) const {
    return mask_ != 0 &&
           std::ranges::any_of(rows, [&](int32_t row) { return values_[row] != values_[rows[0]]; });
  }

 private:
  Array array_;
  const T* values_;
  size_t mask_;
};

/// What a step does not change, by the rows of the matter.
struct Traits {
  explicit Traits(const Attributes& points);

  bool collides(int32_t row, Word group, Word mask) const {
    return (groups[row] & mask) != 0 && (group & masks[row]) != 0;
  }
  bool collide(int32_t row, int32_t other) const { return collides(row, groups[other], masks[other]); }

  Column<float> masses, radii, frictions, dampings, cohesions, viscosities, tensions;
  Column<Word> groups, masks, pins;
};

/// How a swarm lies and moves. Particles that have fallen past all bodies are left out of the last four.
struct Survey {
  Span bounds;
  float top_speed = 0;
  /// The speed that all but a few keep below, against the bodies. And the mean speed among themselves.
  float speed = 0, stir = 0;
  /// The mean pressure over the density that their weight would give them, if they lay as they do.
  float head = 0;
  /// Their mean acceleration, without what they do to each other.
  float weight = 0;
};

struct Swarm {
  Swarm(const Attributes& points, const Traits& traits, std::span<const int32_t> rows, Quad origin,
        const physics::Step& step);

  template <class Visit>
  void for_each_chunk(const Visit& visit) const {
    parallel_for(size, chunk_size, [&](size_t begin, size_t end) { visit(begin / chunk_size, begin, end); });
  }
  size_t chunk_count() const { return range_count(size, chunk_size); }
  /// Those that the kernels read. The particles after `size` are far away and have no effect.
  size_t padded_size() const { return (size / row_size + 1) * row_size; }
  float radius(size_t i) const { return places[i][3]; }

  /// What lies `floor` or less along `up` has fallen past the bodies. With `drift`, speeds are against their
  /// mean.
  Survey survey(Quad up, float floor, bool drifts) const;
  /// Gives pinned particles the velocities that take them to their goals in that time.
  void aim_pins(float time);
  /// Adds what gravity and the graph's forces give over the time.
  void accelerate(size_t begin, size_t end, float time);
  /// `order` has each particle's former index.
  void reorder(std::span<const int32_t> order);
  void store(Attributes& points) const;

  const Traits& traits;
  size_t size;
  /// Places are from here, so that a scene far from the world's origin keeps its digits.
  Quad origin, gravity;
  float least_radius = INFINITY, most_radius = 0, least_mass = INFINITY, mass = 0;
  /// Whether any two may have to pass through each other.
  bool is_filtered = false;

  /// The fourth number of a place is the radius, and that of a velocity is the medium's to use.
  List<Quad> places, velocities;
  /// The accelerations. It is empty if they are all gravity's.
  List<Quad> loads;
  /// For any one function to use.
  List<Quad> spare;
  List<int32_t> rows;
  /// The inverses of the masses, and 0 where pinned.
  List<float> mobilities;
  /// As the attributes `packing` and `.excess`.
  List<float> packings, excesses;

 private:
  void load_forces(const Attributes& points, float time);

  /// The attribute `position`, if any particle is pinned.
  std::optional<Vectors> goals_;
};

}  // namespace scree::matter
