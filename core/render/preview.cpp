#include "core/render/preview.hpp"

#include "core/geometry/builtin.hpp"
#include "core/io/recording.hpp"
#include "core/io/writers/writers.hpp"
#include "core/render/render.hpp"

namespace scree::io {
namespace {

constexpr int largest_side = 8192;
/// The places and values from which the camera and the color range are found, over all frames.
constexpr size_t survey_samples = 400000;

PreviewOptions checked(PreviewOptions options, bool is_movie) {
  if (options.width == 0 && options.height == 0) options.width = is_movie ? 480 : 960;
  if (options.height == 0) options.height = int(std::max<int64_t>(1, int64_t(options.width) * 9 / 16));
  if (options.width == 0) options.width = int(std::min<int64_t>(INT32_MAX, int64_t(options.height) * 16 / 9));
  if (std::min(options.width, options.height) < 1 || std::max(options.width, options.height) > largest_side) {
    fail("a picture's sides must be from 1 to {} pixels, not {}x{}", largest_side, options.width,
         options.height);
  }
  if (!(options.fov >= 1 && options.fov <= 170))
    fail("the field of view must be from 1 to 170 degrees, not {}", options.fov);
  for (const std::optional<Vector>& place : {options.camera, options.look_at}) {
    if (place && !(length(*place) < 1e12F))
      fail("the camera and what it looks at must be within 1e12 m of the origin");
  }
  if (options.camera && options.camera == options.look_at)
    fail("the camera cannot look at the place where it stands");
  return options;
}

class PreviewWriter final : public Writer {
 public:
  PreviewWriter(const std::string& path, ExportPtr output)
      : path_(path),
        output_(std::move(output)),
        is_gif_(extension_of(path) == "gif"),
        options_(checked(output_->options.preview, is_gif_)),
        coloring_(options_.color_by),
        recording_(path) {
    if (!is_numbered(path)) file_.emplace(path);
  }

  void write(const Geometry& geometry, int frame) override {
    if (!wants_every_frame()) {
      last_ = geometry;
      last_.world = nullptr;
      return;
    }
    coloring_.note_attributes(geometry);
    recording_.add(geometry, frame, [&](ComponentKind, Domain, const std::string& name) {
      constexpr std::string_view shown[] = {"position", "rotation", "scale", "radius", "color",
                                            "normal",   "uv",       "id",    "motion", "trigger",
                                            "enabled",  "point1",   "point2"};
      return is_private(name) || name == coloring_.name() || std::ranges::count(shown, name) > 0;
    });
  }

  void finish() override {
    if (recording_.size() == 0) {
      coloring_.note_attributes(last_);
      recording_.add(last_, 0, [](ComponentKind, Domain, const std::string&) { return true; });
    }
    Framing framing;
    const size_t budget = std::max<size_t>(64, survey_samples / recording_.size());
    for (size_t i = 0; i < recording_.size(); ++i) {
      const Geometry frame = recording_.load(i);
      framing.survey(frame, output_->appearance, budget);
      coloring_.survey(frame, budget);
    }
    coloring_.finish();
    if (framing.is_empty()) output_->warn("there is nothing to see");
    Stage stage(framing.camera(options_), options_.height, coloring_, output_->appearance);
    if (file_) {
      is_gif_ ? write_movie(stage, *file_) : write_png(take_picture(stage, 0), *file_);
      file_->commit();
      return;
    }
    for (size_t i = 0; i < recording_.size(); ++i) {
      OutputFile file(numbered(path_, recording_.frame_number(i)));
      const Picture picture = take_picture(stage, i);
      if (is_gif_) {
        GifEncoder gif(file, picture.width, picture.height, std::span(&picture, 1));
        gif.add(picture, 0);
        gif.finish();
      } else {
        write_png(picture, file);
      }
      file.commit();
    }
  }

  bool wants_every_frame() const override { return is_gif_ || !file_; }

 private:
  Picture take_picture(Stage& stage, size_t index) {
    stage.set(recording_.load(index));
    Picture picture = render(stage, options_.width, options_.height, is_gif_ ? 2 : 5);
    coloring_.draw_legend(picture);
    return picture;
  }

  void write_movie(Stage& stage, OutputFile& file) {
    const size_t count = recording_.size(), sample_count = std::min<size_t>(count, 6);
    std::vector<size_t> sampled;
    std::vector<Picture> samples;
    for (size_t i = 0; i < sample_count; ++i) {
      sampled.push_back(i * (count - 1) / std::max<size_t>(1, sample_count - 1));
      samples.push_back(take_picture(stage, sampled.back()));
    }
    GifEncoder gif(file, options_.width, options_.height, samples);
    const auto centiseconds = [&](size_t index) {
      const double frames = double(recording_.frame_number(std::min(index, count - 1))) -
                            recording_.frame_number(0) + (index == count ? 1 : 0);
      return std::llrint(frames * 100 / output_->options.fps);
    };
    for (size_t i = 0, next = 1; i < count; i = next++) {
      // Browsers slow down a frame that is shorter than 2 centiseconds, so fast frames are dropped.
      while (next < count && centiseconds(next) - centiseconds(i) < 2) ++next;
      const size_t known = std::ranges::find(sampled, i) - sampled.begin();
      gif.add(known < samples.size() ? samples[known] : take_picture(stage, i),
              int(std::clamp(centiseconds(next) - centiseconds(i), 2LL, 65535LL)));
    }
    gif.finish();
  }

  std::string path_;
  ExportPtr output_;
  bool is_gif_;
  PreviewOptions options_;
  Coloring coloring_;
  /// Absent where there is a file for each frame.
  std::optional<OutputFile> file_;
  Recording recording_;
  Geometry last_;
};

}  // namespace

std::unique_ptr<Writer> open_preview(const std::string& path, const ExportPtr& output) {
  return std::make_unique<PreviewWriter>(path, output);
}

}  // namespace scree::io
