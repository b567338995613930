// Builds small glTF files, and takes apart those that were written.
#pragma once

#include <nlohmann/json.hpp>

#include "core/io/texels.hpp"
#include "tests/core/io/fixture.hpp"

namespace scree::test {

using Json = nlohmann::json;

/// Starts as one node that shows one triangle.
class GltfDocument : public Files {
 protected:
  GltfDocument() { attributes()["POSITION"] = add({0, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3"); }

  Json& primitive() { return json["meshes"][0]["primitives"][0]; }
  Json& attributes() { return primitive()["attributes"]; }

  size_t add_view(std::string_view bytes) {
    json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", data.size()}, {"byteLength", bytes.size()}});
    data += bytes;
    data.append(-data.size() % 4, '\0');
    return json["bufferViews"].size() - 1;
  }
  size_t add_accessor(const Json& accessor) {
    json["accessors"].push_back(accessor);
    return json["accessors"].size() - 1;
  }
  template <class T = float>
  size_t add(std::initializer_list<std::type_identity_t<T>> values, const std::string& type,
             int component_type = 5126) {
    const size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type[3] - '0';
    return add_accessor({{"bufferView", add_view(bytes_of(values))},
                         {"componentType", component_type},
                         {"type", type},
                         {"count", values.size() / width}});
  }
  /// Gives a texture's index.
  size_t add_texture(const Image& image) {
    json["images"].push_back({{"bufferView", add_view(image.bytes)}, {"name", image.name}});
    json["textures"].push_back({{"source", json["images"].size() - 1}});
    return json["textures"].size() - 1;
  }

  std::string text() {
    save("a.bin", data);
    if (!json["buffers"][0].contains("byteLength")) json["buffers"][0]["byteLength"] = 1;
    return json.dump();
  }
  /// Without turning Y up into Z up.
  Component read_back(bool pieces = false) {
    return parse("a.gltf", text(), {.up = io::Up::Z, .pieces = pieces});
  }
  std::vector<Vector> positions() { return attribute<Vector>(read_back(), "position"); }

  Json json_of(const std::string& glb) const {
    const std::string bytes = contents(glb);
    uint32_t size = 0;
    bytes.copy(reinterpret_cast<char*>(&size), sizeof size, 12);
    return Json::parse(bytes.substr(20, size));
  }

  Json json = Json::parse(R"({"asset":{"version":"2.0"},"nodes":[{"mesh":0}],"buffers":[{"uri":"a.bin"}]})");
  std::string data;
};

inline Material material_of(const Component& mesh, size_t face = 0) {
  return *read(mesh[Domain::Face], builtin::material).object<Material>(face);
}

/// An image of one row.
inline std::shared_ptr<const Image> image_of(const std::string& name, const std::vector<io::Texel>& row) {
  return io::draw_image(name, int(row.size()), 1, 4,
                        [&](Vector uv) { return row[size_t(uv.x * float(row.size()))]; });
}

}  // namespace scree::test
