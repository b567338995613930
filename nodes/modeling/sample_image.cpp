// The node that reads an image as a field.
#include "core/base/files.hpp"
#include "core/field/build/kernel.hpp"
#include "core/io/raster.hpp"
#include "nodes/modeling/families.hpp"

namespace scree::modeling {
namespace {

enum class Filter : uint8_t { Linear, Nearest };

class ImageKernel final : public field::Kernel {
 public:
  ImageKernel(Shared<io::Raster> raster, Texture::Wrap wrap, Filter filter, bool gives_color)
      : raster_(std::move(raster)), wrap_(wrap), filter_(filter), gives_color_(gives_color) {}

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) {
      const auto [r, g, b, alpha] =
          raster_->sample(chunk.in(0)[i], chunk.in(1)[i], wrap_, filter_ == Filter::Linear, gives_color_);
      // Luminance as differences from green, so that equal channels give exactly that value.
      chunk.out(0)[i] = gives_color_ || (r == g && g == b) ? r : g + 0.2126F * (r - g) + 0.0722F * (b - g);
      chunk.out(1)[i] = gives_color_ ? g : alpha;
      if (gives_color_) chunk.out(2)[i] = b;
    }
  }

 private:
  Shared<io::Raster> raster_;
  Texture::Wrap wrap_;
  Filter filter_;
  bool gives_color_;
};

struct SampleImage final : Node {
  SampleImage() : Node("sample_image", "Reads an image at a place, as a color or as a number.") {
    details =
        "It keeps all 8, 16 or 32 bits of the file. The outputs are single values if `uv` is. On points, "
        "`v@uv` is the mean of the corners there, which is wrong on a seam.";
  }

  Input<Path> path{this, "path", required(), "A PNG, a JPEG or an EXR."};
  Input<Field<Vector>> uv{
      this, "uv", "v@uv",
      "From [0, 0] at the lower left corner to [1, 1] at the upper right. Z is not used."};
  Input<Texture::Wrap> wrap{
      this, "wrap", "clamp", "What lies past the image's edges.", {"repeat", "clamp", "mirror"}};
  Input<Filter> filter{
      this, "filter", "linear", "Whether to blend the four nearest pixels.", {"linear", "nearest"}};
  Output<Field<Color>> color{this, "color", "Linear RGB. A PNG or a JPEG is taken to be sRGB."};
  Output<Field<float>> value{
      this, "value",
      "The gray as it is stored, with no curve: for heights and masks. From 0 to 1, except in an EXR."};
  Output<Field<float>> alpha{this, "alpha", "1 if the image has none."};
  Output<int32_t> width{this, "width", "In pixels."};
  Output<int32_t> height{this, "height", "In pixels."};

  void check(Check& check) const override {
    const bool varies = check.takes_a_field({&uv});
    check.set_type(color, {Type::Color, varies});
    for (const auto* number : {&value, &alpha}) check.set_type(*number, {Type::Float, varies});
  }

  void run(Call& call) const override {
    const std::string name = call.get(path).text;
    const FileContents file = read_file(name, INT32_MAX);
    const auto raster = call.memo<io::Raster>(std::hash<std::string_view>()(file.view()), [&] {
      return std::make_shared<const io::Raster>(name, file.view());
    });
    const auto sample = [&](bool gives_color, const std::vector<Type>& types) {
      return field::call(std::make_shared<ImageKernel>(raster, call.get(wrap), call.get(filter), gives_color),
                         {call.get(uv)}, types);
    };
    call.set(color, Field<Color>(sample(true, {Type::Color})[0]));
    const std::vector<AnyField> numbers = sample(false, {Type::Float, Type::Float});
    call.set(value, Field<float>(numbers[0]));
    call.set(alpha, Field<float>(numbers[1]));
    call.set(width, raster->width);
    call.set(height, raster->height);
  }
};

}  // namespace

void add_sample_image_node(Registry& registry) { registry.add<SampleImage>(); }

}  // namespace scree::modeling
