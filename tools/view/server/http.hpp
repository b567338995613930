// Serves the page and its socket on this machine, to those who have the link.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace scree::view {

/// A longer one ends the connection. The page knows this number too.
inline constexpr size_t longest_message = size_t{40} << 20U;

/// Queues a message for a tab, from any thread.
using Send = std::function<void(std::string bytes, bool is_binary)>;
/// Takes a tab's messages, and is destroyed when the tab has gone.
using Receive = std::function<void(const std::string& message)>;

class HttpServer {
 public:
  /// Without a port it takes the first free one from 7273, and with 0 any. Throws Error.
  explicit HttpServer(std::optional<int> port);
  ~HttpServer();

  /// With the token.
  std::string link() const;
  /// Serves on this thread, until `goes_on`, which is asked ten times a second, says no.
  void run(std::function<Receive(Send)> connect, const std::function<bool()>& goes_on);

 private:
  struct Private;
  std::unique_ptr<Private> private_;
};

}  // namespace scree::view
