#include "core/sdf/sdf.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/mesh/mesh.hpp"
#include "core/platform/module.hpp"

namespace scree {
namespace {

void require_room_to_mesh(const Sdf& sdf) {
  constexpr size_t bytes_per_block = 8192;
  try {
    require_memory(sdf.voxels->block_count() * bytes_per_block);
  } catch (const Error& limit) {
    throw Error(fmt::format("the surface of the distance field does not fit: {}", limit.what()),
                "raise `voxel_size` where the field is made: twice as much takes a quarter of the memory");
  }
}

template <size_t size>
void turn_round(std::span<const std::array<int32_t, size>> faces, int32_t* counts, int32_t* corners) {
  parallel_for(faces.size(), light_grain, [&](size_t begin, size_t end) {
    std::fill(counts + begin, counts + end, int32_t{size});
    for (size_t face = begin; face < end; ++face)
      std::ranges::reverse_copy(faces[face], corners + size * face);
  });
}

}  // namespace

Sdf::Sdf(float voxel_size, std::unique_ptr<const sdf::Voxels> voxels)
    : voxel_size(voxel_size), voxels(std::move(voxels)), version(unique_stamp()) {}

size_t Sdf::add_to(Footprint& /*footprint*/) const { return sizeof(*this) + voxels->bytes(); }

Component sdf_to_mesh(const SdfPtr& sdf, float adaptivity) {
  if (!sdf) return Component(ComponentKind::Mesh);
  require_room_to_mesh(*sdf);
  Array positions, counts, corners;
  sdf->voxels->mesh(adaptivity, [&](const sdf::Faces& faces) {
    const size_t quads = faces.quads.size();
    positions = Array(Type::Vector, faces.points.size());
    counts = Array(Type::Int, quads + faces.triangles.size());
    corners = Array(Type::Int, 4 * quads + 3 * faces.triangles.size());
    const EditView<Vector> out = positions.edit<Vector>();
    parallel_for(positions.size(), light_grain, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) out.set(i, faces.points[i]);
    });
    turn_round(faces.quads, counts.edit_plane<int32_t>(), corners.edit_plane<int32_t>());
    turn_round(faces.triangles, counts.edit_plane<int32_t>() + quads,
               corners.edit_plane<int32_t>() + 4 * quads);
  });
  return make_mesh(std::move(positions), std::move(counts), std::move(corners));
}

namespace sdf {

const Library& library() {
#ifdef SCREE_VDB_MODULE
  static const Library* const loaded = [] {
    const platform::LibrarySymbol entry = platform::load_module(SCREE_VDB_MODULE, "scree_sdf_library");
    if (entry.address == nullptr)
      throw Error("the module for distance fields cannot be loaded: " + entry.fault, "install Scree again");
    return reinterpret_cast<const Library* (*)()>(entry.address)();
  }();
  return *loaded;
#else
  throw Error("this build does not have distance fields",
              "they take a Scree that was built with OpenVDB (Debian's libopenvdb-dev)");
#endif
}

SdfPtr make(float voxel_size, FunctionRef<std::unique_ptr<Voxels>(Stop)> operation) {
  const Execution& execution = Execution::current();
  execution.check();
  std::atomic<bool> stopped = false;
  std::exception_ptr reason;
  std::unique_ptr<Voxels> voxels = operation([&] {
    try {
      if (!stopped) execution.check();
    } catch (...) {
      if (!stopped.exchange(true)) reason = std::current_exception();
    }
    return stopped.load();
  });
  if (reason) std::rethrow_exception(reason);
  return voxels->block_count() > 0 ? std::make_shared<const Sdf>(voxel_size, std::move(voxels)) : nullptr;
}

Triangles surface_of(const Sdf& sdf) {
  require_room_to_mesh(sdf);
  Triangles surface;
  sdf.voxels->mesh(0, [&](const Faces& faces) {
    surface.points.assign(faces.points.begin(), faces.points.end());
    for (const auto& [a, b, c, d] : faces.quads)
      surface.indices.insert(surface.indices.end(), {{d, c, b}, {d, b, a}});
    for (const auto& [a, b, c] : faces.triangles) surface.indices.push_back({c, b, a});
  });
  return surface;
}

}  // namespace sdf
}  // namespace scree
