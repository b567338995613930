// Values as text, and joining texts.
#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "nodes/functions/overloads.hpp"

namespace scree::functions {
namespace {

using enum Type;

std::string text_of(Type type, const Words& words) {
  if (type == Bool) return words[0] != 0 ? "true" : "false";
  if (type == Int) return fmt::format("{}", from_words<int32_t>(words));
  std::string text;
  for (int p = 0; p < plane_count(type); ++p) {
    const auto number = std::bit_cast<float>(words[p]);
    text += p > 0 ? ", " : "";
    text += std::isnan(number) ? "nan" : fmt::format("{}", number);  // A NaN's sign differs among CPUs.
  }
  return type == Float ? text : "[" + text + "]";
}

class Spell final : public field::Kernel {
 public:
  explicit Spell(Type type) : type_(type) {}

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) {
      Words words{};
      for (int p = 0; p < plane_count(type_); ++p) words[p] = chunk.inputs[p][i];
      chunk.outputs[0][i] = chunk.strings.word(text_of(type_, words));
    }
  }

 private:
  Type type_;
};

std::string joined(std::string_view first, std::string_view second) {
  // A text that doubles on each pass of a loop would otherwise take all the memory there is.
  constexpr size_t longest = size_t{64} << 20U;
  if (first.size() + second.size() > longest) fail("a text would be longer than the limit of 64 MiB");
  return std::string(first).append(second);
}

class Join final : public field::Kernel {
 public:
  void run(const field::Chunk& chunk) const override {
    field::Strings& strings = chunk.strings;
    for (size_t i = 0; i < chunk.size; ++i) {
      chunk.outputs[0][i] =
          strings.word(joined(strings.text(chunk.inputs[0][i]), strings.text(chunk.inputs[1][i])));
    }
  }
};

Value spell(Arguments a) {
  if (a[0].type() == String) return a[0];
  if (!a[0].is_field()) return text_of(a[0].type(), a[0].words);
  return field::call(std::make_shared<Spell>(a[0].type()), {a[0].field()}, {String})[0];
}

Value join(Arguments a) {
  if (!a[0].is_field() && !a[1].is_field()) return joined(a[0].text(), a[1].text());
  return field::call(std::make_shared<Join>(), {a[0].field(), a[1].field()}, {String})[0];
}

}  // namespace

void add_texts(Registry& registry) {
  Overloads text(registry, "text", {"value"},
                 "The value as text, with the fewest digits that read back the same.");
  for (const Type type : field_types) text.add({type}, String, spell);
  Overloads(registry, "concatenate", {"a", "b"}).on(String, join);
  Overloads(registry, "+", {"a", "b"}).on(String, join);
}

}  // namespace scree::functions
