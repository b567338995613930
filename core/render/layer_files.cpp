#include "core/render/layer_files.hpp"

#include <png.h>
#include <tinyexr.h>

#include <map>

#include "core/base/execution.hpp"
#include "core/io/conventions.hpp"
#include "core/io/writers/writers.hpp"

namespace scree::io {
namespace {

/// Files have no negative whole numbers, so 0 stands for -1.
uint32_t stored_id(int32_t id) { return id < 0 ? 0 : uint32_t(id) + 1; }

Scratch<uint16_t> sixteen_bits(const Measurements& measured, std::string_view layer, Export& output) {
  const size_t count = measured.ids.size();
  Scratch<uint16_t> numbers(layer == "normals" ? 3 * count : count);
  bool overflows = false;
  for (size_t i = 0; i < numbers.size(); ++i) {
    double number = 0;
    if (layer == "ids") {
      number = stored_id(measured.ids[i]);
    } else if (layer == "depth" && std::isfinite(measured.depths[i])) {
      number = std::rint(1000.0 * measured.depths[i]);
    } else if (layer == "normals" && std::isfinite(measured.depths[i / 3])) {
      number = std::rint(UINT16_MAX * saturate((measured.normals[i / 3][int(i % 3)] + 1) / 2));
    }
    overflows = overflows || number > UINT16_MAX;
    numbers[i] = number > UINT16_MAX ? 0 : uint16_t(number);
  }
  if (overflows) {
    output.warn(layer == "ids"
                    ? "a PNG holds ids up to 65534, so higher ones are written as none"
                    : "a PNG holds depths up to 65.535 m, so what lies farther is written as nothing",
                "write .exr to keep them");
  }
  return numbers;
}

}  // namespace

void write_layer_png(const Measurements& measurements, std::string_view layer, OutputFile& file,
                     Export& output) {
  const Scratch<uint16_t> numbers = sixteen_bits(measurements, layer, output);
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = png_uint_32(measurements.width),
                  .height = png_uint_32(measurements.height),
                  .format = layer == "normals" ? PNG_FORMAT_LINEAR_RGB : PNG_FORMAT_LINEAR_Y,
                  .flags = PNG_IMAGE_FLAG_COLORSPACE_NOT_sRGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  const Scratch<char> bytes(size);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, numbers.data(), 0, nullptr) == 0)
    fail("cannot compress the picture: {}", image.message);
  file.write(bytes.data(), size);
}

void write_exr(const Shot& shot, std::string_view layer, OutputFile& file) {
  const int width = shot.color ? shot.color->width : shot.measurements->width,
            height = shot.color ? shot.color->height : shot.measurements->height;
  // By name, as the format wants them.
  std::map<std::string, Scratch<Word>> planes;
  const auto add = [&](std::string_view of, const std::string& name, auto value_at) {
    if (!layer.empty() && layer != of) return;
    check_canceled();
    const Scratch<Word>& plane = planes[name] = Scratch<Word>(size_t(width) * height);
    for (size_t i = 0; i < plane.size(); ++i) plane[i] = std::bit_cast<Word>(value_at(i));
  };
  for (int p = 0; p < 3; ++p) {
    add("color", {"RGB"[p]}, [&](size_t i) { return from_srgb(float(shot.color->pixels[i][p]) / 255); });
    add("normals", std::string("N.") + "XYZ"[p], [&](size_t i) { return shot.measurements->normals[i][p]; });
  }
  add("depth", "Z", [&](size_t i) { return shot.measurements->depths[i]; });
  add("ids", "id", [&](size_t i) { return stored_id(shot.measurements->ids[i]); });

  std::vector<EXRChannelInfo> channels;
  std::vector<int> types;
  std::vector<unsigned char*> starts;
  for (const auto& [name, plane] : planes) {
    name.copy(channels.emplace_back().name, name.size());
    types.push_back(name == "id" ? TINYEXR_PIXELTYPE_UINT : TINYEXR_PIXELTYPE_FLOAT);
    starts.push_back(reinterpret_cast<unsigned char*>(plane.data()));
  }
  EXRHeader header;
  InitEXRHeader(&header);
  header.num_channels = int(channels.size());
  header.channels = channels.data();
  header.pixel_types = header.requested_pixel_types = types.data();
  header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
  const EXRImage image{
      .images = starts.data(), .width = width, .height = height, .num_channels = header.num_channels};
  require_memory(2 * planes.size() * sizeof(Word) * width * height);
  unsigned char* bytes = nullptr;
  const size_t size = SaveEXRImageToMemory(&image, &header, &bytes, nullptr);
  const std::unique_ptr<unsigned char, void (*)(void*)> held(bytes, std::free);
  if (size == 0) fail("there is not enough memory to compress the picture");
  file.write(bytes, size);
}

}  // namespace scree::io
