#include "core/spatial/exact_solid.hpp"
#include "runtime/bake/codec.hpp"
#include "runtime/bake/spellings.hpp"

namespace scree::bake {
namespace {

/// Each distinct volume once, after its parts; the whole is the last. The tree may be deeper than the stack.
void write_soft_volume(Encoder& encoder, ByteWriter& out, const Object& object) {
  const auto& root = static_cast<const SoftVolume&>(object);
  std::map<const SoftVolume*, uint64_t> numbers{{nullptr, 0}};
  std::map<std::string, uint64_t> by_contents;
  std::string records;
  for (std::vector<const SoftVolume*> pending{&root}; !pending.empty();) {
    const SoftVolume& volume = *pending.back();
    const size_t before = pending.size();
    for (const auto& part : volume.parts) {
      if (!numbers.contains(part.get())) pending.push_back(part.get());
    }
    if (pending.size() > before) continue;
    pending.pop_back();
    ByteWriter record;
    record.text(volume_kinds.of(volume.kind));
    record.put(volume.distance, volume.inside, volume.outside);
    record.count(volume.planes.size());
    for (const BoundingPlane& plane : volume.planes) record.put(plane.normal, plane.offset);
    record.count(volume.parts.size());
    for (const auto& part : volume.parts) record.put(numbers.at(part.get()));
    if (volume.solid) record.put(encoder.add_component(volume.solid->mesh));
    const auto [entry, is_new] = by_contents.try_emplace(record.bytes, by_contents.size() + 1);
    if (is_new) records += record.bytes;
    numbers[&volume] = entry->second;
  }
  out.count(by_contents.size());
  out.bytes += records;
}

ObjectPtr read_soft_volume(Decoder& decoder, ByteReader& in) {
  std::vector<std::shared_ptr<const SoftVolume>> volumes{nullptr};
  for (size_t left = in.count(1); left > 0; --left) {
    auto volume = std::make_shared<SoftVolume>();
    volume->kind = volume_kinds.read(in);
    in.into(volume->distance, volume->inside, volume->outside);
    volume->planes.resize(in.count(4 * sizeof(float)));
    for (BoundingPlane& plane : volume->planes) in.into(plane.normal, plane.offset);
    volume->parts.resize(in.count(sizeof(uint64_t)));
    for (auto& part : volume->parts) {
      const auto number = in.get<uint64_t>();
      require(number < volumes.size());
      part = volumes[number];
    }
    if (volume->kind == SoftVolume::Kind::Solid) {
      volume->solid = std::make_shared<const ExactSolid>(decoder.read_component(in.get<Digest>()));
      require(volume->solid->solid.is_closed());
    }
    volumes.push_back(std::move(volume));
  }
  return volumes.back();
}

}  // namespace

const Codec soft_volume_codec{Type::SoftVolume, write_soft_volume, read_soft_volume};

}  // namespace scree::bake
