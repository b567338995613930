// A camera's layers as files.
#pragma once

#include "core/render/shot.hpp"

namespace scree::io {

/// `depth`, `normals` or `ids`, with 16 bits to a number. It warns of values that do not fit.
void write_layer_png(const Measurements& measurements, std::string_view layer, OutputFile& file,
                     Export& output);

/// With 32 bits to a number: what the shot has of one layer, or with no `layer` of all.
void write_exr(const Shot& shot, std::string_view layer, OutputFile& file);

}  // namespace scree::io
