// Pictures and movies of geometry, as formats for io::open_writer.
#pragma once

#include "core/io/write.hpp"

namespace scree::io {

/// It numbers its files itself, so that they share one camera.
std::unique_ptr<Writer> open_preview(const std::string& path, const std::shared_ptr<Export>& output);

inline constexpr OtherFormat picture_formats[] = {
    {"png", open_preview}, {"exr", open_preview}, {"gif", open_preview}, {"webm", open_preview}};

}  // namespace scree::io
