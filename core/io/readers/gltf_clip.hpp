// One of a glTF's animations: tracks of keys, and what they give between the keys.
#pragma once

#include "core/io/readers/gltf_file.hpp"

namespace scree::io {

/// What a track changes on its node.
enum class GltfPath : uint8_t { Translation, Rotation, Scale, Weights };

/// A time on a clip's own clock.
struct GltfMoment {
  /// For a clip whose keys run from `start` to `end`.
  GltfMoment(double at, double start, double end, bool loops);

  double time;
  /// A key that is this near is meant, as both times were rounded to floats.
  double slack;
  /// Speeds jump at a key, so a rate is a blend of the one that arrives and the one that leaves. Where a loop
  /// closes, the first is taken at the clip's end.
  double arrival, arriving_share = 0.5, leaving_share = 0.5;
};

class GltfTrack {
 public:
  /// `times` are the sampler's, and `width` is the count of numbers in a value.
  GltfTrack(GltfFile& file, const JsonValue& sampler, GltfValues times, GltfPath path, size_t width);

  /// The value, and its change per second. A rotation is of unit length, and its rate is an angular velocity.
  void sample(const GltfMoment& moment, double* value, double* rate) const;
  /// The first key, or of a scale the first that does not flatten or hide its node.
  const double* opening() const;
  size_t width() const { return width_; }

 private:
  enum class Interpolation : uint8_t { Step, Linear, Cubic };
  /// Of a key's value and leaving tangent, and of the next one's arriving tangent and value.
  using Factors = std::array<double, 4>;
  struct Blend {
    size_t key;
    Factors value, rate;
  };

  double* value_of(size_t key) const;
  Blend blend_at(size_t key, double time) const;
  double mix(size_t key, const Factors& factors, size_t column) const;
  void add_rate(const Blend& blend, double share, double* rate) const;

  GltfValues times_, values_;
  GltfPath path_;
  size_t width_;
  Interpolation interpolation_;
};
using GltfTrackPtr = std::shared_ptr<const GltfTrack>;

class GltfClip {
 public:
  /// By its name, as `first`, or by its place as in `animation2`. The error for any other lists them.
  GltfClip(GltfFile& file, const std::string& name);

  /// Null if the clip leaves that alone.
  GltfTrackPtr track(size_t node, GltfPath path) const;

  /// The times of its first and last keys.
  double start = 0, end = 0;

 private:
  std::map<std::pair<size_t, GltfPath>, GltfTrackPtr> tracks_;
};

}  // namespace scree::io
