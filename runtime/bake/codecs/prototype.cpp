#include "runtime/bake/codec.hpp"

namespace scree::bake {
namespace {

void write_prototype(Encoder& encoder, ByteWriter& out, const Object& object) {
  const auto& prototype = static_cast<const Prototype&>(object);
  out.text(prototype.name);
  out.put(encoder.add_component(prototype.mesh));
}

ObjectPtr read_prototype(Decoder& decoder, ByteReader& in) {
  std::string name = in.text();
  return std::make_shared<const Prototype>(std::move(name), decoder.read_component(in.get<Digest>()));
}

}  // namespace

const Codec prototype_codec{Type::Geometry, write_prototype, read_prototype};

}  // namespace scree::bake
