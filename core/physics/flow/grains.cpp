// Grains as balls that do not roll, with a damped spring along each contact and one across it (Cundall and
// Strack, 1979). The springs are as stiff as one pass in each substep can bear. A grain lends each of its
// contacts only a share of its mass, so they are stable at any size, mass and crowding.
#include "core/physics/flow/medium.hpp"
#include "core/physics/flow/particle_kernels.hpp"

namespace scree::matter {
namespace {

// Lengths are in diameters of the smallest grain.
/// Pairs are listed within this gap, and until some may have gone this far. One that is found late is not
/// pushed apart.
constexpr float skin = 0.3F, grain_stride = 0.5F;
constexpr float mean_overlap = 0.01F, longest_grain_move = 0.15F, bridge = 0.05F;
/// In each second.
constexpr float shed_overlap = 1;
// In units of a pair's mass and of the substep. A stiffness and twice its damping may add up to about 5.
constexpr float normal_stiffness = 2.2F, normal_damping = 1.2F, side_stiffness = 1.6F, side_damping = 1;
/// A grain shares its mass among this many contacts or more, so that its springs stay the same while it has
/// fewer.
constexpr float least_shares = 7;

/// The friction between two grains at which a heap's slope is `slope`. Grains also hook into each other, so
/// it is less. The line is fitted to poured heaps with slopes from 0.15 to 1.2.
float friction_for(float slope) {
  return std::max((std::min(slope, 1e3F) - 0.14F) / 2.15F, slope > 0 ? 0.005F : 0);
}

class Grains final : public Medium {
 public:
  Grains(Swarm& swarm, std::shared_ptr<const Grips> grips, List<int32_t> formers)
      : swarm_(swarm),
        diameter_(2 * swarm.least_radius),
        grips_(std::move(grips)),
        formers_(std::move(formers)) {
    const Traits& traits = swarm.traits;
    for (size_t i = 0; i < swarm.size; ++i) {
      const int32_t row = swarm.rows[i];
      most_pull_ = std::max(most_pull_, pull_of(i) * swarm.mobilities[i]);
      is_damped_ = is_damped_ || traits.dampings[row] > 0;
      // Nothing is known of its contacts yet.
      if (swarm.packings[i] == 0) swarm.packings[i] = 26;
    }
    const std::span<const int32_t> rows(swarm.rows.data(), swarm.size);
    is_uneven_ =
        traits.frictions.varies_among(rows) ||
        (most_pull_ > 0 && (traits.cohesions.varies_among(rows) || swarm.most_radius > swarm.least_radius));
  }

  float rate_for(const Survey& survey) override {
    const float load = 0.6F * survey.head / diameter_ + most_pull_ / 3;
    return std::max(std::sqrt(load * 2 * least_shares / (normal_stiffness * mean_overlap * diameter_)),
                    survey.speed / (longest_grain_move * diameter_));
  }
  float stride() const override { return grain_stride * diameter_; }
  Wetting wetting(float /*rate*/) const override { return {}; }

  void search(Span bounds) override {
    if (!tables_.empty()) grips_ = std::make_shared<Grips>(let_go());
    const Array order = sort_and_search(
        swarm_, bounds, {2 * swarm_.most_radius + skin * diameter_, skin * diameter_}, tables_);
    holds_.resize(tables_.size());
    swarm_.for_each_chunk(
        [&](size_t chunk, size_t begin, size_t end) { take_hold(chunk, begin, end, order.ints()); });
    grips_.reset();
    formers_ = {};
    plan_slabs();
    is_new_ = true;
  }

  void accelerate(Walls& /*walls*/, float rate, float duration, bool is_last) override {
    if (std::exchange(is_new_, false) || duration != duration_) begin(duration);
    const float share = rate * duration * rate * duration;
    const Springs springs{duration,           normal_stiffness * share,
                          normal_damping,     side_stiffness * share,
                          side_damping,       shed_overlap * diameter_ * duration,
                          bridge * diameter_, is_uneven_ ? surfaces_.data() : nullptr,
                          surface_of(0),      as_neighbor(swarm_.size)};
    for (size_t phase = 0; phase < 2; ++phase) {
      parallel_for((slabs_.size() - phase) / 2, 1, [&](size_t number, size_t /*end*/) {
        for (size_t chunk = slabs_[2 * number + phase]; chunk < slabs_[2 * number + phase + 1]; ++chunk) {
          press_grains(tables_[chunk], holds_[chunk].data(), chunk * chunk_size,
                       std::min((chunk + 1) * chunk_size, swarm_.size), swarm_.places.data(),
                       swarm_.velocities.data(), springs, swarm_.spare.data());
        }
      });
    }
    swarm_.for_each_chunk([&](size_t /*chunk*/, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const Quad impulse = std::exchange(swarm_.spare[i], Quad{});
        // Never 0, which marks a new grain.
        swarm_.packings[i] = std::max(impulse[3], 1e-3F);
        swarm_.velocities[i] =
            with_fourth(swarm_.velocities[i] + impulse * (swarm_.mobilities[i] / duration), lent_mobility(i));
      }
      swarm_.accelerate(begin, end, duration);
    });
    undamped_ += duration;
    if (is_damped_ && is_last) damp(std::exchange(undamped_, 0));
  }

  Grips let_go() override {
    Grips grips{std::vector<List<Grip>>(tables_.size()), List<int32_t>(swarm_.size)};
    swarm_.for_each_chunk([&](size_t chunk, size_t begin, size_t end) {
      const Table& table = tables_[chunk];
      List<Grip> found(table.rows.size() * row_size + 1);
      int32_t count = 0;
      for (size_t i = begin; i < end; ++i) {
        const size_t lane = i % row_size, batch = (i - begin) / row_size;
        for (size_t row = table.starts[batch]; row < table.starts[batch + 1]; ++row) {
          const Holds& holds = holds_[chunk][row];
          found[count] = {particle_of(table.rows[row][lane]), {holds.x[lane], holds.y[lane], holds.z[lane]}};
          count += int32_t(touch(i, particle_of(table.rows[row][lane])));
        }
        grips.ends[i] = count;
      }
      holds_[chunk] = {};
      tables_[chunk] = {};
      grips.lists[chunk] = List<Grip>(count);
      std::copy_n(found.data(), count, grips.lists[chunk].data());
    });
    return grips;
  }

 private:
  bool touch(size_t a, size_t b) const {
    const Quad way = swarm_.places[a] - swarm_.places[b];
    const float reach = swarm_.radius(a) + swarm_.radius(b);
    return dot(way, way) < reach * reach;
  }
  float lent_mobility(size_t i) const {
    return swarm_.mobilities[i] * std::max(swarm_.packings[i], least_shares);
  }
  /// The force on each contact that gives a packing that tensile strength (Rumpf, 1962).
  float pull_of(size_t i) const {
    return std::min(swarm_.traits.cohesions[swarm_.rows[i]], 1e12F) * 4 * swarm_.radius(i) * swarm_.radius(i);
  }
  Quad surface_of(size_t i) const {
    return Quad{std::sqrt(friction_for(swarm_.traits.frictions[swarm_.rows[i]])),
                pull_of(i) * duration_ * duration_};
  }

  /// Hands the grips on to the new pairs. Grains that are found within each other begin without a force.
  void take_hold(size_t chunk, size_t begin, size_t end, std::span<const int32_t> order) {
    const Table& table = tables_[chunk];
    holds_[chunk] = List<Holds>(table.rows.size(), Holds{});
    const auto former = [&](size_t i) { return formers_.empty() ? order[i] : formers_[order[i]]; };
    std::array<std::pair<uint32_t, int32_t>, most_neighbors + 1> touching{};
    for (size_t i = begin; i < end; ++i) {
      const size_t lane = i % row_size, batch = (i - begin) / row_size;
      size_t count = 0;
      for (uint32_t row = table.starts[batch]; row < table.starts[batch + 1]; ++row) {
        touching[count] = {row, particle_of(table.rows[row][lane])};
        count += size_t(touch(i, particle_of(table.rows[row][lane])));
      }
      for (const auto& [row, other] : std::span(touching).first(count)) {
        const int32_t a = former(i), b = former(other);
        const Grip* grip = std::min(a, b) >= 0 ? grips_->find(std::min(a, b), std::max(a, b)) : nullptr;
        Holds& holds = holds_[chunk][row];
        const Quad way = swarm_.places[i] - swarm_.places[other];
        const Quad offset =
            grip != nullptr ? Quad{grip->offset[0], grip->offset[1], grip->offset[2]} * (a < b ? 1.0F : -1.0F)
                            : normalize(way) * (swarm_.radius(i) + swarm_.radius(other) - length(way));
        holds.x[lane] = offset[0];
        holds.y[lane] = offset[1];
        holds.z[lane] = offset[2];
      }
    }
  }

  /// Runs of chunks whose pairs reach only into the next run. Every other one can be pressed at once.
  void plan_slabs() {
    slabs_.assign(1, 0);
    for (size_t reached = 0; slabs_.back() < tables_.size();) {
      const size_t first = slabs_.back(), end = std::min(std::max(first + 2, reached), tables_.size());
      for (size_t chunk = first; chunk < end; ++chunk)
        reached = std::max(reached, tables_[chunk].last / chunk_size + 1);
      slabs_.push_back(end);
    }
  }

  void begin(float duration) {
    duration_ = duration;
    if (is_uneven_) surfaces_ = List<Quad>(swarm_.padded_size(), Quad{});
    swarm_.for_each_chunk([&](size_t /*chunk*/, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        swarm_.spare[i] = Quad{};
        swarm_.velocities[i] = with_fourth(swarm_.velocities[i], lent_mobility(i));
        if (is_uneven_) surfaces_[i] = surface_of(i);
      }
    });
  }

  void damp(float time) {
    for (size_t a = 0; a < swarm_.size; ++a) {
      for (const Row& row : tables_[a / chunk_size].of(a % chunk_size / row_size)) {
        const size_t b = particle_of(row[a % row_size]);
        const float both = swarm_.mobilities[a] + swarm_.mobilities[b];
        if (b == swarm_.size || both == 0) continue;
        const float rate =
            std::min(swarm_.traits.dampings[swarm_.rows[a]] + swarm_.traits.dampings[swarm_.rows[b]], 1e9F) /
            2 * time;
        const Quad impulse =
            without_fourth(swarm_.velocities[b] - swarm_.velocities[a]) * (rate / (1 + rate) / both);
        swarm_.velocities[a] += impulse * swarm_.mobilities[a];
        swarm_.velocities[b] -= impulse * swarm_.mobilities[b];
      }
    }
  }

  Swarm& swarm_;
  float diameter_, duration_ = 0, undamped_ = 0;
  /// The most that one contact's cohesion accelerates a grain.
  float most_pull_ = 0;
  bool is_uneven_ = false, is_damped_ = false, is_new_ = true;
  /// Only until the next search. Without `formers_`, they are by the grains' order before it.
  std::shared_ptr<const Grips> grips_;
  List<int32_t> formers_;
  std::vector<Table> tables_;
  /// For each row of those.
  std::vector<List<Holds>> holds_;
  List<Quad> surfaces_;
  /// The first chunk of each, and last their number.
  std::vector<size_t> slabs_;
};

}  // namespace

std::unique_ptr<Medium> grain_medium(Swarm& swarm, std::shared_ptr<const Grips> grips,
                                     List<int32_t> formers) {
  return std::make_unique<Grains>(swarm, std::move(grips), std::move(formers));
}

}  // namespace scree::matter
