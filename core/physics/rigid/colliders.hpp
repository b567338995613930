// Turns shapes into what engines take. A hull or a mesh is built once, however many bodies have it and at
// whatever scales.
#pragma once

#include <atomic>
#include <unordered_map>

#include "core/physics/rigid/mass.hpp"

namespace scree::physics {

/// What all the bodies with one shape share.
struct PreparedShape {
  explicit PreparedShape(ShapePtr shape);

  ShapePtr shape;
  Solid solid;
  /// For each part. A round part's is the hull that stands in for it under an uneven scale.
  std::vector<std::shared_ptr<const Surface>> surfaces;
  /// The same with X negated, once a body has needed them.
  mutable std::vector<std::shared_ptr<const Surface>> mirrored;
};

/// Finds again what some body still holds.
template <class T>
class WeakCache {
 public:
  template <class Make>
  std::shared_ptr<const T> get(uint64_t key, const Make& make) {
    if (entries_.size() >= purge_at_) {
      std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
      purge_at_ = 2 * entries_.size() + 64;
    }
    std::weak_ptr<const T>& entry = entries_[key];
    std::shared_ptr<const T> value = entry.lock();
    if (!value) entry = value = make();
    return value;
  }

 private:
  std::unordered_map<uint64_t, std::weak_ptr<const T>> entries_;
  size_t purge_at_ = 64;
};

class Colliders {
 public:
  std::shared_ptr<const PreparedShape> prepare(const ShapePtr& shape);
  /// The scaled shape as seen from `frame`. One too small or too large to simulate is an Error.
  std::shared_ptr<const Collider> collider(const PreparedShape& shape, Vector scale, const Pose& frame);
  /// About what the shapes that some body still has take in an engine.
  size_t bytes() const { return *bytes_; }

 private:
  /// Adds the bytes for as long as the value lives.
  template <class T>
  std::shared_ptr<const T> counted(T value, size_t bytes);

  /// Shared with the world's forks, as the shapes are.
  std::shared_ptr<std::atomic<size_t>> bytes_ = std::make_shared<std::atomic<size_t>>(0);
  WeakCache<PreparedShape> shapes_;
  WeakCache<Collider> colliders_;
};

}  // namespace scree::physics
