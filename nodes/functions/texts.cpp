// Values as text, and joining texts.
#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/node/literal_text.hpp"
#include "nodes/functions/overloads.hpp"

namespace scree::functions {
namespace {

using enum Type;

class Spell final : public field::Kernel {
 public:
  explicit Spell(Type type) : type_(type) {}

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) {
      Words words{};
      for (int p = 0; p < plane_count(type_); ++p) words[p] = chunk.inputs[p][i];
      chunk.outputs[0][i] = chunk.strings.word(literal_text(type_, words));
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

std::string padded(int32_t value, int32_t width) {
  constexpr int32_t widest = 255;
  return fmt::format("{:0{}}", value, std::clamp(width, 1, widest));
}

class Pad final : public field::Kernel {
 public:
  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i)
      chunk.outputs[0][i] = chunk.strings.word(padded(chunk.in<int32_t>(0)[i], chunk.in<int32_t>(1)[i]));
  }
};

Value pad(Arguments a) {
  if (!a[0].is_field() && !a[1].is_field()) return padded(a[0].as<int32_t>(), a[1].as<int32_t>());
  return field::call(std::make_shared<Pad>(), {a[0].field(), a[1].field()}, {String})[0];
}

Value spell(Arguments a) {
  if (a[0].type() == String) return a[0];
  if (!a[0].is_field()) return literal_text(a[0].type(), a[0].words);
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
  Overloads(
      registry, "pad", {"value", "width"},
      "A whole number as text, with leading zeros up to the width, of at most 255. A minus sign counts.")
      .add({Int, Int}, String, pad);
  Overloads(registry, "concatenate", {"a", "b"}).on(String, join);
  Overloads(registry, "+", {"a", "b"}).on(String, join);
}

}  // namespace scree::functions
