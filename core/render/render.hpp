// Lights a stage with a soft sun and a sky, and takes its picture.
#pragma once

#include "core/render/stage.hpp"

namespace scree::io {

inline constexpr int still_rays = 5, movie_rays = 2;

/// Each pixel sends this many rays to the sun, and as many to the sky.
Picture render(const Stage& stage, int width, int height, int rays);

}  // namespace scree::io
