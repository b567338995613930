// The one file that the shared library has and the program does not.
#include "core/base/option_names.hpp"

namespace {

const bool is_in_a_host = (scree::use_host_names(), true);

}  // namespace
