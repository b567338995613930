// The language server's answers about a long graph, from message to message, against compiling that graph.
#include "core/base/text.hpp"
#include "tools/benchmarks/chain.hpp"
#include "tools/benchmarks/workload.hpp"
#include "tools/lsp/server.hpp"

namespace scree::bench {
namespace {

enum class Job : uint8_t { Errors, Completion, Hover, References, Rename, Outline };

size_t count_of(std::string_view part, std::string_view text) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// The cursor is in the link `$total` of the last line. Errors and completion follow a change to that link.
template <Job job>
class Answer final : public Workload {
 public:
  explicit Answer(const Setup& setup) : text_(chain_of(setup.size)), names_(setup.size + 2) {
    send("initialize", R"("capabilities": {"textDocument": {"documentSymbol":
                             {"hierarchicalDocumentSymbolSupport": true}}})");
    server_.handle(change("didOpen", text_));
    std::string typed = text_;
    typed.replace(typed.rfind("$total"), 6, "$totl");
    change_ = change("didChange", typed);
    position_ = fmt::format(R"("position": {{"line": {}, "character": 18}})", count_of("\n", text_) - 1);
  }

  double run_graph() override {
    return timed([&] {
      if (job == Job::Errors || job == Job::Completion) answer_ = server_.handle(change_).at(0);
      if (job == Job::Completion) send("textDocument/completion", position_);
      if (job == Job::Hover) send("textDocument/hover", position_);
      if (job == Job::References) send("textDocument/references", position_);
      if (job == Job::Rename) send("textDocument/rename", position_ + R"(, "newName": "tally")");
      if (job == Job::Outline) send("textDocument/documentSymbol", position_);
    });
  }

  double run_baseline() override {
    program_.reset();
    return timed([&] { program_ = compile_text(text_, "benchmark.yaml", registry()); });
  }

  void check() override {
    const std::pair<std::string_view, size_t> expected[] = {{"did you mean 'total'?", 1},
                                                            {R"("label":"$)", names_},
                                                            {"(statistic)", 1},
                                                            {R"("range")", 1},
                                                            {"tally", 2},
                                                            {"selectionRange", names_ + 1}};
    const auto [part, count] = expected[size_t(job)];
    require(count_of(part, answer_) == count,
            fmt::format("the answer does not hold {} {} times: {:.300}", part, count, answer_));
  }

 private:
  static std::string change(std::string_view method, const std::string& text) {
    const std::string content = R"("text": )" + json_quoted(text);
    return fmt::format(
        R"({{"method": "textDocument/{}", "params": {{"textDocument": {{{}{}}}}})", method, uri,
        method == "didOpen" ? ", " + content + "}" : R"(}, "contentChanges": [{)" + content + "}]");
  }

  void send(std::string_view method, std::string_view params) {
    const std::string request = fmt::format(
        R"({{"id": 1, "method": "{}", "params": {{"textDocument": {{{}}}, {}}}}})", method, uri, params);
    answer_ = server_.handle(request).at(0);
  }

  static constexpr std::string_view uri = R"("uri": "untitled:benchmark")";

  std::string text_, change_, position_, answer_;
  size_t names_;
  lsp::Server server_{{registry()}};
  std::shared_ptr<const Program> program_;
};

template <Job job>
Registration registered(const char* name) {
  return Registration::of<Answer<job>>(
      {.name = name, .baseline = "compiling it", .target = 2, .size = 1000, .rounds = 21});
}

const Registration registrations[] = {
    registered<Job::Errors>("lsp_errors"), registered<Job::Completion>("lsp_completion"),
    registered<Job::Hover>("lsp_hover"),   registered<Job::References>("lsp_references"),
    registered<Job::Rename>("lsp_rename"), registered<Job::Outline>("lsp_outline")};

}  // namespace
}  // namespace scree::bench
