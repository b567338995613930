// The first step of a cut: on which side of the plane each point lies, and the points that the plane adds.
#pragma once

#include "core/mesh/lean_mesh.hpp"
#include "core/mesh/precise.hpp"

namespace scree::cutting {

/// Where a point lies. The bits of a face's points together tell where that lies.
enum Place : uint8_t { On = 0, Below = 1, Above = 2, Across = 3 };

/// New points are numbered after the mesh's own.
class CutPoints {
 public:
  CutPoints(const LeanMesh& mesh, Vector origin, Vector normal, Blends& blends);

  /// The point at which the plane meets the line between two that lie on either side of it, and how far along
  /// that is.
  std::pair<int32_t, float> crossing(int32_t a, int32_t b);

  /// Its Place.
  uint8_t operator[](int32_t point) const { return places_[point]; }
  int32_t count() const { return places_.count(); }
  int32_t old_count() const { return old_count_; }
  Vector position_of(int32_t point) const {
    return point < old_count_ ? positions_[point] : crossings_[point - old_count_].position;
  }
  int32_t source_of(int32_t point) const {
    return point < old_count_ ? mesh_.point_sources[point] : crossings_[point - old_count_].source;
  }
  Array all_positions() const;

  Place whole() const { return whole_; }
  /// Whether any of the mesh's own points lies on the plane. Only then can faces lie in the plane, or parts
  /// of a half touch on it.
  bool touches() const { return touches_; }
  /// Of unit length.
  Precise normal() const { return normal_; }
  /// How far a point of a flat face may lie off its plane.
  double flatness() const { return flatness_; }

 private:
  struct Crossing {
    Vector position;
    int32_t source, low, high;
    /// The one before it in its bucket, or -1.
    int32_t earlier;
    float t;
  };

  double height_of(Precise position) const { return dot(position - origin_, normal_); }

  const LeanMesh& mesh_;
  Blends& blends_;
  View<Vector> positions_;
  int32_t old_count_;
  Precise origin_, normal_;
  double flatness_ = 0;
  Place whole_ = On;
  bool touches_ = false;
  List<uint8_t> places_;
  List<Crossing> crossings_;
  /// The last crossing of each, by a hash of the ends.
  List<int32_t> buckets_;
};

}  // namespace scree::cutting
