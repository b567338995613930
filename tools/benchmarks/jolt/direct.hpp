// Boxes of 1 m and 1 kg on a floor, in Jolt alone, with the settings that Scree gives it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/geometry/math.hpp"

namespace scree::bench {

class [[gnu::visibility("default")]] DirectJolt {
 public:
  struct Box {
    Vector position;
    Rotation rotation;
    Vector velocity, angular_velocity;
    bool asleep = false;
  };

  DirectJolt(size_t most_boxes, int threads);
  ~DirectJolt();

  void add(std::span<const Box> boxes);
  void remove_oldest(size_t count);
  /// Pulls each awake box toward the Z axis, by this force per meter, against this drag.
  void pull(float stiffness, float drag);
  /// Advances 1/60 s, and reads back the awake boxes.
  void step();
  std::vector<Box> boxes() const;

 private:
  struct Private;
  std::unique_ptr<Private> private_;
};

}  // namespace scree::bench
