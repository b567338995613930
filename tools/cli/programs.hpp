// The other programs that this one starts.
#pragma once

#include <string>

namespace scree::cli {

/// The picture that Graphviz draws of a graph in its language. The format is an extension, such as "svg".
std::string run_graphviz(const std::string& dot, const std::string& format);

/// False if there is nothing to open it with.
bool open_in_browser(const std::string& link);

}  // namespace scree::cli
