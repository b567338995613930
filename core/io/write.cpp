#include "core/io/write.hpp"

#include <algorithm>

#include "core/geometry/component_type.hpp"
#include "core/io/writers/tables.hpp"

namespace scree::io {
namespace {

using Open = std::unique_ptr<Writer> (*)(const std::string& path, const ExportPtr& output);

template <auto write_frame>
class LastFrameWriter final : public Writer {
 public:
  LastFrameWriter(const std::string& path, ExportPtr output)
      : path_(path), file_(path), output_(std::move(output)) {}
  static std::unique_ptr<Writer> open(const std::string& path, const ExportPtr& output) {
    return std::make_unique<LastFrameWriter>(path, output);
  }

  void write(const Geometry& geometry, int /*frame*/) override {
    last_ = geometry;
    last_.world = nullptr;
  }
  void finish() override {
    write_frame(last_, path_, file_, *output_);
    file_.commit();
  }
  bool wants_every_frame() const override { return false; }

 private:
  std::string path_;
  OutputFile file_;
  ExportPtr output_;
  Geometry last_;
};

class FilePerFrameWriter final : public Writer {
 public:
  FilePerFrameWriter(Open open, ExportPtr output) : open_(open), output_(std::move(output)) {}

  void write(const Geometry& geometry, int frame) override {
    const std::unique_ptr<Writer> writer = open_(numbered(output_->path, frame), output_);
    writer->write(geometry, frame);
    writer->finish();
  }
  void finish() override {}
  bool wants_every_frame() const override { return true; }

 private:
  Open open_;
  ExportPtr output_;
};

/// For a format that cannot hold what reading with `exact` kept.
class RoundingWriter final : public Writer {
 public:
  RoundingWriter(std::unique_ptr<Writer> writer, ExportPtr output)
      : writer_(std::move(writer)), output_(std::move(output)) {}

  void write(const Geometry& geometry, int frame) override {
    if (std::exchange(is_first_, false)) warn_of_rounded_columns(geometry, *output_);
    writer_->write(geometry, frame);
  }
  void finish() override { writer_->finish(); }
  bool wants_every_frame() const override { return writer_->wants_every_frame(); }

 private:
  std::unique_ptr<Writer> writer_;
  ExportPtr output_;
  bool is_first_ = true;
};

/// Turns the components that formats know nothing of into those that they do.
class DrawingWriter final : public Writer {
 public:
  DrawingWriter(std::unique_ptr<Writer> writer, std::optional<ComponentKind> kept)
      : writer_(std::move(writer)), kept_(kept) {}

  void write(const Geometry& geometry, int frame) override {
    writer_->write(drawable(geometry, kept_), frame);
  }
  void finish() override { writer_->finish(); }
  bool wants_every_frame() const override { return writer_->wants_every_frame(); }

 private:
  std::unique_ptr<Writer> writer_;
  std::optional<ComponentKind> kept_;
};

struct WriteFormat {
  std::string_view extension;
  Open open;
  bool holds_kept_columns = false;
  /// What it takes as it is, where other formats take it drawn.
  std::optional<ComponentKind> holds;
};
constexpr WriteFormat write_formats[] = {
    {.extension = "glb", .open = open_glb, .holds = ComponentKind::Curves},
    {.extension = "usda", .open = open_usda, .holds = ComponentKind::Curves},
    {"ply", LastFrameWriter<write_ply>::open, true},
    {"obj", LastFrameWriter<write_obj>::open},
    {"csv", LastFrameWriter<write_csv>::open, true},
    {"tsv", LastFrameWriter<write_tsv>::open, true},
    {"xyz", LastFrameWriter<write_xyz>::open, true}};

}  // namespace

std::unique_ptr<Writer> open_writer(const std::string& path, const WriteOptions& options,
                                    std::span<const OtherFormat> others) {
  const WriteFormat* format = std::ranges::find(write_formats, extension_of(path), &WriteFormat::extension);
  const auto other = std::ranges::find(others, extension_of(path), &OtherFormat::extension);
  if (format == std::end(write_formats) && other == others.end()) {
    std::vector<std::string> known;
    for (const WriteFormat& each : write_formats) known.push_back("." + std::string(each.extension));
    for (const OtherFormat& each : others) known.push_back("." + std::string(each.extension));
    throw Error(fmt::format("cannot write '{}': its extension is not that of a known format", path),
                "the formats are " + listed(known));
  }
  if (!(options.fps >= 1e-6 && options.fps <= 1e9))
    fail("cannot write '{}' at {} frames a second", path, options.fps);
  const auto output = std::make_shared<Export>(path, options);
  if (other != others.end()) return std::make_unique<DrawingWriter>(other->open(path, output), std::nullopt);
  std::unique_ptr<Writer> writer = is_numbered(path)
                                       ? std::make_unique<FilePerFrameWriter>(format->open, output)
                                       : format->open(path, output);
  if (!format->holds_kept_columns) writer = std::make_unique<RoundingWriter>(std::move(writer), output);
  return std::make_unique<DrawingWriter>(std::move(writer), format->holds);
}

}  // namespace scree::io
