#include "runtime/bake/codec.hpp"

namespace scree::bake {

const Codec* find_codec(Type type) {
  for (const Codec* codec :
       {&material_codec, &neighbors_codec, &prototype_codec, &sdf_codec, &shape_codec, &soft_volume_codec}) {
    if (codec->type == type) return codec;
  }
  return nullptr;
}

}  // namespace scree::bake
