// Describes what there is to see, for the viewport and for scene.html.
#pragma once

#include "core/render/framing.hpp"
#include "tools/view/scene/encoder.hpp"
#include "tools/view/scene/fields.hpp"

namespace scree::view {

class SceneBuilder {
 public:
  /// The block that names all others. Without `camera`, the subject is that of this frame alone.
  BlockPtr build(const Shown& shown, const Look& look, const io::Camera* camera = nullptr);

 private:
  Models models_;
  Legend legend_{false};
  FieldView field_;
  /// Follows the subject's diagonal in steps, so that points without radii do not pulse.
  float subject_size_ = 0;
};

}  // namespace scree::view
