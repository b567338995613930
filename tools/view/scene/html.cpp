// The frames' blocks lie in packs, each a compressed message in an element of its own. An index lists the
// packs that each frame needs, so page/src/player.ts can go to any frame without reading those before it.
#include "tools/view/scene/html.hpp"

#include <zlib.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <filesystem>

#include "core/base/execution.hpp"
#include "core/render/footage.hpp"
#include "core/render/preview.hpp"
#include "tools/view/assets.hpp"
#include "tools/view/scene/builder.hpp"

namespace scree::view {
namespace {

/// In bytes. A browser's strings hold less than 512 MiB, so a large pack takes several elements.
constexpr size_t element_size = size_t{3} << 20U;

constexpr std::string_view page_opening = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>Scree</title>
)";

/// The first bytes of all words, then the second bytes, and so on. Floats compress much better that way.
std::string by_bytes(std::string_view words) {
  require_memory(words.size());
  std::string bytes(words.size(), 0);
  const size_t count = words.size() / 4;
  for (size_t i = 0; i < words.size(); ++i) bytes[i % 4 * count + i / 4] = words[i];
  return bytes;
}

/// Compresses the bytes, and gives them to `sink` in parts of element_size.
void deflate_in_parts(std::string_view bytes, FunctionRef<void(std::string_view)> sink) {
  z_stream stream{};
  if (deflateInit(&stream, 4) != Z_OK) fail("there is not enough memory to compress the scene");
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> closer(&stream, deflateEnd);
  const Scratch<char> part(element_size);
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(part.data());
    stream.avail_out = element_size;
    while (stream.avail_out > 0 && status != Z_STREAM_END) {
      check_canceled();
      const std::string_view next = bytes.substr(stream.total_in, size_t{1} << 18U);
      stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(next.data()));
      stream.avail_in = next.size();
      status = deflate(&stream, stream.total_in + next.size() == bytes.size() ? Z_FINISH : Z_NO_FLUSH);
    }
    sink({part.data(), element_size - stream.avail_out});
  }
}

/// One file, frame by frame. It remembers only the blocks of the frame before.
class Page {
 public:
  explicit Page(OutputFile& file) : file_(file) {
    file_.write(
        fmt::format("{}<style>{}</style>\n<body>\n<noscript>This scene needs JavaScript to play.</noscript>\n"
                    "<script type=\"module\">{}</script>\n",
                    page_opening, asset("player.css"), asset("player.js")));
  }

  void add(const Block& scene, int frame) {
    const auto earlier = std::exchange(packs_, {});
    // Meshes last longer than poses. Apart from them, they do not make every frame read the first one's
    // poses.
    std::vector<const Block*> passing, lasting;
    const auto sort = [&](const Block& block, std::vector<const Block*>& fresh) {
      const auto known = earlier.find(block.key);
      if (!packs_.emplace(block.key, known != earlier.end() ? known->second : 0).second) return false;
      if (known == earlier.end()) fresh.push_back(&block);
      return true;
    };
    sort(scene, passing);
    for (const BlockPtr& child : scene.needs) {
      for_each_block(
          *child, [&](const Block& block) { return sort(block, child->needs.empty() ? passing : lasting); });
    }
    write_pack(lasting);
    write_pack(passing);
    std::set<size_t> needed;
    for (const auto& [key, pack] : packs_) needed.insert(pack);
    write_json("frame", {{"number", frame}, {"scene", key_text(scene.key)}, {"packs", needed}});
  }

  void finish(const Json& settings) {
    write_json("settings", settings);
    // Without it, the player knows that the file was cut short.
    file_.write("<script type=\"text/plain\" class=\"end\"></script>\n</html>\n");
    file_.commit();
  }

 private:
  void write_pack(std::span<const Block* const> blocks) {
    if (blocks.empty()) return;
    namespace iterators = boost::archive::iterators;
    using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
    deflate_in_parts(by_bytes(make_message(Json::object(), blocks)), [&](std::string_view part) {
      const std::string text(Base64(part.begin()), Base64(part.end()));
      file_.write(
          fmt::format("<script type=\"text/plain\" data-pack=\"{}\">{}</script>\n", pack_count_, text));
    });
    for (const Block* block : blocks) packs_[block->key] = pack_count_;
    ++pack_count_;
  }

  void write_json(std::string_view role, const Json& json) {
    std::string text;
    // Only strings can hold a `<`, which could end the element.
    for (const char c : text_of(json)) c == '<' ? text += "\\u003c" : text += c;
    file_.write(fmt::format("<script type=\"application/json\" class=\"{}\">{}</script>\n", role, text));
  }

  OutputFile& file_;
  /// Where each block of the last frame lies.
  std::unordered_map<uint64_t, size_t> packs_;
  size_t pack_count_ = 0;
};

class HtmlWriter final : public io::Writer {
 public:
  HtmlWriter(const std::string& path, io::ExportPtr output)
      : path_(path),
        output_(std::move(output)),
        options_(io::checked(output_->options.preview, 960)),
        footage_(path, options_) {
    if (!is_numbered(path)) file_.emplace(path);
  }

  void write(const Geometry& geometry, int frame) override { footage_.add(geometry, frame); }
  bool wants_every_frame() const override { return true; }

  void finish() override {
    const io::Camera camera = footage_.survey(options_, *output_);
    const Look look{.color_by = options_.color_by, .range = footage_.coloring.range(), .shapes = true};
    io::Recording& recording = footage_.recording;
    SceneBuilder builder;
    const auto write_page = [&](const std::string& path, OutputFile& file, size_t first, size_t count) {
      Page page(file);
      for (size_t i = first; i < first + count; ++i) {
        const Geometry geometry = recording.load(i);
        page.add(*builder.build({&geometry}, look, &camera), recording.frame_number(i));
      }
      page.finish(settings(path, camera));
    };
    if (file_) return write_page(path_, *file_, 0, recording.size());
    for (size_t i = 0; i < recording.size(); ++i) {
      const std::string path = numbered(path_, recording.frame_number(i));
      OutputFile file(path);
      write_page(path, file, i, 1);
    }
  }

 private:
  Json settings(const std::string& path, const io::Camera& camera) const {
    const Vector way = camera.subject.center() - camera.position;
    const float depth = std::max(dot(way, camera.forward), 0.1F * length(way));
    Json json{{"title", std::filesystem::path(path).stem().string()}, {"fps", output_->options.fps}};
    json["camera"] = {
        {"position", json_of(camera.position)},
        {"look_at", json_of(options_.look_at.value_or(camera.position + camera.forward * depth))},
        {"fov", options_.fov}};
    // A camera that was chosen to fit this shape steps back in a narrower window.
    if (!options_.camera && !options_.pose) json["aspect"] = double(options_.width) / options_.height;
    return json;
  }

  std::string path_;
  io::ExportPtr output_;
  io::PreviewOptions options_;
  io::Footage footage_;
  /// Absent where there is a file for each frame.
  std::optional<OutputFile> file_;
};

}  // namespace

std::unique_ptr<io::Writer> open_html(const std::string& path, const io::ExportPtr& output) {
  require_page(fmt::format("writing '{}'", path));
  return std::make_unique<HtmlWriter>(path, output);
}

std::span<const io::OtherFormat> program_formats() {
  static const std::vector<io::OtherFormat> formats = [] {
    std::vector all(std::begin(io::picture_formats), std::end(io::picture_formats));
    all.push_back({"html", open_html});
    return all;
  }();
  return formats;
}

}  // namespace scree::view
