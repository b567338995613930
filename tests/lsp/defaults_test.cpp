#include "tools/lsp/defaults.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "core/base/files.hpp"
#include "runtime/api/standard.hpp"
#include "runtime/compile/program.hpp"

namespace scree::test {
namespace {

using Literals = std::vector<std::pair<std::string, std::string>>;

std::shared_ptr<const Program> compiled(std::string_view text, const std::string& path = "graph.yaml") {
  static const std::shared_ptr<const Registry> registry = standard_registry();
  return compile_text(text, path, registry, {.interface_only = true});
}

/// The lines under `inputs`, once the input `a` has this default. The result must compile.
std::string saved(const std::string& inputs, const std::string& literal) {
  const std::string head = "scree: 1\ninputs:\n", tail = "\n# the end\noutputs: {o: 1}\n";
  const std::string text = lsp::with_defaults(head + inputs + tail, "graph.yaml", Literals{{"a", literal}});
  EXPECT_TRUE(text.starts_with(head) && text.ends_with(tail)) << text;
  compiled(text);
  return text.substr(head.size(), text.size() - head.size() - tail.size());
}

std::string refusal(const std::string& text, const Literals& literals) {
  try {
    return lsp::with_defaults(text, "graph.yaml", literals);
  } catch (const Error& problem) {
    return problem.what();
  }
}

TEST(SaveDefaults, ReplacesAValueHoweverItIsWritten) {
  EXPECT_EQ(saved("  a: {type: int,  default: 1 , min: 0} # n", "25"),
            "  a: {type: int,  default: 25 , min: 0} # n");
  EXPECT_EQ(saved("  a:\n    default: 1 + 2  # n\n    type: int", "5"),
            "  a:\n    default: 5  # n\n    type: int");
  EXPECT_EQ(saved("  a:\n    type: int\n    default: 1 +\n      2", "5"),
            "  a:\n    type: int\n    default: 5");
  EXPECT_EQ(saved("  a:\n    type: string\n    default: >\n      x\n\n      y\n", "z"),
            "  a:\n    type: string\n    default: z\n");
  EXPECT_EQ(saved("  a: {type: string, default: 'it''s, }'}", "\"b\""),
            "  a: {type: string, default: \"b\"}");
  EXPECT_EQ(saved(R"(  "a": {"type":"int","default":1})", "2"), R"(  "a": {"type":"int","default":2})");
  EXPECT_EQ(saved("  a: {type: int, default: !!int 1}", "2"), "  a: {type: int, default: 2}");
  EXPECT_EQ(saved("  a:\n    default: # n\n    type: int", "2"), "  a:\n    default: 2 # n\n    type: int");
  EXPECT_EQ(saved("  a: {type: vector, default: 1}", "[1, 2, 3]"), "  a: {type: vector, default: [1, 2, 3]}");
}

TEST(SaveDefaults, KeepsAListsLinesAndComments) {
  const std::string list = "  a:\n    type: rotation\n    default:\n    - 0 # x\n    - 0\n    - 0";
  EXPECT_EQ(saved(list, "[1, 2, 3]"),
            "  a:\n    type: rotation\n    default:\n    - 1 # x\n    - 2\n    - 3");
  EXPECT_EQ(saved(list, "[0, 0, 0, 1]"), "  a:\n    type: rotation\n    default: [0, 0, 0, 1] # x");
  EXPECT_EQ(saved("  a: {type: color, default: [1,0,0]}", "[0, 0.5, 1]"),
            "  a: {type: color, default: [0,0.5,1]}");
}

TEST(SaveDefaults, AddsOneToARequiredInput) {
  EXPECT_EQ(saved("  a: {type: int, min: 0}", "2"), "  a: {type: int, default: 2, min: 0}");
  EXPECT_EQ(saved("  a:\n      type: int # n\n      min: 0", "2"),
            "  a:\n      type: int # n\n      default: 2\n      min: 0");
}

TEST(SaveDefaults, TextStaysText) {
  EXPECT_EQ(saved("  a: {type: string, default: x}", "one, two}"),
            "  a: {type: string, default: \"one, two}\"}");
  EXPECT_EQ(saved("  a: {type: string, default: x}", R"("a\nb: #c")"),
            R"(  a: {type: string, default: "a\nb: #c"})");
  EXPECT_EQ(saved("  a: {type: string, default: x}", "''"), "  a: {type: string, default: ''}");
}

TEST(SaveDefaults, LeavesWhatSharedTheValueAsItWas) {
  EXPECT_EQ(saved("  b: {type: int, default: &n 1}\n  a: {type: int, default: *n}", "2"),
            "  b: {type: int, default: &n 1}\n  a: {type: int, default: 2}");
  EXPECT_EQ(saved("  a: {type: int, default: &n 1}\n  b: {type: int, default: 3, min: *n, max: 9}", "2"),
            "  a: {type: int, default: 2}\n  b: {type: int, default: 3, min: &n 1, max: 9}");
  EXPECT_EQ(
      saved("  a: {type: vector, default: &v [1, 1, 1]}\n  b: {type: vector, default: *v}", "[2, 2, 2]"),
      "  a: {type: vector, default: [2, 2, 2]}\n  b: {type: vector, default: &v [1, 1, 1]}");
  EXPECT_EQ(saved("  b: &b {type: int, default: 1}\n  a: *b", "2"),
            "  b: &b {type: int, default: 1}\n  a: {<<: *b, default: 2}");
  EXPECT_EQ(saved("  b: &b {type: int, default: 1}\n  a:\n    <<: *b", "2"),
            "  b: &b {type: int, default: 1}\n  a:\n    <<: *b\n    default: 2");
  EXPECT_EQ(saved("  a: &a {type: int, default: 1}\n  b: *a\n  c: {<<: *a}", "2"),
            "  a: &a {type: int, default: 2}\n  b: {<<: *a, default: 1}\n  c: {<<: *a, default: 1}");
}

TEST(SaveDefaults, KeepsTheByteOrderMarkAndLineEnds) {
  EXPECT_EQ(
      lsp::with_defaults("\uFEFF# é\r\ninputs:\r\n  a:\r\n    type: int\r\n  b: {type: int, default: 1}",
                         "graph.yaml", Literals{{"a", "2"}, {"b", "3"}}),
      "\uFEFF# é\r\ninputs:\r\n  a:\r\n    type: int\r\n    default: 2\r\n  b: {type: int, default: 3}");
}

TEST(SaveDefaults, RefusesWhatItCannotDo) {
  using ::testing::HasSubstr;
  EXPECT_THAT(refusal("inputs: {a: {type: int}}", {{"b", "1"}}), HasSubstr("has no input 'b'"));
  EXPECT_THAT(refusal("inputs: {a: {type: int}}", {{"a", ""}}), HasSubstr("no value"));
  EXPECT_THAT(refusal("inputs: {a: {type: int}}", {{"a", "[1"}}), HasSubstr("not valid YAML"));
  EXPECT_THAT(refusal("inputs: {a: {type: int}", {{"a", "1"}}), HasSubstr("graph.yaml:1"));
  EXPECT_THAT(refusal("inputs: {a: &a {type: int}, b: *a}", {{"a", "1"}}),
              HasSubstr("without changing more"));
}

TEST(SaveDefaults, SetsEveryNumberOfEveryShippedGraph) {
  size_t count = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator("graphs")) {
    if (file.path().extension() != ".yaml") continue;
    const std::string path = file.path(), text(read_file(path).view());
    const auto before = compiled(text, path);
    Literals literals;
    for (const InputInfo& input : before->inputs) {
      if (input.type == Type::Float || input.type == Type::Int)
        literals.emplace_back(input.name, fmt::format("{}", float(input.max.value_or(77))));
    }
    const std::string result = lsp::with_defaults(text, path, literals);
    const auto after = compiled(result, path);
    for (const auto& [name, literal] : literals)
      EXPECT_EQ(after->inputs[after->input_index(name)].default_text, literal) << path;
    EXPECT_EQ(std::ranges::count(result, '#'), std::ranges::count(text, '#')) << path;
    count += literals.size();
  }
  EXPECT_GT(count, 50U);
}

}  // namespace
}  // namespace scree::test
