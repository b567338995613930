// A movie as VP9 in WebM.
#pragma once

#include "core/io/spool.hpp"
#include "core/render/picture.hpp"

struct vpx_codec_ctx;
struct vpx_image;

namespace scree::io {

class WebmEncoder {
 public:
  /// The compressed frames wait on the disk beside `path`, since the file opens with their index.
  WebmEncoder(const std::string& path, int width, int height, double fps);

  /// `frame` counts from 0 and rises. A picture stays until the next.
  void add(const Picture& picture, int64_t frame);
  void finish(OutputFile& file);

 private:
  /// Frames that follow each other in the file, and count their times from the first.
  struct Cluster {
    int64_t time;
    bool starts_with_key_frame;
    Spool::Extent blocks;
  };

  void add_block(std::string_view data, int64_t time, bool is_key_frame);
  int64_t time_of(int64_t frame) const;
  std::string description() const;

  int width_, height_;
  /// In nanoseconds: a frame, and the unit of the file's times.
  double frame_duration_;
  int64_t tick_ = 1'000'000;
  int64_t picture_count_ = 0, end_frame_ = 0;
  std::shared_ptr<vpx_codec_ctx> codec_;
  std::shared_ptr<vpx_image> image_;
  Spool spool_;
  std::vector<Cluster> clusters_;
};

}  // namespace scree::io
