#include "core/mesh/edit.hpp"

#include <numeric>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/mesh/shading.hpp"

namespace scree {

Sources Sources::counting(size_t count, size_t size) {
  Sources sources{.indices = List<int32_t>(size)};
  parallel_for(count, 4 * light_grain, [&](size_t begin, size_t end) {
    std::iota(&sources.indices[begin], sources.indices.data() + end, static_cast<int32_t>(begin));
  });
  return sources;
}

void Sources::add(int32_t index) {
  indices.push_back(index);
  if (starts.empty()) return;
  weights.push_back(1);
  starts.push_back(indices.count());
}

void Sources::add(std::span<const Share> shares) {
  if (starts.empty()) {
    weights = List<float>(indices.size(), 1);
    starts.resize(indices.size() + 1);
    std::iota(starts.begin(), starts.end(), 0);
  }
  for (const auto [index, weight] : shares) {
    indices.push_back(index);
    weights.push_back(weight);
  }
  check_element_count(double(indices.size()));
  starts.push_back(indices.count());
}

void MeshEdit::set(const Builtin& attribute, Array array) {
  Attributes& elements = made[attribute.domain];
  if (elements.size() != array.size()) elements = Attributes(array.size());
  elements.set(attribute.name, std::move(array));
}

void MeshEdit::set(const Builtin& attribute, std::span<const int32_t> values) {
  std::ranges::copy(values, make(attribute, values.size()));
}

int32_t* MeshEdit::make(const Builtin& attribute, size_t size) {
  Array array(Type::Int, size);
  auto* values = array.edit_plane<int32_t>();
  set(attribute, std::move(array));
  return values;
}

void require_room_for_levels(int levels, double corner_count, double bytes_per_corner) {
  for (int level = 1; level <= levels && corner_count > 0; ++level) {
    corner_count *= 4;
    try {
      check_element_count(corner_count);
      require_memory(static_cast<size_t>(corner_count * bytes_per_corner));
    } catch (const Error& limit) {
      throw Error(
          fmt::format("{} levels do not fit: at level {}, {}", levels, level, limit.what()),
          fmt::format("each level makes four times the faces; set `levels` to {} or less", level - 1));
    }
  }
}

void apply(const MeshEdit& edit, Component& mesh) {
  ElementMap map;
  bool blends = false;
  for (const Domain domain : all_domains) {
    const std::optional<Sources>& sources = edit.sources[static_cast<size_t>(domain)];
    if (!sources) continue;
    map[domain] = sources->origins();
    blends = blends || !sources->weights.empty();
  }
  propagate(mesh, map, &edit.made);
  if (blends) restore_unit_normals(mesh);
  shade_last_faces_flat(mesh, edit.new_faces);
}

}  // namespace scree
