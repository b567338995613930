#include "runtime/bake/lone_value.hpp"

#include "runtime/bake/decoder.hpp"

namespace scree::bake {

std::string save_value(const Value& value) {
  if (value.is_field())
    throw Error("a field cannot be saved", "evaluate it on a geometry, and save the result");
  Encoder encoder;
  ByteWriter out;
  out.text("value");
  encoder.add_value(out, value);
  std::string bytes;
  write_pack(out.bytes, encoder.blocks(), [&](std::string_view part) { bytes += part; });
  return bytes;
}

Value restore_value(std::string_view bytes) try {
  const Pack pack(bytes);
  const PackSource source(pack);
  ByteReader in(pack.record());
  require(in.text() == "value", "they are an instance, or a part of a bake");
  return Decoder(source).read_value(in);
} catch (const Damaged& fault) {
  fail("the saved value is damaged, or is not one: {}", fault.what());
}

}  // namespace scree::bake
