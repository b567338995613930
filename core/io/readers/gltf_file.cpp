#include "core/io/readers/gltf_file.hpp"

#include "core/base/execution.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/io/readers/scanning.hpp"

namespace scree::io {
namespace {

constexpr int max_nesting = 256;

/// tinygltf recurses as deep as the JSON nests.
void check_nesting(std::string_view json) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++i;
    } else if (c == ']' || c == '}') {
      depth = std::max(depth - 1, 0);
    } else if ((c == '[' || c == '{') && ++depth > max_nesting) {
      fail("byte {} of its JSON: it nests deeper than the limit of {}", i, max_nesting);
    }
  }
}

std::string_view json_chunk(std::string_view glb) {
  const auto report_end = [&](size_t announced) {
    throw Error(fmt::format("it ends at byte {}, where its header needs {}", glb.size(), announced),
                "the file may have been cut short");
  };
  if (glb.size() < 20) report_end(20);
  if (const auto version = load<uint32_t>(&glb[4]); version != 2)
    fail("it is glTF {}, and only 2 is supported", version);
  if (const size_t length = load<uint32_t>(&glb[8]); length > glb.size()) report_end(length);
  const size_t json_end = 20 + size_t{load<uint32_t>(&glb[12])};
  if (json_end > glb.size()) report_end(json_end);
  // tinygltf's own test of the second chunk leaves out that chunk's header.
  if (json_end + 8 <= glb.size() && json_end + 8 + load<uint32_t>(&glb[json_end]) > glb.size()) {
    report_end(json_end + 8 + load<uint32_t>(&glb[json_end]));
  }
  return glb.substr(20, json_end - 20);
}

bool read_side_file(std::vector<unsigned char>* out, std::string* problem, const std::string& reference,
                    void* file) {
  try {
    const FileContents contents =
        read_file(path_beside(static_cast<GltfFile*>(file)->source.path, reference));
    out->assign(contents.view().begin(), contents.view().end());
    return true;
  } catch (const Error& error) {
    *problem = error.what();
    return false;
  }
}

/// Keeps images encoded. One in a buffer is taken later, as `bytes` has not been checked.
bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
  if (image->bufferView < 0 && size > 0) image->image.assign(bytes, bytes + size);
  return true;
}

Scalar scalar_of(int component_type) {
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return Scalar::Int8;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return Scalar::Uint8;
    case TINYGLTF_COMPONENT_TYPE_SHORT: return Scalar::Int16;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return Scalar::Uint16;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return Scalar::Uint32;
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return Scalar::Float32;
    default: fail("the component type {} is unknown", component_type);
  }
}

Color color_of(const std::vector<double>& parts) {
  return parts.size() >= 3 ? Color{float(parts[0]), float(parts[1]), float(parts[2])} : Color{};
}

}  // namespace

GltfFile::GltfFile(const Source& source) : source(source) {
  std::string storage;
  const bool is_binary = source.bytes.starts_with("glTF");
  const std::string_view bytes = is_binary ? source.bytes : decode_text(source.bytes, storage);
  if (!is_binary && !trim(bytes).starts_with('{')) fail("it starts with neither 'glTF' nor JSON");
  if (bytes.size() > UINT32_MAX) fail("it is larger than glTF's limit of 4 GiB");
  check_nesting(is_binary ? json_chunk(bytes) : bytes);
  require_memory(2 * bytes.size());
  parse(bytes, is_binary);
}

void GltfFile::parse(std::string_view bytes, bool is_binary) {
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks({[](const std::string&, void*) { return true; },
                         [](const std::string& path, void*) { return path; }, read_side_file, nullptr, this});
  loader.SetImageLoader(keep_image, nullptr);
  std::string problem, ignored;
  bool loaded = false;
  try {
    const auto size = unsigned(bytes.size());
    loaded = is_binary
                 ? loader.LoadBinaryFromMemory(&model, &problem, &ignored,
                                               reinterpret_cast<const unsigned char*>(bytes.data()), size)
                 : loader.LoadASCIIFromString(&model, &problem, &ignored, &bytes.front(), size, "");
  } catch (const std::logic_error&) {
    problem = "a buffer is empty or malformed";
  }
  // Compressed files fail to load for want of data, and the extension is the better explanation.
  check_extensions();
  if (model.asset.version.starts_with('1')) fail("it is glTF 1, and only 2 is supported");
  if (loaded) return;
  problem = trim(problem).substr(0, 300);
  std::ranges::replace(problem, '\n', ' ');
  fail("it is not valid glTF: {}", problem);
}

void GltfFile::check_extensions() const {
  for (const std::string& name : model.extensionsRequired) {
    if (name.ends_with("_compression")) {
      throw Error(fmt::format("its meshes are compressed with {}, which is not supported", name),
                  "export it again without compression");
    }
    const bool is_about_looks = name.find("_materials_") != std::string::npos ||
                                name.find("_texture_") != std::string::npos || name == "KHR_lights_punctual";
    if (!is_about_looks && name != "KHR_mesh_quantization" && name != "EXT_mesh_gpu_instancing") {
      fail("it needs the extension {}, which is not supported", excerpt(name));
    }
  }
}

std::string_view GltfFile::view_bytes(int index) const {
  const tinygltf::BufferView& view = at(model.bufferViews, index, "buffer view");
  const std::vector<unsigned char>& data = at(model.buffers, view.buffer, "buffer").data;
  if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset) {
    fail("buffer view {} reaches past the {} bytes of its buffer", index, data.size());
  }
  return {reinterpret_cast<const char*>(data.data()) + view.byteOffset, view.byteLength};
}

void GltfFile::read_numbers(int view, size_t offset, int component_type, const Values& out) const {
  const char* first = view_bytes(view).data() + offset;
  visit_scalar(scalar_of(component_type), [&](auto zero) {
    const size_t stride = std::max(model.bufferViews[view].byteStride, out.width * sizeof zero);
    for (size_t row = 0; row < out.count; ++row) {
      for (size_t c = 0; c < out.width; ++c) {
        out.numbers[row * out.width + c] = load<decltype(zero)>(first + row * stride + c * sizeof zero);
      }
    }
  });
}

GltfFile::Values GltfFile::values(int index, size_t least_width, size_t most_width) const {
  check_canceled();
  const tinygltf::Accessor& accessor = at(model.accessors, index, "accessor");
  const auto width = size_t(tinygltf::GetNumComponentsInType(accessor.type));
  if (width < least_width || width > most_width) fail("accessor {} has the wrong type for its use", index);
  const auto read_view = [&](int view, size_t offset, int component_type, size_t count, size_t columns) {
    const size_t row_size = columns * size_of(scalar_of(component_type)), size = view_bytes(view).size();
    const size_t stride = std::max(model.bufferViews[view].byteStride, row_size);
    const size_t room =
        offset > size || size - offset < row_size ? 0 : (size - offset - row_size) / stride + 1;
    if (count > room)
      fail("accessor {} announces {} elements, but buffer view {} holds {}", index, count, view, room);
    Values result{count, columns, Scratch<double>(count * columns)};
    if (count > 0) read_numbers(view, offset, component_type, result);
    return result;
  };
  Values result{accessor.count, width};
  if (accessor.bufferView >= 0) {
    result =
        read_view(accessor.bufferView, accessor.byteOffset, accessor.componentType, accessor.count, width);
  } else {
    // Such an accessor is zeros but for its sparse part, so no size of the file bounds it.
    if (accessor.count > size_t{1} << 24U)
      fail("accessor {} announces {} elements and has no data", index, accessor.count);
    result.numbers = Scratch<double>(accessor.count * width);
    std::ranges::fill(result.numbers, 0);
  }
  check_element_count(double(accessor.count));
  if (const auto& sparse = accessor.sparse; sparse.isSparse) {
    const Values rows = read_view(sparse.indices.bufferView, sparse.indices.byteOffset,
                                  sparse.indices.componentType, sparse.count, 1);
    const Values changed = read_view(sparse.values.bufferView, sparse.values.byteOffset,
                                     accessor.componentType, sparse.count, width);
    for (size_t i = 0; i < rows.count; ++i) {
      const double row = rows.numbers[i];
      if (!(row >= 0 && row < double(result.count)))
        fail("accessor {}: the sparse index {} is out of range", index, row);
      std::copy_n(&changed.numbers[i * width], width, &result.numbers[size_t(row) * width]);
    }
  }
  if (const Scalar scalar = scalar_of(accessor.componentType);
      accessor.normalized && scalar < Scalar::Int32) {
    const double full =
        visit_scalar(scalar, [](auto zero) { return double(std::numeric_limits<decltype(zero)>::max()); });
    for (double& number : result.numbers) number = std::max(number / full, -1.0);
  }
  return result;
}

std::shared_ptr<const Image> GltfFile::texture(int index) {
  if (index < 0) return nullptr;
  const int image_index = at(model.textures, index, "texture").source;
  const auto [entry, is_new] = images_.try_emplace(image_index);
  if (!is_new) return entry->second;
  if (image_index < 0) {
    source.warn("textures are left out, as they are compressed in a way that is not supported",
                "export them as PNG or JPEG");
    return nullptr;
  }
  const tinygltf::Image& image = at(model.images, image_index, "image");
  const std::string file = image.uri.substr(image.uri.rfind('/') + 1);
  Image encoded{image.name.empty() ? file.substr(0, file.rfind('.')) : image.name};
  encoded.bytes = image.bufferView >= 0 ? std::string(view_bytes(image.bufferView))
                                        : std::string(image.image.begin(), image.image.end());
  if (encoded.bytes.empty()) {
    source.warn(fmt::format("the texture {} is left out, as it cannot be read", excerpt(image.uri)));
    return nullptr;
  }
  return entry->second = checked_image(source, std::move(encoded));
}

ObjectPtr GltfFile::material(int index) {
  if (index < 0 || materials_[index]) return materials_[index];
  const tinygltf::Material& from = at(model.materials, index, "material");
  const tinygltf::PbrMetallicRoughness& pbr = from.pbrMetallicRoughness;
  const auto made = std::make_shared<Material>();
  made->name = from.name;
  made->base_color = color_of(pbr.baseColorFactor);
  if (pbr.baseColorFactor.size() == 4) made->alpha = float(pbr.baseColorFactor[3]);
  if (from.alphaMode == "MASK") made->alpha_mode = Material::AlphaMode::Mask;
  if (from.alphaMode == "BLEND") made->alpha_mode = Material::AlphaMode::Blend;
  made->alpha_cutoff = float(from.alphaCutoff);
  made->metallic = float(pbr.metallicFactor);
  made->roughness = float(pbr.roughnessFactor);
  made->emission = color_of(from.emissiveFactor);
  made->double_sided = from.doubleSided;
  made->base_color_texture = texture(pbr.baseColorTexture.index);
  made->metallic_roughness_texture = texture(pbr.metallicRoughnessTexture.index);
  made->normal_texture = texture(from.normalTexture.index);
  made->occlusion_texture = texture(from.occlusionTexture.index);
  made->emission_texture = texture(from.emissiveTexture.index);
  return materials_[index] = made;
}

}  // namespace scree::io
