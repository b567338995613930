#include "core/io/readers/gltf_file.hpp"

#include <boost/beast/core/detail/base64.hpp>

#include "core/base/execution.hpp"
#include "core/io/readers/gltf_compression.hpp"
#include "core/io/readers/scanning.hpp"

namespace scree::io {
namespace {

struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

Chunks chunks_of(std::string_view glb) {
  const auto require_size = [&](size_t announced) {
    if (announced <= glb.size()) return;
    throw Error(fmt::format("it ends at byte {}, where its header needs {}", glb.size(), announced),
                "the file may have been cut short");
  };
  require_size(20);
  if (const auto version = load<uint32_t>(&glb[4]); version != 2)
    fail("it is glTF {}, and only 2 is supported", version);
  const size_t end = load<uint32_t>(&glb[8]);
  require_size(end);
  const auto chunk_at = [&](size_t start) {
    const size_t size = load<uint32_t>(&glb[start]);
    require_size(start + 8 + size);
    return glb.substr(start + 8, size);
  };
  Chunks chunks{chunk_at(12)};
  for (size_t at = 20 + chunks.json.size(); at + 8 <= end && !chunks.binary; at += 8 + chunk_at(at).size()) {
    if (glb.substr(at + 4, 3) == "BIN") chunks.binary = chunk_at(at);
  }
  // The padding should be spaces.
  while (chunks.json.ends_with('\0')) chunks.json.remove_suffix(1);
  return chunks;
}

/// What the URI means, and then what careless exporters have meant by such a one.
std::vector<std::string> paths_for(std::string_view uri) {
  std::string with_spaces(uri), plain = percent_decoded(uri);
  std::ranges::replace(with_spaces, '+', ' ');
  std::vector<std::string> paths{plain, std::string(uri), percent_decoded(with_spaces)};
  std::ranges::replace(plain, '\\', '/');
  paths.insert(paths.end(), {plain, plain.substr(plain.rfind('/') + 1)});
  return paths;
}

Scalar scalar_of(const JsonValue& component_type) {
  switch (component_type.whole()) {
    case 5120: return Scalar::Int8;
    case 5121: return Scalar::Uint8;
    case 5122: return Scalar::Int16;
    case 5123: return Scalar::Uint16;
    case 5125: return Scalar::Uint32;
    case 5126: return Scalar::Float32;
    default: component_type.fail(fmt::format("is {}, which is no component type", component_type.whole()));
  }
}

}  // namespace

GltfFile::GltfFile(const Source& source) : source(source) { check_requirements(); }

JsonValue GltfFile::parse() {
  if (source.bytes.size() > UINT32_MAX) fail("it is larger than glTF's limit of 4 GiB");
  const Chunks chunks = source.bytes.starts_with("glTF") ? chunks_of(source.bytes) : Chunks{source.bytes};
  binary_chunk_ = chunks.binary;
  std::string storage;
  const std::string_view text = decode_text(chunks.json, storage);
  if (!trim(text).starts_with('{')) fail("it starts with neither 'glTF' nor JSON");
  return JsonValue::parse(text);
}

void GltfFile::check_requirements() const {
  const JsonValue asset = root.member("asset"), version = asset.member("version");
  if (!asset) fail("it is not valid glTF: it has no 'asset'");
  const std::string stated =
      version.is_number() ? fmt::format("{}", version.number()) : std::string(version.text("2.0"));
  if (const std::string major = stated.substr(0, stated.find('.')); major != "2" && parse_integer(major))
    fail("it is glTF {}, and only 2 is supported", major);
  constexpr std::array<std::string_view, 7> supported{"EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",
                                                      "KHR_draco_mesh_compression", "KHR_lights_punctual",
                                                      "KHR_mesh_quantization",      "KHR_meshopt_compression",
                                                      "KHR_node_visibility"};
  for (const JsonValue& required : root.member("extensionsRequired").items()) {
    const std::string_view name = required.text();
    // Materials warn of what they leave out.
    const bool is_about_looks =
        name.find("_materials_") != std::string::npos || name.find("_texture_") != std::string::npos;
    if (!is_about_looks && std::ranges::count(supported, name) == 0)
      fail("it needs the extension {}, which is not supported", excerpt(name));
  }
}

void GltfFile::warn(const std::string& message, const std::string& hint) {
  if (warnings_.insert(message).second) source.warn(message, hint);
}

JsonValue GltfFile::at(std::string_view list, size_t index, std::string_view noun) const {
  const JsonValue items = root.member(list);
  if (index >= items.size())
    throw MalformedGltf(fmt::format("{} {} does not exist, as there are {}", noun, index, items.size()));
  return items.item(index);
}

std::string_view GltfFile::fetch(const JsonValue& uri) {
  const std::string_view text = uri.text();
  if (text.starts_with("data:")) {
    namespace base64 = boost::beast::detail::base64;
    const size_t comma = text.find(',');
    if (comma == std::string_view::npos || !text.substr(0, comma).ends_with(";base64"))
      uri.fail("holds data that is not in base64");
    std::string digits = percent_decoded(text.substr(comma + 1));
    std::erase_if(digits, [](char c) { return static_cast<uint8_t>(c) <= ' '; });
    FileContents& bytes = owned_.emplace_back(base64::decoded_size(digits.size()) + 3);
    const auto [written, taken] = base64::decode(bytes.data(), digits.data(), digits.size());
    if (digits.find_first_not_of('=', taken) != std::string::npos)
      uri.fail("holds data that is not in base64");
    return bytes.view().substr(0, written);
  }
  std::exception_ptr first_problem;
  std::set<std::string> tried;
  for (const std::string& path : paths_for(text)) {
    if (!tried.insert(path).second) continue;
    try {
      return owned_.emplace_back(read_file(path_beside(source.path, path))).view();
    } catch (const Unreadable&) {
      if (!first_problem) first_problem = std::current_exception();
    }
  }
  std::rethrow_exception(first_problem);
}

std::string_view GltfFile::buffer_bytes(size_t index) {
  if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
  const JsonValue buffer = at("buffers", index, "buffer"), uri = buffer.member("uri");
  const bool is_chunk = uri.text("").empty();
  if (is_chunk && !binary_chunk_) buffer.fail("has no uri, and the file has no binary chunk");
  const std::string_view bytes = is_chunk ? *binary_chunk_ : fetch(uri);
  if (const size_t announced = buffer.member("byteLength").whole(0); announced > bytes.size()) {
    const bool is_file = !is_chunk && !uri.text().starts_with("data:");
    throw Error(fmt::format("buffer {} announces {} bytes, but {} holds {}", index, announced,
                            is_file ? excerpt(uri.text()) : "it", bytes.size()),
                "the file may have been cut short");
  }
  return buffers_[index] = bytes;
}

std::string_view GltfFile::slice(const JsonValue& range) {
  const std::string_view bytes = buffer_bytes(range.member("buffer").whole());
  const size_t offset = range.member("byteOffset").whole(0), length = range.member("byteLength").whole();
  if (offset + length > bytes.size())
    range.fail(fmt::format("reaches past the {} bytes of its buffer", bytes.size()));
  return bytes.substr(offset, length);
}

std::string_view GltfFile::view_bytes(size_t index) {
  if (const auto known = views_.find(index); known != views_.end()) return known->second;
  const JsonValue view = at("bufferViews", index, "buffer view");
  for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    const JsonValue compression = view.extension(name);
    if (!compression) continue;
    try {
      return views_[index] = owned_.emplace_back(decode_meshopt(compression, slice(compression))).view();
    } catch (const MalformedGltf&) {
      // A fallback buffer that has a file holds the same data, uncompressed.
      if (!at("buffers", view.member("buffer").whole(), "buffer").member("uri")) throw;
    }
  }
  return views_[index] = slice(view);
}

size_t GltfFile::width_of(size_t index, size_t least_width, size_t most_width) const {
  static const std::map<std::string_view, size_t> widths{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4},
                                                         {"MAT2", 4},   {"MAT3", 9}, {"MAT4", 16}};
  const auto found = widths.find(accessor(index).member("type").text());
  if (found == widths.end() || found->second < least_width || found->second > most_width)
    fail("accessor {} has the wrong type for its use", index);
  return found->second;
}

GltfValues GltfFile::read_rows(size_t accessor, const JsonValue& start, const JsonValue& component_type,
                               size_t count, size_t width) {
  const size_t view = start.member("bufferView").whole(), offset = start.member("byteOffset").whole(0);
  const std::string_view bytes = view_bytes(view);
  const Scalar scalar = scalar_of(component_type);
  const size_t row_size = width * size_of(scalar),
               stride =
                   std::max(at("bufferViews", view, "buffer view").member("byteStride").whole(0), row_size);
  const size_t room = offset + row_size > bytes.size() ? 0 : (bytes.size() - offset - row_size) / stride + 1;
  if (count > room)
    fail("accessor {} announces {} elements, but buffer view {} holds {}", accessor, count, view, room);
  GltfValues rows{count, width, Scratch<double>(count * width)};
  visit_scalar(scalar, [&](auto zero) {
    for (size_t row = 0; row < count; ++row) {
      for (size_t c = 0; c < width; ++c)
        rows.row(row)[c] = load<decltype(zero)>(&bytes[offset + row * stride + c * sizeof zero]);
    }
  });
  return rows;
}

void GltfFile::normalize(const JsonValue& accessor, const GltfValues& values) {
  const Scalar scalar = scalar_of(accessor.member("componentType"));
  if (!accessor.member("normalized").flag(false) || scalar >= Scalar::Int32) return;
  const double full =
      visit_scalar(scalar, [](auto zero) { return double(std::numeric_limits<decltype(zero)>::max()); });
  for (double& number : values.numbers) number = std::max(number / full, -1.0);
}

GltfValues GltfFile::values(size_t index, size_t least_width, size_t most_width) {
  check_canceled();
  const JsonValue described = accessor(index), component_type = described.member("componentType");
  const size_t width = width_of(index, least_width, most_width), count = described.member("count").whole();
  GltfValues result{count, width};
  if (described.member("bufferView").index()) {
    result = read_rows(index, described, component_type, count, width);
  } else {
    // Such an accessor is zeros but for its sparse part, so no size of the file bounds it.
    if (count > size_t{1} << 24U) fail("accessor {} announces {} elements and has no data", index, count);
    result.numbers = Scratch<double>(count * width);
    std::ranges::fill(result.numbers, 0);
  }
  check_element_count(double(count));
  if (const JsonValue sparse = described.member("sparse")) {
    const JsonValue indices = sparse.member("indices");
    const size_t changes = sparse.member("count").whole();
    const GltfValues rows = read_rows(index, indices, indices.member("componentType"), changes, 1),
                     changed = read_rows(index, sparse.member("values"), component_type, changes, width);
    for (size_t i = 0; i < changes; ++i) {
      const double row = rows.numbers[i];
      if (!(row >= 0 && row < double(count)))
        fail("accessor {}: the sparse index {} is out of range", index, row);
      std::copy_n(changed.row(i), width, result.row(size_t(row)));
    }
  }
  normalize(described, result);
  return result;
}

}  // namespace scree::io
