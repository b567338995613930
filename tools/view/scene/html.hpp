// scene.html: one file with the player and every frame. The library for hosts does not have it.
#pragma once

#include "core/io/write.hpp"

namespace scree::view {

std::unique_ptr<io::Writer> open_html(const std::string& path, const std::shared_ptr<io::Export>& output);

/// The pictures and .html, for Destinations and io::open_writer.
std::span<const io::OtherFormat> program_formats();

}  // namespace scree::view
