// Boxes of 1 m and 1 kg on a floor, or a cloth on a ball, in Jolt alone, with the settings that Scree gives
// it.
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

  /// A static ball of 0.5 m radius, and a soft body of 0.2 kg/m² whose edges are as stiff as the iterations
  /// allow.
  void add_ball_and_cloth(Vector ball, std::span<const Vector> points, std::span<const int32_t> triangles,
                          float area, int iterations);
  std::vector<Vector> cloth() const;

 private:
  struct Private;
  std::unique_ptr<Private> private_;
};

}  // namespace scree::bench
