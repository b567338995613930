#include "core/sdf/sdf.hpp"

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/mesh/loops.hpp"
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

Array ints_of(std::span<const int32_t> values) {
  Array array(Type::Int, values.size());
  std::ranges::copy(values, array.edit_plane<int32_t>());
  return array;
}

}  // namespace

Sdf::Sdf(float voxel_size, std::unique_ptr<const sdf::Voxels> voxels)
    : voxel_size(voxel_size), voxels(std::move(voxels)), version(unique_stamp()) {}

size_t Sdf::add_to(Footprint& /*footprint*/) const { return sizeof(*this) + voxels->bytes(); }

Component sdf_to_mesh(const SdfPtr& sdf, float adaptivity) {
  if (!sdf) return Component(ComponentKind::Mesh);
  require_room_to_mesh(*sdf);
  Array positions(Type::Vector, 0);
  List<int32_t> counts, corners;
  const auto take_points = [&](std::span<const Vector> points) {
    positions = Array(Type::Vector, points.size());
    const EditView<Vector> out = positions.edit<Vector>();
    for (size_t i = 0; i < points.size(); ++i) out.set(i, points[i]);
    counts.reserve(points.size());
    corners.reserve(4 * points.size());
  };
  sdf->voxels->mesh(adaptivity, take_points, [&](std::span<const int32_t> face) {
    if (adaptivity > 0 && has_repeats(face)) {
      return for_each_simple_loop(face, [&](std::span<const int32_t> loop) {
        counts.push_back(static_cast<int32_t>(loop.size()));
        for (const int32_t place : loop) corners.push_back(face[place]);
      });
    }
    counts.push_back(static_cast<int32_t>(face.size()));
    for (const int32_t point : face) corners.push_back(point);
  });
  return make_mesh(std::move(positions), ints_of(counts), ints_of(corners));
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
  sdf.voxels->mesh(
      0, [&](std::span<const Vector> points) { surface.points.assign(points.begin(), points.end()); },
      [&](std::span<const int32_t> face) {
        for (size_t i = 2; i < face.size(); ++i) surface.indices.push_back({face[0], face[i - 1], face[i]});
      });
  return surface;
}

}  // namespace sdf
}  // namespace scree
