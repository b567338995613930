#include "core/io/readers/gltf_compression.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "core/base/execution.hpp"
#include "core/io/readers/scanning.hpp"

namespace scree::io {
namespace {

/// Meshopt spends at least 2 bits on 16 bytes, or on 256 in its second version.
constexpr size_t best_meshopt_ratio = 1024;

std::optional<Scalar> scalar_of(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8: return Scalar::Int8;
    case draco::DT_UINT8: return Scalar::Uint8;
    case draco::DT_INT16: return Scalar::Int16;
    case draco::DT_UINT16: return Scalar::Uint16;
    case draco::DT_INT32: return Scalar::Int32;
    case draco::DT_UINT32: return Scalar::Uint32;
    case draco::DT_FLOAT32: return Scalar::Float32;
    case draco::DT_FLOAT64: return Scalar::Float64;
    default: return std::nullopt;
  }
}

GltfValues values_of(const draco::PointCloud& cloud, const JsonValue& id, size_t width) {
  const draco::PointAttribute* attribute =
      id.whole() <= UINT32_MAX ? cloud.GetAttributeByUniqueId(uint32_t(id.whole())) : nullptr;
  if (attribute == nullptr) id.fail("names no attribute of the Draco data");
  const std::optional<Scalar> scalar = scalar_of(attribute->data_type());
  if (!scalar || size_t(attribute->num_components()) != width) id.fail("differs in type from its accessor");
  GltfValues values{cloud.num_points(), width, Scratch<double>(cloud.num_points() * width)};
  visit_scalar(*scalar, [&](auto zero) {
    for (uint32_t point = 0; point < values.count; ++point) {
      const bool is_mapped = attribute->is_mapping_identity() || point < attribute->indices_map_size();
      if (!is_mapped || attribute->mapped_index(draco::PointIndex(point)).value() >= attribute->size())
        id.fail("lacks values in the Draco data");
      const auto* bytes =
          reinterpret_cast<const char*>(attribute->GetAddressOfMappedIndex(draco::PointIndex(point)));
      for (size_t c = 0; c < width; ++c) values.row(point)[c] = load<decltype(zero)>(bytes + c * sizeof zero);
    }
  });
  return values;
}

}  // namespace

FileContents decode_meshopt(const JsonValue& compression, std::string_view bytes) {
  const size_t count = compression.member("count").whole(), stride = compression.member("byteStride").whole();
  const std::string_view mode = compression.member("mode").text(),
                         filter = compression.member("filter").text("NONE");
  // The library only asserts what follows.
  const bool are_indices = mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0);
  const bool is_sound = are_indices ? (stride == 2 || stride == 4) && filter == "NONE"
                                    : mode == "ATTRIBUTES" && stride > 0 && stride % 4 == 0 &&
                                          stride <= 256 && (filter != "OCTAHEDRAL" || stride <= 8) &&
                                          (filter != "QUATERNION" || stride == 8);
  if (!is_sound) compression.fail("has a mode, filter, count and stride that do not go together");
  if (count * stride > bytes.size() * best_meshopt_ratio)
    compression.fail(fmt::format("announces {} elements, which {} bytes cannot hold", count, bytes.size()));

  using Decode = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
  const Decode decode = mode == "ATTRIBUTES"  ? Decode(meshopt_decodeVertexBuffer)
                        : mode == "TRIANGLES" ? Decode(meshopt_decodeIndexBuffer)
                                              : Decode(meshopt_decodeIndexSequence);
  FileContents out(count * stride);
  const int problem =
      decode(out.data(), count, stride, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  if (problem == -1) {
    throw MalformedGltf(
        compression.place() + " is damaged, or in a later version of meshopt than this build reads",
        "compress it as EXT_meshopt_compression, or not at all");
  }
  if (problem != 0) compression.fail("holds damaged data");
  if (filter == "OCTAHEDRAL") {
    meshopt_decodeFilterOct(out.data(), count, stride);
  } else if (filter == "QUATERNION") {
    meshopt_decodeFilterQuat(out.data(), count, stride);
  } else if (filter == "EXPONENTIAL") {
    meshopt_decodeFilterExp(out.data(), count, stride);
  } else if (filter != "NONE") {
    compression.fail(fmt::format("has the filter {}, which is not supported", excerpt(filter)));
  }
  return out;
}

std::optional<DracoPrimitive> decode_draco(GltfFile& file, const JsonValue& primitive) {
  const JsonValue compression = primitive.extension("KHR_draco_mesh_compression");
  if (!compression) return std::nullopt;
  const JsonValue accessors = primitive.member("attributes"), ids = compression.member("attributes");
  constexpr size_t working_bytes_per_point = 256;
  require_memory(file.accessor(accessors.member("POSITION").whole()).member("count").whole(0) *
                 working_bytes_per_point);
  const std::string_view bytes = file.view_bytes(compression.member("bufferView").whole());
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  // It gives a Mesh where there are faces.
  auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
  if (!decoded.ok()) compression.fail("cannot be decoded: " + decoded.status().error_msg_string());
  const std::unique_ptr<draco::PointCloud> cloud = std::move(decoded).value();
  check_element_count(cloud->num_points());

  DracoPrimitive result;
  for (const std::string& semantic : ids.keys()) {
    check_canceled();
    const std::optional<size_t> accessor = accessors.member(semantic).index();
    if (!accessor) continue;
    result.vertices[semantic] = values_of(*cloud, ids.member(semantic), file.width_of(*accessor, 1, 16));
    GltfFile::normalize(file.accessor(*accessor), result.vertices[semantic]);
  }
  const auto* mesh = dynamic_cast<const draco::Mesh*>(cloud.get());
  for (uint32_t face = 0; mesh != nullptr && face < mesh->num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh->face(draco::FaceIndex(face))) {
      if (point.value() >= cloud->num_points()) compression.fail("has an index that is out of range");
      result.indices.push_back(int32_t(point.value()));
    }
  }
  return result;
}

}  // namespace scree::io
