#include "tests/fuzz/messages.hpp"

#include <condition_variable>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/fuzz/targets.hpp"
#include "tools/lsp/server.hpp"
#include "tools/view/server/viewer.hpp"

namespace scree::test {
namespace {

using nlohmann::json;

/// Whatever a server sends must be JSON.
void check_answers(const std::vector<std::string>& answers) {
  std::string refusal;
  for (const std::string& text : answers) {
    const json error = json::parse(text).value("error", json());
    const bool is_internal = error.is_object() && error.at("code") == -32603;
    if (is_internal) throw std::logic_error(text);
    if (refusal.empty() && !error.is_null()) refusal = error.dump();
  }
  if (!refusal.empty()) throw Error(refusal);
}

bool writes_a_file(const std::string& line) {
  const json request = json::parse(line, nullptr, false);
  return request.is_object() && request.contains("op") &&
         (request["op"] == "save" || request["op"] == "save_defaults" || request["op"] == "export" ||
          request["op"] == "start");
}

}  // namespace

void ask_language_server(std::string_view lines) {
  lsp::Server server({shared_registry(), {}, [](const std::string& path) { return path == "/graph.yaml"; }});
  server.handle(R"({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {}})");
  const json document{{"uri", "file:///graph.yaml"}, {"version", 1}, {"text", everything_text()}};
  server.handle(
      json{{"jsonrpc", "2.0"}, {"method", "textDocument/didOpen"}, {"params", {{"textDocument", document}}}}
          .dump());
  std::vector<std::string> answers;
  std::istringstream in{std::string(lines)};
  for (std::string line; std::getline(in, line);)
    std::ranges::move(server.handle(line), std::back_inserter(answers));
  check_answers(answers);
}

void ask_viewer(std::string_view lines) {
  view::Viewer viewer({.graph = everything,
                       .registry = shared_registry(),
                       .run = {.threads = 1, .max_memory = 256U << 20U},
                       .cache_budget = 16U << 20U});
  std::mutex mutex;
  std::condition_variable arrival;
  std::vector<std::string> answers;
  bool is_shown = false;
  const view::Receive tab = viewer.connect([&](std::string bytes, bool is_binary) {
    if (is_binary) return;
    const json message = json::parse(bytes);
    const std::lock_guard lock(mutex);
    is_shown = is_shown || message.value("event", "") == "shown";
    if (!message.contains("event")) answers.push_back(std::move(bytes));
    arrival.notify_one();
  });
  std::istringstream in("{\"op\": \"show\", \"frame\": 1}\n" + std::string(lines));
  size_t sent = 0;
  for (std::string line; std::getline(in, line);) {
    if (writes_a_file(line)) continue;
    tab(line);
    ++sent;
    std::unique_lock lock(mutex);
    arrival.wait(lock, [&] { return is_shown && answers.size() == sent; });
  }
  check_answers(answers);
}

}  // namespace scree::test
