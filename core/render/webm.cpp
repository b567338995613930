// The container is written here because Debian's libwebm-dev has the headers of its parser only.
#include "core/render/webm.hpp"

#include <vpx/vp8cx.h>
#include <vpx/vpx_encoder.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/execution.hpp"
#include "core/geometry/math.hpp"

namespace scree::io {
namespace {

/// From 0, the best, to 63.
constexpr int quantizer = 20;

/// Matroska's elements.
enum class Id : uint32_t {
  Ebml = 0x1A45DFA3,
  DocType = 0x4282,
  DocTypeVersion = 0x4287,
  DocTypeReadVersion = 0x4285,
  Segment = 0x18538067,
  Info = 0x1549A966,
  TimestampScale = 0x2AD7B1,
  Duration = 0x4489,
  MuxingApp = 0x4D80,
  WritingApp = 0x5741,
  Tracks = 0x1654AE6B,
  TrackEntry = 0xAE,
  TrackNumber = 0xD7,
  TrackUid = 0x73C5,
  TrackType = 0x83,
  FlagLacing = 0x9C,
  DefaultDuration = 0x23E383,
  CodecId = 0x86,
  Video = 0xE0,
  PixelWidth = 0xB0,
  PixelHeight = 0xBA,
  Colour = 0x55B0,
  MatrixCoefficients = 0x55B1,
  ChromaSitingHorz = 0x55B7,
  ChromaSitingVert = 0x55B8,
  Range = 0x55B9,
  TransferCharacteristics = 0x55BA,
  Primaries = 0x55BB,
  Cues = 0x1C53BB6B,
  CuePoint = 0xBB,
  CueTime = 0xB3,
  CueTrackPositions = 0xB7,
  CueTrack = 0xF7,
  CueClusterPosition = 0xF1,
  Cluster = 0x1F43B675,
  Timestamp = 0xE7,
  SimpleBlock = 0xA3,
};

std::string big_endian(uint64_t value, unsigned size) {
  std::string bytes;
  while (size-- > 0) bytes += char(value >> (8 * size));
  return bytes;
}

/// Sizes and numbers all take eight bytes, so that no element's size depends on where another lies.
std::string opening(Id id, uint64_t size) {
  return big_endian(uint32_t(id), (std::bit_width(uint32_t(id)) + 7) / 8) + '\1' + big_endian(size, 7);
}
std::string element(Id id, const std::string& contents) { return opening(id, contents.size()) + contents; }
std::string number(Id id, uint64_t value) { return element(id, big_endian(value, 8)); }

void check(vpx_codec_err_t status) {
  if (status != VPX_CODEC_OK) fail("cannot compress the movie: {}", vpx_codec_err_to_string(status));
}

/// To BT.709's studio range, with one chroma sample in the middle of each two by two pixels.
void convert(const Picture& picture, vpx_image& image) {
  constexpr Vector weights{0.2126F, 0.7152F, 0.0722F};
  const auto at = [&](int x, int y) {
    const Pixel pixel =
        picture
            .pixels[size_t(std::min(y, picture.height - 1)) * picture.width + std::min(x, picture.width - 1)];
    return Vector{float(pixel[0]), float(pixel[1]), float(pixel[2])} / 255;
  };
  const auto store = [&](int plane, int x, int y, float value) {
    image.planes[plane][ptrdiff_t(y) * image.stride[plane] + x] = uint8_t(std::lrint(value));
  };
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      store(VPX_PLANE_Y, x, y, 16 + 219 * dot(at(x, y), weights));
      if (x % 2 != 0 || y % 2 != 0) continue;
      const Vector mean = (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) / 4;
      store(VPX_PLANE_U, x / 2, y / 2, 128 + 112 * (mean.z - dot(mean, weights)) / (1 - weights.z));
      store(VPX_PLANE_V, x / 2, y / 2, 128 + 112 * (mean.x - dot(mean, weights)) / (1 - weights.x));
    }
  }
}

}  // namespace

WebmEncoder::WebmEncoder(const std::string& path, int width, int height, double fps)
    : width_(width), height_(height), frame_duration_(1e9 / fps), spool_(path) {
  while (tick_ > 1 && frame_duration_ < 4 * double(tick_)) tick_ /= 10;
  // The encoder's reference frames and tables.
  require_memory(size_t(width) * height * 64);
  vpx_codec_enc_cfg_t settings;
  check(vpx_codec_enc_config_default(vpx_codec_vp9_cx(), &settings, 0));
  settings.g_w = width;
  settings.g_h = height;
  // The encoder's bytes depend on the number of its threads.
  settings.g_threads = 1;
  // Each picture then comes out before the next goes in.
  settings.g_lag_in_frames = 0;
  // At a constant quality the encoder needs no true times, and the container holds those.
  settings.rc_end_usage = VPX_Q;
  settings.g_timebase = {1, 24};
  settings.kf_max_dist = 48;
  codec_ = {new vpx_codec_ctx_t{}, [](vpx_codec_ctx_t* codec) {
              vpx_codec_destroy(codec);
              delete codec;
            }};
  check(vpx_codec_enc_init(codec_.get(), vpx_codec_vp9_cx(), &settings, 0));
  check(vpx_codec_control(codec_.get(), VP8E_SET_CQ_LEVEL, quantizer));
  check(vpx_codec_control(codec_.get(), VP8E_SET_CPUUSED, 4));
  check(vpx_codec_control(codec_.get(), VP9E_SET_COLOR_SPACE, VPX_CS_BT_709));
  check(vpx_codec_control(codec_.get(), VP9E_SET_COLOR_RANGE, VPX_CR_STUDIO_RANGE));
  image_ = {vpx_img_alloc(nullptr, VPX_IMG_FMT_I420, width, height, 32), vpx_img_free};
  check(image_ ? VPX_CODEC_OK : VPX_CODEC_MEM_ERROR);
}

int64_t WebmEncoder::time_of(int64_t frame) const {
  return std::llrint(double(frame) * frame_duration_ / double(tick_));
}

void WebmEncoder::add(const Picture& picture, int64_t frame) {
  check_canceled();
  convert(picture, *image_);
  check(vpx_codec_encode(codec_.get(), image_.get(), picture_count_++, 1, 0, VPX_DL_GOOD_QUALITY));
  vpx_codec_iter_t position = nullptr;
  while (const vpx_codec_cx_pkt_t* packet = vpx_codec_get_cx_data(codec_.get(), &position)) {
    if (packet->kind != VPX_CODEC_CX_FRAME_PKT) continue;
    add_block({static_cast<const char*>(packet->data.frame.buf), packet->data.frame.sz}, time_of(frame),
              (packet->data.frame.flags & VPX_FRAME_IS_KEY) != 0);
  }
  end_frame_ = frame + 1;
}

void WebmEncoder::add_block(std::string_view data, int64_t time, bool is_key_frame) {
  if (clusters_.empty() || is_key_frame || time - clusters_.back().time > INT16_MAX)
    clusters_.push_back({time, is_key_frame, spool_.append(number(Id::Timestamp, time))});
  Cluster& cluster = clusters_.back();
  // The track, the time and the flags.
  const std::string header = '\x81' + big_endian(time - cluster.time, 2) + (is_key_frame ? '\x80' : '\0');
  spool_.append(opening(Id::SimpleBlock, header.size() + data.size()) + header);
  spool_.append(data);
  cluster.blocks.size = spool_.size() - cluster.blocks.offset;
}

std::string WebmEncoder::description() const {
  constexpr int video = 1, bt709 = 1, srgb = 13, studio_range = 1, halfway = 2;
  const double duration = double(end_frame_) * frame_duration_ / double(tick_);
  const std::string info = number(Id::TimestampScale, tick_) +
                           number(Id::Duration, std::bit_cast<uint64_t>(duration)) +
                           element(Id::MuxingApp, "Scree") + element(Id::WritingApp, "Scree");
  const std::string color = number(Id::MatrixCoefficients, bt709) + number(Id::ChromaSitingHorz, halfway) +
                            number(Id::ChromaSitingVert, halfway) + number(Id::Range, studio_range) +
                            number(Id::TransferCharacteristics, srgb) + number(Id::Primaries, bt709);
  const std::string track =
      number(Id::TrackNumber, 1) + number(Id::TrackUid, 1) + number(Id::TrackType, video) +
      number(Id::FlagLacing, 0) + number(Id::DefaultDuration, std::llrint(frame_duration_)) +
      element(Id::CodecId, "V_VP9") +
      element(Id::Video,
              number(Id::PixelWidth, width_) + number(Id::PixelHeight, height_) + element(Id::Colour, color));
  return element(Id::Info, info) + element(Id::Tracks, element(Id::TrackEntry, track));
}

void WebmEncoder::finish(OutputFile& file) {
  const size_t cluster_opening = opening(Id::Cluster, 0).size();
  const auto cues_from = [&](size_t position) {
    std::string points;
    for (const Cluster& cluster : clusters_) {
      if (cluster.starts_with_key_frame) {
        const std::string place = number(Id::CueTrack, 1) + number(Id::CueClusterPosition, position);
        points +=
            element(Id::CuePoint, number(Id::CueTime, cluster.time) + element(Id::CueTrackPositions, place));
      }
      position += cluster_opening + cluster.blocks.size;
    }
    return element(Id::Cues, points);
  };
  std::string front = description();
  front += cues_from(front.size() + cues_from(0).size());
  file.write(element(Id::Ebml, element(Id::DocType, "webm") + number(Id::DocTypeVersion, 4) +
                                   number(Id::DocTypeReadVersion, 2)));
  file.write(opening(Id::Segment, front.size() + clusters_.size() * cluster_opening + spool_.size()) + front);
  for (const Cluster& cluster : clusters_) {
    file.write(opening(Id::Cluster, cluster.blocks.size));
    spool_.copy(cluster.blocks, file);
  }
}

}  // namespace scree::io
