// A weakly compressible liquid of smoothed particles. Its pressure is as stiff as one pass in each substep can bear, and
// there are as many substeps as keep it from being pressed by more than a fraction of a percent. That costs no more passes
// than iterating would, and loses less energy.
#include <numbers>

#include "core/physics/flow/medium.hpp"
#include "core/physics/flow/particle_kernels.hpp"
#include "core/physics/flow/tune.hpp"

namespace scree::matter {
namespace {

// Lengths are in spacings.
#define reach TUNE(REACH, 1.8)
#define skin TUNE(SKIN, 0)
/// The kernel's sum over a cubic lattice. Over a liquid that has settled it is within 1% of that.
#define full_sum TUNE(FULL, 1.85)
/// How far sound goes in a substep, at most.
#define sound_stride TUNE(SOUND, 1.45)
#define mean_compression TUNE(EPS, 0.007)
/// The pressure answers to the packing that is this many substeps ahead, which damps the fastest ripples.
#define foresight TUNE(THETA, 0.3)
/// The least kinematic viscosity, over the speed of sound and the spacing. It stands for the eddies that are too small to see.
#define eddy_share TUNE(ALPHA, 0.004)
/// The most passes that viscosity takes at once. They reach as far as their square would one by one.
constexpr int most_stages = 8;

class Liquid final : public Medium {
 public:
  Liquid(Swarm& swarm, bool is_disturbed) : swarm_(swarm), spacing_(2 * swarm.most_radius), is_disturbed_(is_disturbed) {
    for (const int32_t row : swarm.rows) {
      const float per_density = volume() / swarm.traits.masses[row];
      most_viscosity_ = std::max(most_viscosity_, std::min(swarm.traits.viscosities[row] * per_density, 1e9F) + damping_viscosity(row));
      least_viscosity_ = std::min(least_viscosity_, swarm.traits.viscosities[row] * per_density);
      most_tension_ = std::max(most_tension_, std::min(swarm.traits.tensions[row] * per_density, 1e9F));
    }
    for (size_t i = 0; i < swarm.size; ++i) swarm.velocities[i][3] = swarm.mobilities[i];
    const std::span<const int32_t> rows(swarm.rows.data(), swarm.size);
    for (const Column<float>* values : {&swarm.traits.masses, &swarm.traits.viscosities, &swarm.traits.dampings}) is_uneven_ = is_uneven_ || values->varies_among(rows);
  }

  float rate_for(float head, float speed) const override {
    const float load = swarm_.mass / (float(swarm_.size) * swarm_.least_mass);
    const float thin = std::sqrt(head * load / mean_compression) / (sound_stride * spacing_);
    return std::max({thin * hindrance(thin), speed / (TUNE(CFL, 0.45) * spacing_),
                     TUNE(TRATE, 14) * std::sqrt(most_tension_ / volume()), stiffness_of(most_viscosity_, 1) / 8});
  }
  float stride() const override { return TUNE(STRIDE, 0.8) * spacing_; }
  Wetting wetting(float rate) const override { return {.is_wet = true, .least_viscosity = eddy_viscosity(rate) * TUNE(WSLIP, 0.5)}; }

  void search(Span bounds) override {
    sort_and_search(swarm_, bounds, {(reach + skin) * spacing_}, tables_);
  }

  void accelerate(Walls& walls, float rate, float duration, bool is_last) override {
    // Viscosity comes first, as it would upset the balance between the pressure and the walls. Where it is thin, one pass does for a few substeps.
    unrubbed_ += duration;
    const float thickest = most_viscosity_ + eddy_viscosity(rate);
    if (is_last || unrubbed_ > TUNE(RUBS, 3.5) * duration || stiffness_of(thickest, unrubbed_ + duration) > 0.6F) thicken(eddy_viscosity(rate), std::exchange(unrubbed_, 0));
    press(walls, rate, duration);
    unloosened_ += std::min(walls.free_speed() / TUNE(LSPEED, 0.02), TUNE(BETA, 1.08));
    if (unloosened_ > 0 && (is_last || ++since_loosened_ >= TUNE(LOOSE, 3))) loosen(walls);
    if (most_tension_ > 0) tighten(walls, duration);
  }

 private:
  float volume() const { return spacing_ * spacing_ * spacing_; }
  /// The kernel's slope, over the way and (1 - q)³.
  float slope() const { return 20 / (full_sum * reach * reach * spacing_ * spacing_); }
  float eddy_viscosity(float rate) const { return eddy_share * sound_stride * rate * spacing_ * spacing_; }
  float damping_viscosity(int32_t row) const { return std::min(swarm_.traits.dampings[row], 1e9F) * spacing_ * spacing_ / 8; }
  /// Up to 1, one pass of viscosity is stable.
  float stiffness_of(float viscosity, float time) const { return TUNE(VSTIFF, 14) * viscosity * time / (spacing_ * spacing_); }

  /// A pass bears less pressure where viscosity takes the momentum away.
  float hindrance(float rate) const { return std::sqrt(1 + std::min(1.5F * stiffness_of(most_viscosity_, 1 / std::max(rate, 1.0F)), 1.2F)); }

  /// Copies the places, with what `value` gives for each as their fourth numbers.
  template <class Value>
  void mark_places(size_t begin, size_t end, const Value& value) const {
    Quad* marked = swarm_.spare.data();
    const Quad* places = swarm_.places.data();
    for (size_t i = begin; i < end; ++i) marked[i] = with_fourth(places[i], value(i));
    for (size_t i = end; end == swarm_.size && i < swarm_.padded_size(); ++i) swarm_.spare[i] = swarm_.places[i];
  }

  /// Where particles were put too close, that is taken as their packing at rest, and shed gently.
  void forgive(size_t begin, size_t end, const float* sums) const {
    for (size_t i = begin; i < end; ++i) {
      float &before = swarm_.packings[i], &excess = swarm_.excesses[i];
      const float now = (sums[i - begin] + 1) * (1 / full_sum);
      if (before > 0 && !(is_disturbed_ && now > std::max(before, 1.0F) + 0.1F)) continue;
      excess = now - std::max(before - excess, 1.0F);
      before = now;
    }
  }

  void press(Walls& walls, float rate, float duration) {
    const float sound = sound_stride * spacing_ * rate / hindrance(rate), impulse = swarm_.least_mass * sound * sound * duration;
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      std::array<float, chunk_size> sums, squares;  // NOLINT(cppcoreguidelines-pro-type-member-init): they are written first.
      sum_kernels(tables_[chunk], begin, end, swarm_.places.data(), reach * spacing_, sums.data(), squares.data());
      walls.add_packings(chunk, full_sum, sums.data());
      if (is_first_) forgive(begin, end, sums.data());
      find_pressures({full_sum, foresight, TUNE(SHED, 2) * duration, TUNE(ELIM, 0.03), TUNE(CRUSH, 0.6), std::min(TUNE(SUCK, 40) * least_viscosity_ / (sound * sound), TUNE(SUCKM, 0.02)), TUNE(SURF, 0.85), impulse * slope(), TUNE(SQ, 0.018)}, end - begin, &swarm_.packings[begin], &swarm_.excesses[begin], squares.data(), sums.data());
      mark_places(begin, end, [&](size_t i) { return sums[i - begin]; });
      walls.set_pressures(chunk, swarm_.spare.data(), duration / slope());
    });
    is_first_ = false;
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      push_apart(tables_[chunk], begin, end, swarm_.spare.data(), reach * spacing_, swarm_.velocities.data());
      swarm_.accelerate(begin, end, duration);
    });
  }

  // Particles under pressure lock into each other like a glass, which bears a shear of about 1% of that pressure. A stone would
  // stop halfway down. So while a body moves, that shear is taken away. At other times it helps the liquid to rest.
  void loosen(Walls& walls) {
    const float substeps = std::exchange(unloosened_, 0);
    since_loosened_ = 0;
    stress(walls, [&](size_t chunk, size_t begin, size_t end, Stresses stresses) {
      find_shears(tables_[chunk], begin, end, swarm_.spare.data(), reach * spacing_, stresses);
      return -substeps;
    });
  }

  // The outermost particles are stretched along the surface, as in the continuum surface stress of Lafaurie and others (1994).
  // That would draw them into clumps, so they also keep each other a little apart.
  void tighten(Walls& walls, float duration) {
    const float most = swarm_.least_mass / (TUNE(TRATE, 14) * TUNE(TRATE, 14) * duration * duration);
    stress(walls, [&](size_t chunk, size_t begin, size_t end, Stresses stresses) {
      sum_outwards(tables_[chunk], begin, end, swarm_.places.data(), reach * spacing_, stresses.sides + begin);
      mark_places(begin, end, [&](size_t i) {
        const Quad normal = normalize(stresses.sides[i]);
        const float tension = std::min(swarm_.traits.tensions[swarm_.rows[i]], most) * duration * slope() * spacing_ * spacing_ *
                              std::clamp(length(stresses.sides[i]) * slope() * spacing_ - TUNE(TTH, 0.1), 0.0F, 0.5F) * TUNE(TENS, 3);
        stresses.diagonals[i] = (normal * normal - Quad{1, 1, 1}) * tension;
        stresses.sides[i] = Quad{normal[1] * normal[2], normal[2] * normal[0], normal[0] * normal[1]} * tension;
        return tension * TUNE(TCORE, 8);
      });
      return 1.0F;
    });
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      keep_apart(tables_[chunk], begin, end, swarm_.spare.data(), reach * spacing_, TUNE(BAL, 0.5), swarm_.velocities.data());
    });
  }

  /// Applies the stresses that `find` gives for each chunk, times what it returns. They fade out at walls, which do not pull back.
  template <class Find>
  void stress(Walls& walls, const Find& find) {
    List<Quad> diagonals(swarm_.padded_size()), sides(swarm_.padded_size());
    std::fill(diagonals.begin() + swarm_.size, diagonals.end(), Quad{});
    std::fill(sides.begin() + swarm_.size, sides.end(), Quad{});
    const Stresses stresses{diagonals.data(), sides.data()};
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      const float factor = find(chunk, begin, end, stresses);
      std::array<float, chunk_size> shares{};
      walls.add_packings(chunk, TUNE(FADE, 12), shares.data());
      for (size_t i = begin; i < end; ++i) {
        for (Quad* part : {&diagonals[i], &sides[i]}) *part *= factor * std::max(1 - shares[i - begin], 0.0F);
      }
    });
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      push_by_stresses(tables_[chunk], begin, end, swarm_.places.data(), reach * spacing_, stresses, swarm_.velocities.data());
    });
  }

  // It acts along the line between two particles, so a drop keeps spinning and a thread of honey coils. The stages are
  // those of the first-order Runge-Kutta-Legendre method (Meyer, Balsara and Aslam, 2014).
  void thicken(float eddies, float time) {
    // Stages can turn the finest motion round, and with it the pressure's push. Twice over, they cannot.
    const int rounds = stiffness_of(most_viscosity_ + eddies, time) > 0.6F ? 2 : 1;
    time /= float(rounds);
    const float wanted = stiffness_of(most_viscosity_ + eddies, time);
    int stages = 1;
    while (stages < most_stages && float(stages * stages + stages) / 2 < wanted) ++stages;
    const auto span = float(stages * stages + stages) / 2;
    const float most = span / stiffness_of(1, time) * swarm_.least_mass, factor = TUNE(VF, 4.2) * slope() * time / span;
    swarm_.for_each_chunk([&](size_t /*chunk*/, size_t begin, size_t end) {
      mark_places(begin, end, [&](size_t i) {
        const int32_t row = swarm_.rows[is_uneven_ ? i : 0];
        const float own = swarm_.traits.viscosities[row] * volume() + (eddies + damping_viscosity(row)) * swarm_.traits.masses[row];
        return factor * std::min(own, most / std::max(swarm_.packings[i] * swarm_.packings[i] * swarm_.packings[i], 1.0F));
      });
    });
    List<Quad> earlier(swarm_.padded_size());
    std::fill(earlier.begin() + swarm_.size, earlier.end(), Quad{});
    for (int pass = 0; pass < rounds * stages; ++pass) {
      const int stage = pass % stages + 1;
      const float keep = float(stage - 1) / float(stage);
      swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
        std::array<Quad, chunk_size> changes;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
        const Quad* now = swarm_.velocities.data();
        rub(tables_[chunk], begin, end, swarm_.spare.data(), now, {reach * spacing_, 0.6F * spacing_, TUNE(PART, 10)}, changes.data());
        for (size_t i = begin; i < end; ++i) earlier[i] = now[i] + changes[i - begin] * (1 + keep) + (stage > 1 ? (now[i] - earlier[i]) * keep : Quad{});
      });
      std::swap(earlier, swarm_.velocities);
    }
  }

  Swarm& swarm_;
  float spacing_;
  /// All over the density.
  float least_viscosity_ = INFINITY, most_viscosity_ = 0, most_tension_ = 0;
  /// The time since viscosity last acted.
  float unrubbed_ = 0;
  /// The substeps since it was loosened, and the sum of how much it was to be in each.
  int since_loosened_ = 0;
  float unloosened_ = 0;
  bool is_disturbed_, is_uneven_ = false, is_first_ = true;
  std::vector<Table> tables_;
};

}  // namespace

std::unique_ptr<Medium> liquid_medium(Swarm& swarm, bool is_disturbed) { return std::make_unique<Liquid>(swarm, is_disturbed); }

}  // namespace scree::matter
