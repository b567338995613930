#include "core/geometry/keyframes.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace scree {

Keyframes::Keyframes(Type type, std::vector<Key> keys, Interpolation interpolation)
    : type_(type),
      keys_(std::move(keys)),
      interpolation_(type == Type::Bool || !is_plain(type) ? Interpolation::Step : interpolation) {
  std::sort(keys_.begin(), keys_.end(), [](const Key& a, const Key& b) { return a.time < b.time; });
  for (size_t i = 1; i < keys_.size(); ++i) {
    if (keys_[i].time == keys_[i - 1].time) {
      throw Error(fmt::format("two keys are at time {}", keys_[i].time),
                  "for a jump, put them slightly apart or use `interpolation: step`");
    }
  }
}

Words Keyframes::at(float time) const {
  const auto next = std::upper_bound(keys_.begin(), keys_.end(), time,
                                     [](float t, const Key& key) { return t < key.time; });
  if (next == keys_.begin()) return next->value;
  const Key& last = *(next - 1);
  if (next == keys_.end() || interpolation_ == Interpolation::Step || time == last.time) return last.value;

  double t = (double(time) - last.time) / (double(next->time) - last.time);
  if (interpolation_ == Interpolation::Smooth) t = t * t * (3 - 2 * t);
  const auto mix = [t](double from, double to) { return from == to ? from : from * (1 - t) + to * t; };
  if (type_ == Type::Rotation) {
    return to_words(slerp(from_words<Rotation>(last.value), from_words<Rotation>(next->value), float(t)));
  }
  if (type_ == Type::Int) {
    return to_words(
        int32_t(std::round(mix(from_words<int32_t>(last.value), from_words<int32_t>(next->value)))));
  }
  Words value{};
  for (int p = 0; p < plane_count(type_); ++p) {
    value[p] =
        to_words(float(mix(std::bit_cast<float>(last.value[p]), std::bit_cast<float>(next->value[p]))))[0];
  }
  return value;
}

}  // namespace scree
