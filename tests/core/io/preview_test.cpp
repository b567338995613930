#include <gif_lib.h>
#include <stb/stb_image.h>

#include "core/base/parallel.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/primitives.hpp"
#include "core/render/preview.hpp"
#include "tests/core/io/fixture.hpp"
#include "tests/support/properties.hpp"

namespace scree::test {
namespace {

constexpr int side = 64;

/// The pixels in which one channel clearly leads.
struct Patch {
  int area = 0;
  int left = side, right = -1, top = side, bottom = -1;
};

class Preview : public Files {
 protected:
  Patch patch(const std::string& name, int channel) const {
    int width = 0, height = 0, channels = 0;
    const std::shared_ptr<uint8_t> pixels(stbi_load(path(name).c_str(), &width, &height, &channels, 3),
                                          stbi_image_free);
    Patch found;
    for (int i = 0; i < width * height; ++i) {
      const uint8_t* pixel = pixels.get() + 3 * i;
      if (pixel[channel] < 60 + std::max(pixel[(channel + 1) % 3], pixel[(channel + 2) % 3])) continue;
      found = {found.area + 1, std::min(found.left, i % width), std::max(found.right, i % width),
               std::min(found.top, i / width), std::max(found.bottom, i / width)};
    }
    return found;
  }
  Patch red_in(const Geometry& geometry) const {
    write("a.png", {geometry}, options);
    return patch("a.png", 0);
  }
  static Geometry painted(Component component, Color color = {1, 0, 0}) {
    component.points().set("color", Array::filled(component.points().size(), color));
    return Geometry(std::move(component));
  }
  static bool is_inside(const Patch& p) {
    return p.area > 0 && p.left > 0 && p.top > 0 && p.right < side - 1 && p.bottom < side - 1;
  }

  io::WriteOptions options{.preview = {.width = side, .height = side}};
};

TEST_F(Preview, AGivenCameraProjectsAsAPinholeDoes) {
  options.preview = {side, side, Vector{0, -10, 0}, Vector{0, 0, 0}, 90};
  // The front face is 8 m away, where the picture spans 16 m: four pixels a meter.
  const Patch box = red_in(painted(bodies_at({{1, 0, 1}}, Shape::Kind::Box, {4, 4, 4})));
  EXPECT_EQ((std::array{box.left, box.right, box.top, box.bottom}), (std::array{28, 43, 20, 35}));
}

TEST_F(Preview, FramesMeshesBodiesParticlesAndEdgesOfAnySize) {
  for (const float size : {0.001F, 1.0F, 5000.0F}) {
    Component balls = points_at({{0, 0, 0}, {size, 0, 0}}), line = balls;
    balls.points().set("radius", Array::filled(2, size));
    line.points().set("radius", Array::filled(2, 0.0F));
    line.edges() = Attributes(1);
    line.edges().set("point1", Array::filled(1, 0));
    line.edges().set("point2", Array::filled(1, 1));
    line.edges().set("color", Array::filled(1, Color{1, 0, 0}));
    for (const Geometry& geometry : {painted(make_sphere(size)),
                                     painted(bodies_at({{size, 0, 0}}, Shape::Kind::Box, {size, size, size})),
                                     painted(balls), Geometry(line)}) {
      const Patch seen = red_in(geometry);
      EXPECT_TRUE(is_inside(seen)) << size;
      EXPECT_GT(seen.right - seen.left, side / 2) << size;
    }
  }
}

TEST_F(Preview, PlanesTriggersAndStraysNeitherSpoilTheFramingNorHideTheAction) {
  const Geometry action = painted(bodies_at(std::vector<Vector>(60, {0, 0, 0.5})));
  Component planes = bodies_at({{0, 0, 0}, {0, -2, 0}}, Shape::Kind::Plane),
            trigger = bodies_at({{}}, Shape::Kind::Box, {3, 3, 3});
  planes.points().set("rotation", Array::of(std::vector<Rotation>{{}, normalize(Rotation{-1, 0, 0, 1})}));
  trigger.points().set("trigger", Array::filled(1, true));
  const int alone = red_in(action).area;
  EXPECT_NEAR(red_in(join(std::array{action, Geometry(planes), Geometry(bodies_at({{900, 0, 0}}))})).area,
              alone, alone / 10.0);
  EXPECT_GT(red_in(join(std::array{action, Geometry(trigger)})).area, alone / 12);
}

TEST_F(Preview, OneCameraHoldsAllFrames) {
  std::vector<Geometry> frames;
  for (int i = 0; i < 3; ++i)
    frames.push_back(join(std::array{painted(bodies_at({{0, 0, 2 + 2 * float(i)}})),
                                     painted(bodies_at({{3, 0, 0}}), {0, 1, 0})}));
  write("#.png", frames, options);
  for (const char* name : {"1.png", "2.png", "3.png"}) {
    EXPECT_TRUE(is_inside(patch(name, 0)));
    EXPECT_EQ(patch(name, 1).left, patch("1.png", 1).left);
  }
  EXPECT_LT(patch("3.png", 0).bottom, patch("1.png", 0).top);
}

TEST_F(Preview, ShowsTexturesAndAttributes) {
  const auto material = std::make_shared<Material>();
  material->base_color_texture.image = image_of(255, 0, 0);
  Component box = make_box({1, 1, 1});
  box[Domain::Face].set(builtin::material.name, Array::filled(Type::Material, 6, material));
  EXPECT_GT(red_in(Geometry(box)).area, side * side / 5);
  box.points().set("tint", Array::filled(8, Color{0, 1, 0}));
  options.preview.color_by = "c@tint";
  EXPECT_EQ(red_in(Geometry(box)).area, 0);
  EXPECT_GT(patch("a.png", 1).area, side * side / 5);
  options.preview.color_by = "hue";
  EXPECT_TRUE(mentions(error_of([&] { red_in(Geometry(box)); }), "c@tint"));
  EXPECT_TRUE(mentions(
      error_of([&] { io::open_writer(path("a.png"), {.preview = {.width = 100000}}, io::picture_formats); }),
      "8192"));
}

TEST_F(Preview, AGifLastsAsLongAsItsFrames) {
  std::vector<Geometry> frames;
  for (int i = 0; i < 12; ++i) frames.push_back(painted(bodies_at({{0.2F * float(i), 0, 0}})));
  for (const auto& [fps, count] : {std::pair(24, 12), {100, 6}}) {
    options.fps = fps;
    write("a.gif", frames, options);
    const std::shared_ptr<GifFileType> gif(DGifOpenFileName(path("a.gif").c_str(), nullptr),
                                           [](GifFileType* file) { DGifCloseFile(file, nullptr); });
    ASSERT_EQ(DGifSlurp(gif.get()), GIF_OK);
    ASSERT_EQ(gif->ImageCount, count);
    int centiseconds = 0;
    for (int i = 0; i < count; ++i) {
      GraphicsControlBlock control{};
      DGifSavedExtensionToGCB(gif.get(), i, &control);
      centiseconds += control.DelayTime;
    }
    EXPECT_EQ(centiseconds, 1200 / fps);
    EXPECT_TRUE(is_inside(patch("a.gif", 0)));
  }
}

TEST_F(Preview, IsTheSameAtAnyThreadCountEvenWhereFacesCoincide) {
  Dice dice(1);
  std::vector<Vector> places;
  for (int i = 0; i < 3000; ++i)
    places.push_back({float(dice.below(12)), float(dice.below(12)), float(dice.below(3))});
  const std::shared_ptr<void> allowed = allow_threads(8);
  options.preview = {160, 120};
  for (const int threads : {1, 2, 8}) {
    Execution({.threads = threads}).run([&] {
      write(fmt::format("{}.png", threads), {Geometry(bodies_at(places))}, options);
    });
  }
  EXPECT_TRUE(contents("2.png") == contents("1.png"));
  EXPECT_TRUE(contents("8.png") == contents("1.png"));
}

}  // namespace
}  // namespace scree::test
