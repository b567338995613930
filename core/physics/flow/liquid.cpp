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
      most_tension_ = std::max(most_tension_, std::min(swarm.traits.tensions[row] * per_density, 1e9F));
    }
    const std::span<const int32_t> rows(swarm.rows.data(), swarm.size);
    for (const Column<float>* values : {&swarm.traits.masses, &swarm.traits.viscosities, &swarm.traits.dampings}) is_uneven_ = is_uneven_ || values->varies_among(rows);
  }

  float rate_for(float head, float speed) const override {
    const float load = swarm_.mass / (float(swarm_.size) * swarm_.least_mass);
    return std::max({std::sqrt(head * load / mean_compression) / (sound_stride * spacing_), speed / (TUNE(CFL, 0.45) * spacing_),
                     TUNE(TRATE, 8) * std::sqrt(most_tension_ / volume()), stiffness_of(most_viscosity_, 1) / (most_stages * most_stages)});
  }
  float stride() const override { return TUNE(STRIDE, 0.8) * spacing_; }
  Wetting wetting(float rate) const override { return {.is_wet = true, .least_viscosity = eddy_viscosity(rate) * TUNE(WSLIP, 0.5)}; }

  void search(Span bounds) override {
    sort_and_search(swarm_, bounds, {(reach + skin) * spacing_}, tables_);
  }

  void accelerate(Walls& walls, float rate, float duration, bool is_last) override {
    press(walls, rate, duration);
    unloosened_ += std::min(walls.free_speed() / TUNE(LSPEED, 0.02), TUNE(BETA, 1.08));
    if (unloosened_ > 0 && (is_last || ++since_loosened_ >= TUNE(LOOSE, 3))) loosen(walls);
    if (most_tension_ > 0) tighten(duration);
    // Where it is thin, one pass does for a few substeps.
    unrubbed_ += duration;
    const float thickest = most_viscosity_ + eddy_viscosity(rate);
    if (is_last || unrubbed_ > TUNE(RUBS, 3.5) * duration || stiffness_of(thickest, unrubbed_ + duration) > 1) thicken(eddy_viscosity(rate), std::exchange(unrubbed_, 0));
  }

 private:
  float volume() const { return spacing_ * spacing_ * spacing_; }
  /// The kernel's slope, over the way and (1 - q)³.
  float slope() const { return 20 / (full_sum * reach * reach * spacing_ * spacing_); }
  float eddy_viscosity(float rate) const { return eddy_share * sound_stride * rate * spacing_ * spacing_; }
  float damping_viscosity(int32_t row) const { return std::min(swarm_.traits.dampings[row], 1e9F) * spacing_ * spacing_ / 8; }
  /// Up to 1, one pass of viscosity is stable.
  float stiffness_of(float viscosity, float time) const { return TUNE(VSTIFF, 10) * viscosity * time / (spacing_ * spacing_); }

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
      if (before > 0 && now <= std::max(before, 1.0F) + 0.1F) continue;
      excess = now - std::max(before - excess, 1.0F);
      before = now;
    }
  }

  void press(Walls& walls, float rate, float duration) {
    const float sound = sound_stride * spacing_ * rate, impulse = swarm_.least_mass * sound * sound * duration;
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      std::array<float, chunk_size> sums;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
      sum_kernels(tables_[chunk], begin, end, swarm_.places.data(), reach * spacing_, sums.data());
      walls.add_packings(chunk, full_sum, sums.data());
      if (is_disturbed_) forgive(begin, end, sums.data());
      find_pressures({full_sum, foresight, TUNE(SHED, 2) * duration, TUNE(ELIM, 0.03), TUNE(CRUSH, 0.6), impulse * slope()}, end - begin, &swarm_.packings[begin], &swarm_.excesses[begin], sums.data());
      mark_places(begin, end, [&](size_t i) { return sums[i - begin]; });
      walls.set_pressures(chunk, swarm_.spare.data(), duration / slope());
    });
    is_disturbed_ = false;
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) swarm_.velocities[i] = with_fourth(swarm_.velocities[i], swarm_.mobilities[i]);
      push_apart(tables_[chunk], begin, end, swarm_.spare.data(), reach * spacing_, swarm_.velocities.data());
      swarm_.accelerate(begin, end, duration);
    });
  }

  // Particles under pressure lock into each other like a glass, which bears a shear of about 1% of that pressure. A stone would
  // stop halfway down. So while a body moves, that shear is taken away. At other times it helps the liquid to rest.
  void loosen(Walls& walls) {
    const float substeps = std::exchange(unloosened_, 0);
    since_loosened_ = 0;
    List<Quad> diagonals(swarm_.padded_size()), sides(swarm_.padded_size());
    diagonals[swarm_.size] = sides[swarm_.size] = Quad{};
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      find_shears(tables_[chunk], begin, end, swarm_.spare.data(), reach * spacing_, {diagonals.data(), sides.data()});
      std::array<float, chunk_size> shares{};
      walls.add_packings(chunk, TUNE(FADE, 12), shares.data());
      for (size_t i = begin; i < end; ++i) {
        const float factor = -substeps * std::max(1 - shares[i - begin], 0.0F);
        diagonals[i] *= factor;
        sides[i] *= factor;
      }
    });
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      push_by_shears(tables_[chunk], begin, end, swarm_.spare.data(), reach * spacing_, {diagonals.data(), sides.data()}, swarm_.velocities.data());
    });
  }

  /// Neighbors attract each other, as molecules do.
  void tighten(float duration) {
    swarm_.for_each_chunk([&](size_t /*chunk*/, size_t begin, size_t end) {
      mark_places(begin, end, [&](size_t i) {
        return TUNE(TENS, 100) * duration * std::min(swarm_.traits.tensions[swarm_.rows[i]], swarm_.least_mass / (64 * duration * duration)) / std::max(swarm_.packings[i], 1.0F);
      });
    });
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      draw_together(tables_[chunk], begin, end, swarm_.spare.data(), reach * spacing_, TUNE(BAL, 0.5), swarm_.velocities.data());
    });
  }

  // It acts along the line between two particles, so a drop keeps spinning and a thread of honey coils. The stages are
  // those of the first-order Runge-Kutta-Legendre method (Meyer, Balsara and Aslam, 2014).
  void thicken(float eddies, float time) {
    const float wanted = stiffness_of(most_viscosity_ + eddies, time);
    int stages = 1;
    while (stages < most_stages && float(stages * stages + stages) / 2 < wanted) ++stages;
    const auto span = float(stages * stages + stages) / 2;
    const float most = span / stiffness_of(1, time) * swarm_.least_mass, factor = 10 * slope() * time / span;
    swarm_.for_each_chunk([&](size_t /*chunk*/, size_t begin, size_t end) {
      mark_places(begin, end, [&](size_t i) {
        const int32_t row = swarm_.rows[is_uneven_ ? i : 0];
        const float own = swarm_.traits.viscosities[row] * volume() + (eddies + damping_viscosity(row)) * swarm_.traits.masses[row];
        return factor * std::min(own, most / std::max(swarm_.packings[i] * swarm_.packings[i] * swarm_.packings[i], 1.0F));
      });
    });
    List<Quad> earlier(swarm_.padded_size());
    std::fill(earlier.begin() + swarm_.size, earlier.end(), Quad{});
    for (int stage = 1; stage <= stages; ++stage) {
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
  /// Both over the density.
  float most_viscosity_ = 0, most_tension_ = 0;
  /// The time since viscosity last acted.
  float unrubbed_ = 0;
  /// The substeps since it was loosened, and the sum of how much it was to be in each.
  int since_loosened_ = 0;
  float unloosened_ = 0;
  bool is_disturbed_, is_uneven_ = false;
  std::vector<Table> tables_;
};

}  // namespace

std::unique_ptr<Medium> liquid_medium(Swarm& swarm, bool is_disturbed) { return std::make_unique<Liquid>(swarm, is_disturbed); }

}  // namespace scree::matter
