// The language server. It reads and writes no stream, so `scree lsp` and each tab of the viewer can have one.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/compile/program.hpp"

namespace scree::lsp {

/// Room for the largest graph with each of its bytes escaped.
inline constexpr size_t largest_message = 2 * limits::graph_file_bytes;

/// For one thread at a time.
class Server {
 public:
  struct Options {
    std::shared_ptr<const Registry> registry;
    /// For the first document that is opened.
    CompileOptions compile;
    /// Which files it may open, read as groups, or name. Null allows all.
    std::function<bool(const std::string& path)> may_open;
  };

  explicit Server(Options options);
  Server(Server&&) noexcept;
  Server& operator=(Server&&) noexcept;
  ~Server();

  /// Takes one JSON-RPC message, and gives its answer and any notifications. It never throws.
  std::vector<std::string> handle(std::string_view message);
  /// Set once the client has said `exit`.
  std::optional<int> exit_status() const;

  /// The answer to a message that could not be read at all.
  static std::string refusal(const std::string& reason);

 private:
  class Session;
  std::unique_ptr<Session> session_;
};

}  // namespace scree::lsp
