#include "core/render/preview.hpp"

#include "core/base/execution.hpp"
#include "core/io/writers/writers.hpp"
#include "core/render/footage.hpp"
#include "core/render/headway.hpp"
#include "core/render/layer_files.hpp"
#include "core/render/render.hpp"
#include "core/render/webm.hpp"

namespace scree::io {
namespace {

class PreviewWriter final : public Writer {
 public:
  PreviewWriter(const std::string& path, ExportPtr output)
      : path_(path),
        output_(std::move(output)),
        extension_(extension_of(path)),
        options_(checked(output_->options.preview, extension_ == "gif" ? 480 : 960)),
        footage_(path, options_) {
    if (is_movie() && !shows_color()) {
      throw Error(fmt::format("cannot write '{}': a movie holds only colors, not {}", path, options_.layer),
                  "write a file for each frame, as in frame_####.png or frame_####.exr");
    }
    if (!is_numbered(path)) file_.emplace(path);
  }

  void write(const Geometry& geometry, int frame) override {
    if (!wants_every_frame()) {
      last_ = geometry;
      last_.world = nullptr;
      return;
    }
    footage_.add(geometry, frame);
  }

  void finish() override {
    const Recording& recording = footage_.recording;
    if (recording.size() == 0) footage_.add(last_, 0);
    PreviewOptions staged = options_;
    if (extension_ == "exr") staged.layer = "color";
    Stage stage(footage_.survey(options_, *output_), staged, footage_.coloring, output_->appearance);
    if (file_) return write_file(stage, 0, recording.size(), *file_);
    for (size_t i = 0; i < recording.size(); ++i) {
      OutputFile file(numbered(path_, recording.frame_number(i)));
      write_file(stage, i, 1, file);
    }
  }

  bool wants_every_frame() const override { return is_movie() || !file_; }

 private:
  bool is_movie() const { return extension_ == "gif" || extension_ == "webm"; }
  bool shows_color() const { return options_.layer.empty() || options_.layer == "color"; }

  Picture take_picture(Stage& stage, size_t index) {
    stage.set(footage_.recording.load(index));
    Picture picture = render(stage, options_.width, options_.height, is_movie() ? movie_rays : still_rays);
    if (options_.layer.empty()) footage_.coloring.draw_legend(picture);
    if (const auto& report = Execution::current().shared<Headway>().report)
      report(std::min(1.0F, float(++pictures_taken_) / float(footage_.recording.size())));
    return picture;
  }

  /// Of one frame, or of all.
  void write_file(Stage& stage, size_t first, size_t count, OutputFile& file) {
    if (extension_ == "png" && shows_color()) {
      write_png(take_picture(stage, first), file);
    } else if (!is_movie()) {
      write_layers(stage, first, file);
    } else if (extension_ == "webm") {
      WebmEncoder webm(path_, options_.width, options_.height, output_->options.fps);
      const Recording& recording = footage_.recording;
      for (size_t i = first; i < first + count; ++i)
        webm.add(take_picture(stage, i), int64_t{recording.frame_number(i)} - recording.frame_number(first));
      webm.finish(file);
    } else if (file_) {
      write_looping_gif(stage, file);
    } else {
      const Picture picture = take_picture(stage, first);
      GifEncoder gif(file, picture.width, picture.height, std::span(&picture, 1));
      gif.add(picture, 0);
      gif.finish();
    }
    file.commit();
  }

  void write_layers(Stage& stage, size_t index, OutputFile& file) {
    stage.set(footage_.recording.load(index));
    Shot shot;
    if (shows_color()) shot.color = render(stage, options_.width, options_.height, still_rays);
    if (options_.layer != "color") shot.measurements = measure(stage, options_.width, options_.height);
    if (extension_ == "exr") return write_exr(shot, options_.layer, file);
    write_layer_png(*shot.measurements, options_.layer, file, *output_);
  }

  void write_looping_gif(Stage& stage, OutputFile& file) {
    const Recording& recording = footage_.recording;
    const size_t count = recording.size(), sample_count = std::min<size_t>(count, 6);
    std::vector<size_t> sampled;
    std::vector<Picture> samples;
    for (size_t i = 0; i < sample_count; ++i) {
      sampled.push_back(i * (count - 1) / std::max<size_t>(1, sample_count - 1));
      samples.push_back(take_picture(stage, sampled.back()));
    }
    GifEncoder gif(file, options_.width, options_.height, samples);
    const auto centiseconds = [&](size_t index) {
      const double frames = double(recording.frame_number(std::min(index, count - 1))) -
                            recording.frame_number(0) + (index == count ? 1 : 0);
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
  std::string extension_;
  PreviewOptions options_;
  Footage footage_;
  /// Absent where there is a file for each frame.
  std::optional<OutputFile> file_;
  Geometry last_;
  size_t pictures_taken_ = 0;
};

}  // namespace

std::unique_ptr<Writer> open_preview(const std::string& path, const ExportPtr& output) {
  return std::make_unique<PreviewWriter>(path, output);
}

}  // namespace scree::io
