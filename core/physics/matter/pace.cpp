#include "core/physics/matter/pace.hpp"

namespace scree::matter {
namespace {

/// In substeps a second.
constexpr float lowest_rate = 600;
/// How far a cloth may stretch beyond what its material would.
constexpr float spare_strain = 0.004F;
constexpr float earth = 9.81F;

}  // namespace

Pace::Pace(const Fabric& fabric, const Elements& elements)
    : least_rate_(std::max(lowest_rate, elements.rate_for_the_rest())),
      enough_rate_(fabric.threads.empty() ? elements.rate_for_stretching() : highest_rate) {
  struct Sums {
    float mass = 0, area = 0, count = 0;
    bool is_soft = false, tears = false;
  };
  std::vector<Sums> all(fabric.sweep.parts.count);
  for (size_t i = 0; const Fabric::Point& point : fabric.points) {
    Sums& sums = all[fabric.sweep.parts.numbers[i++]];
    sums.mass += point.mass;
    ++sums.count;
    sums.is_soft = point.stuff == Stuff::Soft;
    sums.tears = sums.tears || std::isfinite(point.tear_strain);
  }
  for (const Fabric::Triangle& triangle : fabric.triangles)
    all[fabric.sweep.parts.numbers[triangle.points[0]]].area += triangle.area();
  for (const Sums& sums : all) {
    mass_ += sums.mass;
    if (sums.is_soft) soft_mass_ += sums.mass;
    if (sums.is_soft || sums.count < 2) continue;
    // The rate that a square of this cloth needs when it hangs by one edge. Stays take over from the usual
    // rate on.
    const float rate =
        sums.area > 0
            ? std::sqrt(earth * sums.count / (std::sqrt(sums.area) * stiffness_per_mass * spare_strain))
            : lowest_rate / 2;
    parts_.push_back({sums.mass, sums.tears ? rate : std::min(rate, usual_rate)});
  }
}

int Pace::substeps(float time, float gravity, float body_mass, float force) const {
  float rate = 0;
  for (const Part& part : parts_) {
    const float load =
        gravity + 2 * std::max(gravity, earth) * (body_mass + soft_mass_) / part.mass + force / mass_;
    rate = std::max(rate, part.rate * std::sqrt(std::max(load / earth, 1.0F)));
  }
  rate = std::min(std::max(std::min(rate, enough_rate_), least_rate_), highest_rate);
  // A little more than a whole number is not worth another.
  return std::max(int(std::min(std::ceil(rate * time - 0.25F), highest_rate * time + 0.01F)), 1);
}

}  // namespace scree::matter
