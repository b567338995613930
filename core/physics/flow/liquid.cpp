// A weakly compressible liquid of smoothed particles. Its pressure is as stiff as one pass in each substep
// can bear, and there are as many substeps as keep it from being pressed by more than a fraction of a
// percent. That costs no more passes than iterating would, and loses less energy.
#include <numeric>

#include "core/physics/flow/medium.hpp"
#include "core/physics/flow/particle_kernels.hpp"

namespace scree::matter {
namespace {

// Lengths are in spacings.
/// The kernel is next to nothing over its last fifth, so neighbors need no margin beyond it.
constexpr float reach = 1.8F, search_stride = 1.3F;
/// The kernel's sum over a liquid that has settled. Over a cubic lattice it is 0.5% more.
constexpr float full_sum = 1.85F;
/// How far sound and the particles go in a substep, at most. From 1.7 on, sound is unstable.
constexpr float sound_stride = 1.45F, longest_move = 0.45F;
constexpr float compression_at_rest = 0.007F, compression_in_turmoil = 0.0105F;
/// The least kinematic viscosity, over the speed of sound and the spacing. It stands for the eddies that are
/// too small to see.
constexpr float eddy_share = 0.004F;
/// The substeps in the time that a ripple takes to cross a spacing.
constexpr float ripple_substeps = 14;
/// The most passes that viscosity takes at once. They reach about as far as half their square would one by
/// one.
constexpr int most_stages = 8;

class Liquid final : public Medium {
 public:
  Liquid(Swarm& swarm, bool is_disturbed, bool has_company)
      : swarm_(swarm), spacing_(2 * swarm.most_radius), is_disturbed_(is_disturbed) {
    const Traits& traits = swarm.traits;
    const std::span<const int32_t> rows(swarm.rows.data(), swarm.size);
    is_layered_ = traits.masses.varies_among(rows);
    is_uneven_ = is_layered_ || traits.viscosities.varies_among(rows) || traits.dampings.varies_among(rows) ||
                 traits.tensions.varies_among(rows);
    is_layered_ = is_layered_ || has_company;
    for (const int32_t row : rows.first(is_uneven_ ? rows.size() : 1)) {
      const float per_density = volume() / traits.masses[row],
                  own = std::min(traits.viscosities[row] * per_density, 1e9F);
      least_viscosity_ = std::min(least_viscosity_, own);
      most_viscosity_ = std::max(most_viscosity_, own + damping_viscosity(row));
      most_tension_ = std::max(most_tension_, std::min(traits.tensions[row] * per_density, 1e9F));
    }
    swarm.for_each_chunk([&](size_t /*chunk*/, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) swarm.velocities[i][3] = swarm.mobilities[i];
    });
    crowding_ = std::accumulate(
        swarm.excesses.begin(), swarm.excesses.begin() + swarm.size, 1.0F,
        [&](float sum, float excess) { return sum + std::min(excess, 8.0F) / float(swarm.size); });
  }

  float rate_for(const Survey& survey) override {
    head_ = survey.head;
    const float load = crowding_ * crowding_ * swarm_.mass / (float(swarm_.size) * swarm_.least_mass);
    const float turmoil = std::min(20 * survey.stir * survey.stir / std::max(survey.head, 1e-9F), 1.0F);
    const float thin =
        std::sqrt(survey.head * load / std::lerp(compression_at_rest, compression_in_turmoil, turmoil)) /
        (sound_stride * spacing_);
    return std::max({thin * hindrance(thin), survey.speed / (longest_move * spacing_), ripple_rate(),
                     thickness_of(most_viscosity_, 1) / 8});
  }
  float stride() const override { return search_stride * spacing_; }
  Wetting wetting(float rate) const override {
    return {.is_wet = true, .least_viscosity = eddy_viscosity(rate) / 2};
  }

  void search(Span bounds) override { sort_and_search(swarm_, bounds, {reach * spacing_}, tables_); }

  // Viscosity comes first, as it would upset the balance between the pressure and the walls. Where it is
  // slight, one pass does for a few substeps, and so does one of loosening.
  void accelerate(Walls& walls, float rate, float duration, bool is_last) override {
    constexpr float free_speed = 0.02F;
    unrubbed_ += duration;
    List<ChunkSums> sums;
    if (is_last || unrubbed_ > 3.5F * duration ||
        thickness_of(most_viscosity_ + eddy_viscosity(rate), unrubbed_ + duration) > one_round)
      sums = thicken(eddy_viscosity(rate), std::exchange(unrubbed_, 0));
    press(walls, rate, duration, std::move(sums));
    unloosened_ += std::clamp(walls.free_speed() / free_speed, is_layered_ ? 0.85F : 0, 1.08F);
    if (unloosened_ > 0 && (is_last || ++since_loosened_ == 3)) loosen(walls);
    if (most_tension_ > 0) tighten(walls, duration);
  }

 private:
  /// Up to this thickness, a pass of viscosity turns no motion round.
  static constexpr float one_round = 0.6F;

  struct ChunkSums {
    KernelSums planes() { return {kernels.data(), squares.data()}; }

    std::array<float, chunk_size> kernels, squares;
  };

  float volume() const { return spacing_ * spacing_ * spacing_; }
  /// The kernel's slope, over the way and (1 - q)³.
  float slope() const { return 20 / (full_sum * reach * reach * spacing_ * spacing_); }
  float eddy_viscosity(float rate) const { return eddy_share * sound_stride * rate * spacing_ * spacing_; }
  float damping_viscosity(int32_t row) const {
    return std::min(swarm_.traits.dampings[row], 1e9F) * spacing_ * spacing_ / 8;
  }
  /// Up to 1, one pass of viscosity is stable.
  float thickness_of(float viscosity, float time) const {
    return 14 * viscosity * time / (spacing_ * spacing_);
  }
  float ripple_rate() const { return ripple_substeps * std::sqrt(most_tension_ / volume()); }
  /// A pass bears less pressure where viscosity takes the momentum away, and where the surface is stiff too.
  float hindrance(float rate) const {
    const float time = 1 / std::max(rate, 1.0F);
    return std::sqrt(1 + std::min(3 * thickness_of(most_viscosity_, time), 4.0F) +
                     std::min(ripple_rate() * time * ripple_rate() * time, 1.0F));
  }
  int32_t row_like(size_t i) const { return swarm_.rows[is_uneven_ ? i : 0]; }

  /// Copies the places to `spare`, with what `value` gives for each as their fourth numbers.
  template <class Value>
  void mark_places(size_t begin, size_t end, const Value& value) const {
    Quad* marked = swarm_.spare.data();
    const Quad* places = swarm_.places.data();
    for (size_t i = begin; i < end; ++i) marked[i] = with_fourth(places[i], value(i));
    if (end == swarm_.size) std::copy(places + end, places + swarm_.padded_size(), marked + end);
  }

  /// Where particles were put too close, that is taken as their packing at rest, and shed gently.
  void forgive(size_t begin, size_t end, const float* sums) const {
    for (size_t i = begin; i < end; ++i) {
      float &before = swarm_.packings[i], &excess = swarm_.excesses[i];
      const float now = (sums[i - begin] + 1) * (1 / full_sum);
      if (before > 0 && !(is_disturbed_ && now > std::max(before, 1.0F) + 0.005F)) continue;
      excess = now - std::max(before - excess, 1.0F);
      before = now;
    }
  }

  /// `known` is empty unless the sums have been found at these places.
  void press(Walls& walls, float rate, float duration, List<ChunkSums> known) {
    const float sound = sound_stride * spacing_ * rate / hindrance(rate);
    // A thick liquid would crumble as it is sheared, where in truth the air's pressure holds it together.
    const Pressing pressing{
        .full_sum = full_sum,
        .shedding = 2 * duration,
        .suction = std::min(std::min(40 * least_viscosity_, 2 * head_) / (sound * sound), 0.02F),
        .stiffness = swarm_.least_mass * sound * sound * duration * slope()};
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      ChunkSums own;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
      const KernelSums sums = (known.empty() ? own : known[chunk]).planes();
      if (known.empty())
        sum_kernels(tables_[chunk], begin, end, swarm_.places.data(), reach * spacing_, sums);
      walls.add_packings(chunk, full_sum, sums.kernels);
      if (is_first_) forgive(begin, end, sums.kernels);
      find_pressures(pressing, end - begin, &swarm_.packings[begin], &swarm_.excesses[begin], sums.squares,
                     sums.kernels);
      mark_places(begin, end, [&](size_t i) { return sums.kernels[i - begin]; });
      walls.set_pressures(chunk, swarm_.spare.data(), duration / slope());
    });
    is_first_ = false;
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      push_apart(tables_[chunk], begin, end, swarm_.spare.data(), reach * spacing_, swarm_.velocities.data());
      swarm_.accelerate(begin, end, duration);
    });
  }

  // Particles under pressure lock into each other like a glass, which bears a shear of about 1% of that
  // pressure. A stone would stop halfway down. So while a body moves, or where densities differ, that shear
  // is taken away. At other times it helps the liquid to rest. It needs the pressures in `spare`.
  void loosen(Walls& walls) {
    since_loosened_ = 0;
    stress(walls, -std::exchange(unloosened_, 0),
           [&](size_t chunk, size_t begin, size_t end, Stresses stresses) {
             find_shears(tables_[chunk], begin, end, swarm_.spare.data(), reach * spacing_, stresses);
           });
  }

  // The outermost particles are stretched along the surface, as in the continuum surface stress of Lafaurie
  // and others (1994). They also hold each other at their distance, or some would clump and others fly off.
  // The factors are fitted to the period of a drop and the depth of a puddle.
  void tighten(Walls& walls, float duration) {
    const float most = swarm_.least_mass / (ripple_substeps * ripple_substeps * duration * duration);
    stress(walls, 1, [&](size_t chunk, size_t begin, size_t end, Stresses stresses) {
      sum_outwards(tables_[chunk], begin, end, swarm_.places.data(), reach * spacing_,
                   stresses.sides + begin);
      mark_places(begin, end, [&](size_t i) {
        const Quad normal = normalize(stresses.sides[i]);
        const float exposure = std::clamp(length(stresses.sides[i]) * slope() * spacing_ - 0.1F, 0.0F, 0.5F);
        const float tension = 3 * exposure * std::min(swarm_.traits.tensions[row_like(i)], most) * duration *
                              slope() * spacing_ * spacing_;
        stresses.diagonals[i] = (normal * normal - Quad{1, 1, 1}) * tension;
        stresses.sides[i] =
            Quad{normal[1] * normal[2], normal[2] * normal[0], normal[0] * normal[1]} * tension;
        return 8 * tension;
      });
    });
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      hold_together(tables_[chunk], begin, end, swarm_.spare.data(), reach * spacing_,
                    swarm_.velocities.data());
    });
  }

  /// Applies the stresses that `find` gives for each chunk, times the factor. They fade out at walls, which
  /// do not pull back.
  template <class Find>
  void stress(Walls& walls, float factor, const Find& find) {
    List<Quad> diagonals(swarm_.padded_size()), sides(swarm_.padded_size());
    for (const List<Quad>* part : {&diagonals, &sides})
      std::fill(part->begin() + swarm_.size, part->end(), Quad{});
    const Stresses stresses{diagonals.data(), sides.data()};
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      find(chunk, begin, end, stresses);
      std::array<float, chunk_size> shares{};
      walls.add_packings(chunk, 12, shares.data());
      for (size_t i = begin; i < end; ++i) {
        for (Quad* part : {&diagonals[i], &sides[i]}) *part *= factor * std::max(1 - shares[i - begin], 0.0F);
      }
    });
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      push_by_stresses(tables_[chunk], begin, end, swarm_.places.data(), reach * spacing_, stresses,
                       swarm_.velocities.data());
    });
  }

  // It acts along the line between two particles, so a drop keeps spinning and a thread of honey folds. The
  // stages are those of the first-order Runge-Kutta-Legendre method (Meyer, Balsara and Aslam, 2014). They
  // can turn the finest motion round, which two rounds of them cannot.
  List<ChunkSums> thicken(float eddies, float whole_time) {
    const int rounds = thickness_of(most_viscosity_ + eddies, whole_time) > one_round ? 2 : 1;
    const float time = whole_time / float(rounds);
    const auto span_of = [](int stages) { return float(stages * stages + stages) / 2; };
    int stages = 1;
    while (stages < most_stages && span_of(stages) < thickness_of(most_viscosity_ + eddies, time)) ++stages;
    const float most = span_of(stages) / thickness_of(1, time) * swarm_.least_mass,
                factor = thickness_of(1, time) / span_of(stages);
    const auto viscosity_of = [&](int32_t row) {
      return swarm_.traits.viscosities[row] * volume() +
             (eddies + damping_viscosity(row)) * swarm_.traits.masses[row];
    };
    swarm_.for_each_chunk([&](size_t /*chunk*/, size_t begin, size_t end) {
      const float common = viscosity_of(swarm_.rows[0]), *packings = swarm_.packings.data();
      mark_places(begin, end, [&](size_t i) {
        return factor * std::min(is_uneven_ ? viscosity_of(swarm_.rows[i]) : common,
                                 most / std::max(packings[i] * packings[i] * packings[i], 1.0F));
      });
    });
    List<Quad> earlier(swarm_.padded_size());
    std::fill(earlier.begin() + swarm_.size, earlier.end(), Quad{});
    List<ChunkSums> sums(swarm_.chunk_count());
    for (int pass = 0; pass < rounds * stages; ++pass) {
      const float keep = float(pass % stages) / float(pass % stages + 1);
      swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
        std::array<Quad, chunk_size>
            changes;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
        const Quad* now = swarm_.velocities.data();
        Quad* next = earlier.data();
        rub(tables_[chunk], begin, end, swarm_.spare.data(), now, reach * spacing_, changes.data(),
            pass == 0 ? sums[chunk].planes() : KernelSums());
        for (size_t i = begin; i < end; ++i)
          next[i] =
              now[i] + changes[i - begin] * (1 + keep) + (keep > 0 ? (now[i] - next[i]) * keep : Quad{});
      });
      std::swap(earlier, swarm_.velocities);
    }
    return sums;
  }

  Swarm& swarm_;
  float spacing_, head_ = 0;
  /// All over the density.
  float least_viscosity_ = INFINITY, most_viscosity_ = 0, most_tension_ = 0;
  /// The mean packing that it is allowed. It has to lift all that to its true depth.
  float crowding_ = 1;
  /// Whether things of different densities may have to pass each other, and whether its particles differ in
  /// anything.
  bool is_layered_ = false, is_uneven_ = false;
  bool is_disturbed_, is_first_ = true;
  /// The time since viscosity last acted.
  float unrubbed_ = 0;
  /// The substeps since it was loosened, and the sum of how much it was to be in each.
  int since_loosened_ = 0;
  float unloosened_ = 0;
  std::vector<Table> tables_;
};

}  // namespace

std::unique_ptr<Medium> liquid_medium(Swarm& swarm, bool is_disturbed, bool has_company) {
  return std::make_unique<Liquid>(swarm, is_disturbed, has_company);
}

}  // namespace scree::matter
