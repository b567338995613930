#include "core/geometry/neighbors.hpp"
#include "runtime/bake/codec.hpp"

namespace scree::bake {
namespace {

void write_neighbors(Encoder& encoder, ByteWriter& out, const Object& object) {
  const auto& list = static_cast<const Neighbors&>(object);
  const size_t rows = list.row_count();
  out.put(list.max_collisions);
  encoder.add_order(out, list.order);
  encoder.add_bytes(out, bytes_of(list.starts.data(), list.starts.size()), true);
  encoder.add_bytes(out, bytes_of(list.indices.data(), rows > 0 ? list.starts[rows] : 0), true);
  out.put(list.searched.has_value());
  if (!list.searched) return;
  out.put(encoder.add_component(*list.searched));
  encoder.add_order(out, list.searched->order);
}

ObjectPtr read_neighbors(Decoder& decoder, ByteReader& in) {
  auto list = std::make_shared<Neighbors>();
  in.into(list->max_collisions);
  list->order = decoder.read_order(in);
  const auto read_numbers = [&]<class T>(Scratch<T>& numbers, size_t padding) {
    const auto size = in.get<uint64_t>();
    const std::vector<Digest> pieces = decoder.find_pieces(in, size);
    require(size % sizeof(T) == 0);
    numbers = Scratch<T>(size / sizeof(T) + padding);
    decoder.read_pieces(pieces, numbers.data(), size);
    std::fill(numbers.end() - padding, numbers.end(), 0);
    return size / sizeof(T);
  };
  read_numbers(list->starts, 0);
  const size_t pairs = read_numbers(list->indices, Array::padding), rows = list->row_count();
  if (in.get<bool>()) {
    list->searched = decoder.read_component(in.get<Digest>());
    list->searched->order = decoder.read_order(in);
  }
  require(list->max_collisions >= 0 && std::is_sorted(list->starts.begin(), list->starts.end()));
  require(rows == 0 ? pairs == 0 : list->starts[0] == 0 && list->starts[rows] == static_cast<int64_t>(pairs));
  for (size_t i = 0; i < rows; ++i) require(list->row(i).size() <= static_cast<size_t>(list->max_collisions));
  require_range({list->indices.data(), pairs}, 0, list->searched ? list->searched->points().size() : rows);
  return list;
}

}  // namespace

const Codec neighbors_codec{Type::Neighbors, write_neighbors, read_neighbors, true};

}  // namespace scree::bake
