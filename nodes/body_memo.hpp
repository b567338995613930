// How a node keeps its index of some bodies from one run to the next.
#pragma once

#include "core/node/node.hpp"
#include "core/spatial/body_scene.hpp"

namespace scree {

/// The node's last scene if nothing has changed, and else a new one that shares its shapes.
inline Shared<BodyScene> remembered_scene(const Call& call, const BodyScene::Contents& contents) {
  Shared<BodyScene> scene =
      call.memo<BodyScene>(0, [&] { return std::make_shared<const BodyScene>(contents, nullptr); });
  if (scene->version() != contents.version()) {
    scene = std::make_shared<const BodyScene>(contents, scene.get());
    call.replace_memo(scene);
  }
  return scene;
}

}  // namespace scree
