// A host's options for pictures.
#pragma once

#include "core/io/write.hpp"
#include "scree/scree.h"

namespace scree::c {

io::PreviewOptions preview_from(const scree_write_options* options);

}  // namespace scree::c
