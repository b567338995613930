#include "runtime/bake/codec.hpp"
#include "runtime/bake/spellings.hpp"

namespace scree::bake {
namespace {

void write(Encoder& encoder, ByteWriter& out, const Object& object) {
  const auto& shape = static_cast<const Shape&>(object);
  out.count(shape.parts.size());
  for (const Shape::Part& part : shape.parts) {
    out.text(shape_kinds.of(part.kind));
    out.put(part.size, part.translation, part.rotation);
    encoder.add_array(out, part.points);
    encoder.add_array(out, part.triangles);
  }
}

ObjectPtr read(Decoder& decoder, ByteReader& in) {
  std::vector<Shape::Part> parts;
  for (size_t left = in.count(1); left > 0; --left) {
    Shape::Part& part = parts.emplace_back();
    part.kind = shape_kinds.read(in);
    in.into(part.size, part.translation, part.rotation);
    part.points = decoder.read_array(in);
    part.triangles = decoder.read_array(in);
    require(part.points.size() == 0 || part.points.type() == Type::Vector);
    require(part.triangles.size() == 0 ||
            (part.triangles.type() == Type::Int && part.triangles.size() % 3 == 0));
    require_range(part.triangles.ints(), 0, part.points.size());
  }
  return std::make_shared<const Shape>(std::move(parts));
}

}  // namespace

const Codec shape_codec{Type::Shape, write, read};

}  // namespace scree::bake
