#include "core/io/read.hpp"

#include "core/base/error.hpp"

namespace scree::io {

Geometry read_geometry(const std::string& path, const ReadOptions& /*options*/) {
  fail("cannot read '{}': its format is unknown", path);
}

bool can_read(const std::string& /*path*/) { return false; }

}  // namespace scree::io
