#include "core/io/write.hpp"

#include "core/base/error.hpp"

namespace scree::io {

std::unique_ptr<Writer> open_writer(const std::string& path, const WriteOptions& /*options*/) {
  fail("cannot write '{}': its format is unknown", path);
}

}  // namespace scree::io
