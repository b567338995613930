// Sends messages, one to a line, to the two servers. Each raises an Error for the first that is refused, and
// std::logic_error for a fault of the server's own.
#pragma once

#include <string_view>

namespace scree::test {

/// The document file:///graph.yaml is open already.
void ask_language_server(std::string_view lines);
/// From a new tab that shows the first frame. Requests that would write a file are left out.
void ask_viewer(std::string_view lines);

}  // namespace scree::test
