#include "tests/core/io/fixture.hpp"

#include <stb/stb_image_write.h>

#include <filesystem>

#include "core/base/files.hpp"
#include "core/render/preview.hpp"

namespace scree::test {

Files::Files() : folder_(testing::TempDir() + "scree-io-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make a folder");
  execution_.on_warning = [this](const std::string& message, const std::string&) {
    warnings += message + '\n';
  };
}

Files::~Files() { std::filesystem::remove_all(folder_); }

void Files::save(const std::string& name, std::string_view bytes) const {
  OutputFile file(path(name));
  file.write(bytes);
  file.commit();
}

std::string Files::contents(const std::string& name) const {
  return std::string(read_file(path(name)).view());
}

std::set<std::string> Files::listing() const {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder_))
    names.insert(entry.path().filename());
  return names;
}

Component Files::parse(const std::string& name, std::string_view bytes,
                       const io::ReadOptions& options) const {
  save(name, bytes);
  const Geometry geometry = load(name, options);
  for (const ComponentKind kind : all_components) {
    if (geometry.find(kind) != nullptr) return *geometry.find(kind);
  }
  return Component(ComponentKind::Points);
}

std::string Files::refusal(const std::string& name, std::string_view bytes) const {
  std::string message = error_of([&] { parse(name, bytes); });
  EXPECT_TRUE(mentions(message, name));
  return message;
}

void Files::write(const std::string& name, const std::vector<Geometry>& frames,
                  const io::WriteOptions& options) const {
  const std::unique_ptr<io::Writer> writer = io::open_writer(path(name), options, io::picture_formats);
  for (size_t i = 0; i < frames.size(); ++i) writer->write(frames[i], int(i + 1));
  writer->finish();
}

Component points_at(const std::vector<Vector>& positions, ComponentKind kind) {
  Component points(kind, positions.size());
  points.points().set("position", Array::of(positions));
  return points;
}

Component bodies_at(const std::vector<Vector>& positions, Shape::Kind kind, Vector size) {
  Component bodies = points_at(positions, ComponentKind::Physics);
  const auto shape = std::make_shared<const Shape>(std::vector<Shape::Part>{{kind, size}});
  bodies.points().set(builtin::shape.name, Array::filled(Type::Shape, positions.size(), shape));
  return bodies;
}

std::shared_ptr<const Image> image_of(uint8_t red, uint8_t green, uint8_t blue) {
  const auto image = std::make_shared<Image>(Image{"paint"});
  const uint8_t pixel[] = {red, green, blue};
  stbi_write_png_to_func(
      [](void* out, void* data, int size) {
        static_cast<std::string*>(out)->append(static_cast<char*>(data), size);
      },
      &image->bytes, 1, 1, 3, pixel, 0);
  return image;
}

}  // namespace scree::test
