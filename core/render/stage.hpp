// One frame as something that rays can hit.
#pragma once

#include "core/render/coloring.hpp"
#include "core/render/framing.hpp"
#include "core/render/model.hpp"

namespace scree::io {

struct Hit {
  /// A floor takes the background's color, so that it has no horizon.
  enum class Kind : uint8_t { Nothing, Floor, Surface, Line };

  Kind kind = Kind::Nothing;
  float distance = 0;
  Vector position;
  /// Both face the ray.
  Vector flat_normal, normal;
  Color color;
  /// -1 for what has none, and in a preview.
  int32_t id = -1;
};

class Stage {
 public:
  /// With a layer in the options it holds only what is really there, at its true size, and knows its ids. A
  /// preview adds a floor for shadows, lines for edges and triggers, and room for tiny particles to show.
  Stage(const Camera& camera, const PreviewOptions& options, const Coloring& coloring, Appearance& appearance)
      : camera_(camera),
        picture_height_(options.height),
        is_preview_(options.layer.empty()),
        id_by_(options.id_by),
        coloring_(coloring),
        appearance_(appearance) {}

  /// Replaces the frame. The meshes that it shares with the one before keep their trees.
  void set(const Geometry& frame);

  /// What the camera sees in a direction of unit length.
  Hit look(Vector direction) const;
  /// Whether something that casts shadows lies along a ray.
  bool is_blocked(Vector origin, Vector direction, float reach) const;

  const Camera& camera() const { return camera_; }
  /// Whether particles were left without ids, because bodies have the same ones.
  bool has_withheld_ids() const { return has_withheld_ids_; }

 private:
  struct Instance {
    const Model* model;
    Rotation rotation;
    Vector scale;
    /// `fallback` shows where the model has no color. `color` tints the model's, or replaces it while an
    /// attribute is shown.
    Color fallback;
    std::optional<Color> color;
    /// Absent for the mesh, where each corner has its own.
    std::optional<int32_t> id;
  };
  /// Balls, or the two ends of each line.
  struct Dots {
    struct Dot {
      Vector center;
      float radius;
    };
    std::vector<Dot> dots;
    std::vector<Color> colors;
    /// Empty in a preview.
    std::vector<int32_t> ids;
  };

  const Model& model_for(uint64_t key, FunctionRef<Model()> make);
  void add_instance(const Instance& instance, Vector translation);
  void add_line(Vector from, Vector to, Color color, float boldness = 1);
  void add_mesh(const Component& mesh);
  void add_placed(const Component& component, const std::optional<Array>& colors, const Array& ids);
  void add_balls(const Component& component, const std::optional<Array>& colors, const Array& ids);
  void add_edges(const Component& component, std::span<const int32_t> edges);
  void add_tubes(const Component& curves, const std::optional<Array>& colors, const Array& ids);
  void add_constraints(const Component& physics);
  void attach_dots();
  Array ids_of(const Attributes& points) const;
  /// All -1 if any of them is a body's too.
  Array ids_beside_bodies(const Attributes& points);
  Hit look_at_planes(Vector direction) const;

  Camera camera_;
  int picture_height_;
  bool is_preview_;
  std::string id_by_;
  const Coloring& coloring_;
  Appearance& appearance_;
  /// A power of ten.
  float grid_cell_ = std::pow(10.0F, std::round(std::log10(length(camera_.subject.size()) / 10)));
  float horizon_ =
      1e3F * (length(camera_.position - camera_.subject.center()) + length(camera_.subject.size()));
  Textures textures_;
  std::map<uint64_t, std::shared_ptr<const Model>> models_, earlier_models_;
  std::vector<Instance> instances_;
  Dots balls_, lines_;
  std::vector<Plane> planes_;
  /// Absent in a preview, and where nothing has any.
  std::optional<Array> body_ids_, corner_ids_;
  /// Without a floor of its own, the frame stands on one that shows only its shadows.
  bool has_own_floor_ = false;
  /// Of the mesh with this version.
  std::vector<int32_t> loose_edges_;
  uint64_t mesh_version_ = 0;
  Bounds bounds_;
  std::shared_ptr<RTCSceneTy> scene_;
  bool has_withheld_ids_ = false;
};

}  // namespace scree::io
