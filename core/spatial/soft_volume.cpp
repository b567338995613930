#include "core/spatial/soft_volume.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <unordered_map>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/field/build/kernel.hpp"
#include "core/geometry/footprint.hpp"
#include "core/spatial/exact_solid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/spatial/soft_volume.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef SCREE_SOFT_VOLUME_STEP
#define SCREE_SOFT_VOLUME_STEP
namespace scree {
namespace {

/// Two planes that face exactly apart, and so share a dot product. Most planes of most volumes pair up.
struct Slab {
  Vector normal;
  float low, high;
};

struct Convex {
  std::vector<Slab> slabs;
  std::vector<BoundingPlane> lone_planes;
};

/// One operation of a flattened tree, on slots that each hold the strengths of a block of places.
struct Step {
  enum class Op : uint8_t { Zero, One, Planes, Solid, Max, Min, Remap };
  Op op = Op::Zero;
  size_t a = 0, b = 0;
  const SoftVolume* volume = nullptr;
  size_t out = 0;
  /// Planes gives their union.
  std::vector<Convex> convexes;

  int operand_count() const { return op < Op::Max ? 0 : op == Op::Remap ? 1 : 2; }
};

constexpr size_t block_size = 256;

struct Block {
  const float *x, *y, *z;
  size_t size;
  float* slots;
  /// Where the last step writes.
  float* result;

  float* slot(size_t number) const { return slots + number * block_size; }
};

}  // namespace
}  // namespace scree
#endif

HWY_BEFORE_NAMESPACE();
namespace scree::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
// Two vectors together fit an array's padding.
using Floats = hn::CappedTag<float, Array::padding / 2>;
using Ints = hn::RebindToSigned<Floats>;

/// A block's places, all within reach of one address. `least` is how far outside each is before any plane is
/// tested.
struct alignas(Buffer::alignment) BlockPlaces {
  std::array<float, block_size> x, y, z, least;
};

/// For `ways` vectors of places from `first` on, which share each plane's broadcasts and hide each other's
/// waits.
template <size_t ways>
HWY_INLINE void fade_vectors(const Step& step, const BlockPlaces& places, size_t first, float* out) {
  const Floats d;
  const Ints di;
  const auto for_each_way = [](const auto& visit) HWY_ATTR {
#pragma GCC unroll 4
    for (size_t way = 0; way < ways; ++way) visit(way);
  };
  const auto load = [&](const auto& values, size_t way)
                        HWY_ATTR { return hn::Load(d, values.data() + first + way * hn::Lanes(d)); };
  const auto along = [&](Vector normal, size_t way) HWY_ATTR {
    return hn::Set(d, normal.x) * load(places.x, way) + hn::Set(d, normal.y) * load(places.y, way) +
           hn::Set(d, normal.z) * load(places.z, way);
  };
  // Floats from zero up have the order of their bits, and more of the processor's units can compare ints.
  std::array<hn::Vec<Ints>, ways> near, far;
  near.fill(hn::BitCast(di, hn::Set(d, INFINITY)));
  for (const auto& [slabs, planes] : step.convexes) {
    for_each_way([&](size_t way) HWY_ATTR { far[way] = hn::BitCast(di, load(places.least, way)); });
    for (const Slab& slab : std::span(slabs)) {
      // Otherwise the compiler copies all the places to the stack for each convex.
      std::atomic_signal_fence(std::memory_order_acquire);
      for_each_way([&](size_t way) HWY_ATTR {
        const auto height = along(slab.normal, way);
        far[way] = hn::Max(hn::Max(far[way], hn::BitCast(di, height - hn::Set(d, slab.high))),
                           hn::BitCast(di, hn::Set(d, slab.low) - height));
      });
    }
    for (const BoundingPlane& plane : planes) {
      std::atomic_signal_fence(std::memory_order_acquire);
      for_each_way([&](size_t way) HWY_ATTR {
        far[way] = hn::Max(far[way], hn::BitCast(di, along(plane.normal, way) - hn::Set(d, plane.offset)));
      });
    }
    for_each_way([&](size_t way) HWY_ATTR { near[way] = hn::Min(near[way], far[way]); });
  }
  const float reach = step.volume->distance;
  for_each_way([&](size_t way) HWY_ATTR {
    const auto gap = hn::BitCast(d, near[way]), zero = hn::Zero(d), one = hn::Set(d, 1);
    hn::StoreU(
        reach > 0 ? hn::Max(one - gap / hn::Set(d, reach), zero) : hn::IfThenElseZero(gap <= zero, one), d,
        out + first + way * hn::Lanes(d));
  });
}

HWY_NOINLINE HWY_FLATTEN void fade_outside_planes(const Step& step, const BlockPlaces& places, size_t size,
                                                  float* out) {
  const size_t lanes = hn::Lanes(Floats());
  size_t first = 0;
  for (; first + 4 * lanes <= size; first += 4 * lanes) fade_vectors<4>(step, places, first, out);
  if (first < size) fade_vectors<2>(step, places, first, out);
}

void run_volume_steps(std::span<const Step> steps, const Block block) {
  const Floats d;
  const size_t lanes = hn::Lanes(d);
  BlockPlaces places;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
  for (size_t i = 0; i < block.size; i += lanes) {
    const auto x = hn::Load(d, block.x + i), y = hn::Load(d, block.y + i), z = hn::Load(d, block.z + i);
    hn::Store(x, d, &places.x[i]);
    hn::Store(y, d, &places.y[i]);
    hn::Store(z, d, &places.z[i]);
    hn::Store(hn::IfThenZeroElse(hn::IsFinite(x + y + z), hn::Set(d, INFINITY)), d, &places.least[i]);
  }
  for (const Step& step : steps) {
    float* out = &step == &steps.back() ? block.result : block.slot(step.out);
    const float *a = block.slot(step.a), *b = block.slot(step.b);
    if (step.op == Step::Op::Planes) {
      fade_outside_planes(step, places, block.size, out);
    } else if (step.op == Step::Op::Solid) {
      for (size_t i = 0; i < block.size; ++i)
        out[i] = step.volume->solid->strength({block.x[i], block.y[i], block.z[i]}, step.volume->distance);
    } else if (step.operand_count() == 0) {
      std::fill_n(out, block.size, step.op == Step::Op::One ? 1.0F : 0.0F);
    } else if (step.op == Step::Op::Remap) {
      const auto inside = hn::Set(d, step.volume->inside), outside = hn::Set(d, step.volume->outside);
      for (size_t i = 0; i < block.size; i += lanes) {
        const auto s = hn::LoadU(d, a + i);
        hn::StoreU(s * inside + (hn::Set(d, 1) - s) * outside, d, out + i);
      }
    } else if (step.op == Step::Op::Max) {
      for (size_t i = 0; i < block.size; i += lanes)
        hn::StoreU(hn::Max(hn::LoadU(d, a + i), hn::LoadU(d, b + i)), d, out + i);
    } else {
      for (size_t i = 0; i < block.size; i += lanes)
        hn::StoreU(hn::Min(hn::LoadU(d, a + i), hn::LoadU(d, b + i)), d, out + i);
    }
  }
}

}  // namespace
}  // namespace scree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scree {
namespace {

HWY_EXPORT(run_volume_steps);

Step step_for_planes(const SoftVolume& volume) {
  Step step{.op = Step::Op::Planes, .volume = &volume};
  Convex& convex = step.convexes.emplace_back();
  std::multimap<std::array<float, 3>, float> unpaired;
  for (const auto& [n, offset] : volume.planes) {
    if (const auto opposite = unpaired.find({-n.x, -n.y, -n.z}); opposite != unpaired.end()) {
      convex.slabs.push_back({n, -opposite->second, offset});
      unpaired.erase(opposite);
    } else {
      unpaired.insert({{n.x, n.y, n.z}, offset});
    }
  }
  for (const auto& [n, offset] : unpaired) convex.lone_planes.push_back({{n[0], n[1], n[2]}, offset});
  return step;
}

/// Steps whose operands are the numbers of earlier steps. A shared branch appears once.
std::vector<Step> flatten(const SoftVolume* root) {
  struct Visit {
    const SoftVolume* volume;
    size_t next_part = 0;
    size_t so_far = 0;
  };
  std::vector<Step> steps;
  const auto add = [&](Step step) {
    steps.push_back(std::move(step));
    return steps.size() - 1;
  };
  std::unordered_map<const SoftVolume*, size_t> done;
  std::vector<Visit> path{{root}};
  while (!path.empty()) {
    Visit& visit = path.back();
    const SoftVolume* volume = visit.volume;
    const bool is_union = volume == nullptr || volume->kind == SoftVolume::Kind::Union;
    if (volume != nullptr && volume->kind == SoftVolume::Kind::Planes) {
      visit.so_far = add(step_for_planes(*volume));
    } else if (volume != nullptr && volume->kind == SoftVolume::Kind::Solid) {
      visit.so_far = add({.op = Step::Op::Solid, .volume = volume});
    } else if (volume == nullptr || volume->parts.empty()) {
      visit.so_far = add({is_union ? Step::Op::Zero : Step::Op::One});
    } else if (visit.next_part < volume->parts.size()) {
      const SoftVolume* part = volume->parts[visit.next_part].get();
      if (const auto known = done.find(part); known == done.end()) {
        path.push_back({part});
      } else if (visit.next_part++ == 0) {
        visit.so_far = known->second;
      } else {
        visit.so_far = add({is_union ? Step::Op::Max : Step::Op::Min, visit.so_far, known->second});
      }
      continue;
    }
    const bool remaps = volume != nullptr && (volume->inside != 1 || volume->outside != 0);
    done[volume] = remaps ? add({.op = Step::Op::Remap, .a = visit.so_far, .volume = volume}) : visit.so_far;
    path.pop_back();
  }
  return steps;
}

std::vector<size_t> count_reads(const std::vector<Step>& steps) {
  std::vector<size_t> reads(steps.size());
  for (const Step& step : steps) {
    for (int i = 0; i < step.operand_count(); ++i) ++reads[i == 0 ? step.a : step.b];
  }
  return reads;
}

/// Of convex volumes that fade alike, the nearest is the strongest, so their union fades only once.
std::vector<Step> with_unions_joined(std::vector<Step> steps) {
  const std::vector<size_t> reads = count_reads(steps);
  std::vector<uint8_t> is_taken(steps.size());
  for (Step& step : steps) {
    if (step.op != Step::Op::Max || reads[step.a] != 1 || reads[step.b] != 1) continue;
    Step &a = steps[step.a], &b = steps[step.b];
    const bool adds_nothing = a.op == Step::Op::Zero;
    if (b.op != Step::Op::Planes ||
        (!adds_nothing && (a.op != b.op || a.volume->distance != b.volume->distance)))
      continue;
    is_taken[step.a] = is_taken[step.b] = 1;
    if (a.convexes.size() > b.convexes.size()) std::swap(a, b);
    std::ranges::move(a.convexes, std::back_inserter(b.convexes));
    step = std::move(b);
  }
  std::vector<Step> kept;
  std::vector<size_t> numbers(steps.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    if (is_taken[i] != 0) continue;
    numbers[i] = kept.size();
    Step& step = kept.emplace_back(std::move(steps[i]));
    step.a = numbers[step.a];
    step.b = numbers[step.b];
  }
  return kept;
}

/// Turns step numbers into slots, each used again once its value is dead. Returns how many there are.
size_t assign_slots(std::vector<Step>& steps) {
  std::vector<size_t> reads = count_reads(steps);
  std::vector<size_t> free_slots;
  size_t count = 0;
  for (Step& step : steps) {
    for (int i = 0; i < step.operand_count(); ++i) {
      size_t& operand = i == 0 ? step.a : step.b;
      if (--reads[operand] == 0) free_slots.push_back(steps[operand].out);
      operand = steps[operand].out;
    }
    if (free_slots.empty()) free_slots.push_back(count++);
    step.out = free_slots.back();
    free_slots.pop_back();
  }
  return count;
}

class Sampler final : public field::Kernel {
 public:
  explicit Sampler(std::shared_ptr<const SoftVolume> volume)
      : volume_(std::move(volume)),
        steps_(with_unions_joined(flatten(volume_.get()))),
        slot_count_(assign_slots(steps_)) {}

  void run(const field::Chunk& chunk) const override {
    sample(chunk.in(0), chunk.in(1), chunk.in(2), chunk.size, chunk.out(0));
  }

  void sample(const float* x, const float* y, const float* z, size_t size, float* out) const {
    constexpr size_t usual_slots = 8;
    alignas(Buffer::alignment) std::array<float, usual_slots * block_size> usual;
    std::vector<float> more(slot_count_ > usual_slots ? slot_count_ * block_size : 0);
    const size_t padded = Array::padded(size);
    for (size_t i = 0; i < padded; i += block_size) {
      const Block block{
          x + i,  y + i, z + i, std::min(block_size, padded - i), more.empty() ? usual.data() : more.data(),
          out + i};
      HWY_DYNAMIC_DISPATCH(run_volume_steps)(steps_, block);
    }
  }

 private:
  std::shared_ptr<const SoftVolume> volume_;
  std::vector<Step> steps_;
  size_t slot_count_;
};

}  // namespace

// A loop can nest volumes deeper than the stack would let destructors call each other, so the outermost
// destructor on a thread lets go of what the inner ones hand it.
SoftVolume::~SoftVolume() {
  thread_local std::vector<std::shared_ptr<const SoftVolume>>* orphans = nullptr;
  if (orphans != nullptr) {
    std::move(parts.begin(), parts.end(), std::back_inserter(*orphans));
    return;
  }
  orphans = &parts;
  while (!parts.empty()) {
    const std::shared_ptr<const SoftVolume> last = std::move(parts.back());
    parts.pop_back();
  }
  orphans = nullptr;
}

size_t SoftVolume::add_to(Footprint& footprint) const {
  for (const auto& part : parts) footprint.add(part.get());
  constexpr size_t tree_bytes_per_corner = 64;
  if (solid && footprint.add(solid.get(), solid->mesh[Domain::Corner].size() * tree_bytes_per_corner))
    footprint.add(solid->mesh);
  return sizeof(*this) + planes.size() * sizeof(BoundingPlane) + parts.size() * sizeof(parts[0]);
}

Field<float> strength(const std::shared_ptr<const SoftVolume>& volume, const Field<Vector>& position) {
  if (!volume) return 0.0F;
  return Field<float>(field::call(std::make_shared<Sampler>(volume), {position}, {Type::Float})[0]);
}

Array sample(const std::shared_ptr<const SoftVolume>& volume, const Array& positions) {
  const Sampler sampler(volume);
  Array strengths(Type::Float, positions.size());
  auto* out = strengths.edit_plane<float>();
  parallel_for(positions.size(), 4 * block_size, [&](size_t begin, size_t end) {
    sampler.sample(positions.plane<float>(0) + begin, positions.plane<float>(1) + begin,
                   positions.plane<float>(2) + begin, end - begin, out + begin);
  });
  return strengths;
}

}  // namespace scree
#endif
