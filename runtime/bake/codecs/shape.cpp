#include "runtime/bake/codec.hpp"
#include "runtime/bake/spellings.hpp"

namespace scree::bake {
namespace {

void write_shape(Encoder& encoder, ByteWriter& out, const Object& object) {
  const auto& shape = static_cast<const Shape&>(object);
  out.count(shape.parts.size());
  for (const Shape::Part& part : shape.parts) {
    out.text(shape_kinds.of(part.kind));
    out.put(part.size, part.translation, part.rotation);
    encoder.add_array(out, part.points);
    encoder.add_array(out, part.triangles);
  }
  if (std::ranges::none_of(shape.parts,
                           [](const Shape::Part& part) { return part.filling || part.places.size() > 0; }))
    return;
  for (const Shape::Part& part : shape.parts) {
    out.put(part.filling.has_value());
    if (part.filling) out.put(*part.filling);
    encoder.add_array(out, part.places);
  }
}

ObjectPtr read_shape(Decoder& decoder, ByteReader& in) {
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
  for (Shape::Part& part : in.rest().empty() ? std::span<Shape::Part>() : std::span(parts)) {
    if (in.get<bool>()) require(part.filling.emplace(in.get<Shape::Filling>()).is_sound());
    part.places = decoder.read_array(in);
    require(part.places.size() == 0 || part.places.type() == Type::Int);
    require_range(part.places.ints(), 0, part.points.size());
  }
  return std::make_shared<const Shape>(std::move(parts));
}

}  // namespace

const Codec shape_codec{Type::Shape, write_shape, read_shape};

}  // namespace scree::bake
