#include "core/physics/rigid/bullet/entry.hpp"

namespace scree::physics {

EngineEntry bullet_entry() {
  constexpr const char* how_to_get = "it takes a Scree that was built with Bullet (Debian's libbullet-dev)";
#ifdef SCREE_BULLET_VERSION
  return {{"bullet", SCREE_BULLET_VERSION, true, false}, bullet::make_engine, how_to_get};
#else
  return {{"bullet"}, nullptr, how_to_get};
#endif
}

}  // namespace scree::physics
