// scree lsp: the language server on standard input and output.
#include <charconv>
#include <cstdio>

#include "core/base/text.hpp"
#include "tools/cli/session.hpp"
#include "tools/lsp/server.hpp"

namespace scree::cli {
namespace {

/// Reads a header to its empty line, and gives its Content-Length if it has one.
std::optional<size_t> read_header() {
  constexpr size_t longest_line = 4096;
  constexpr std::string_view key = "content-length:";
  std::optional<size_t> length;
  std::string line;
  for (int c = std::getchar(); c != EOF; c = std::getchar()) {
    if (c != '\n') {
      if (line.size() == longest_line) line.erase(0, longest_line / 2);
      if (c != '\r' && c != ' ') line += char(c);
      continue;
    }
    if (line.empty()) break;
    // After a bad header, its body comes before the next header on the same line.
    if (const size_t at = lower_case(line).rfind(key); at != std::string::npos) {
      const char* end = line.data() + line.size();
      size_t number = 0;
      const auto [stop, problem] = std::from_chars(line.data() + at + key.size(), end, number);
      if (problem == std::errc() && stop == end) length = number;
    }
    line.clear();
  }
  return length;
}

/// A body past the limit is read and dropped.
std::string read_body(size_t length) {
  std::string body;
  std::array<char, 65536> chunk{};
  for (size_t left = length, got = 1; left > 0 && got > 0; left -= got) {
    got = std::fread(chunk.data(), 1, std::min(left, chunk.size()), stdin);
    if (length <= lsp::largest_message) body.append(chunk.data(), got);
  }
  return body;
}

void send(const std::string& message) {
  print(fmt::format("Content-Length: {}\r\n\r\n{}", message.size(), message));
  std::fflush(stdout);
}

}  // namespace

Status language_server(const Arguments& arguments) {
  int exit_status = failed;
  const Status status = report_faults([&] {
    lsp::Server server({registry_for(arguments)});
    while (!server.exit_status()) {
      const std::optional<size_t> length = read_header();
      if (length > lsp::largest_message)
        send(lsp::Server::refusal(
            fmt::format("the message is larger than the limit of {} MiB", lsp::largest_message >> 20U)));
      const std::string body = read_body(length.value_or(0));
      if (std::feof(stdin) != 0 || std::ferror(stdin) != 0) return;
      if (!length) {
        send(lsp::Server::refusal("the message's header has no Content-Length"));
      } else if (length <= lsp::largest_message) {
        for (const std::string& message : server.handle(body)) send(message);
      }
    }
    exit_status = *server.exit_status();
  });
  return status != done ? status : Status(exit_status);
}

}  // namespace scree::cli
