// The node that animates a value.
#include "core/geometry/keyframes.hpp"

#include <charconv>

#include "core/field/build/kernel.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

/// Takes a time, and gives the value. The keys of strings hold indices into `texts`.
class KeyKernel final : public field::Kernel {
 public:
  KeyKernel(Keyframes keys, Type type, std::vector<std::string> texts)
      : keys_(std::move(keys)), type_(type), texts_(std::move(texts)) {}

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) {
      Words value = keys_.at(chunk.in(0)[i]);
      if (type_ == Type::String) value[0] = chunk.strings.word(texts_[value[0]]);
      for (int p = 0; p < plane_count(type_); ++p) chunk.out<Word>(p)[i] = value[p];
    }
  }

 private:
  Keyframes keys_;
  Type type_;
  std::vector<std::string> texts_;
};

float time_of(std::string_view label) {
  const std::string_view digits = label.substr(label.starts_with('+') ? 1 : 0);
  float time = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), time);
  if (problem != std::errc() || end != digits.data() + digits.size() || !std::isfinite(time)) {
    fail("a key's time must be a finite decimal number, not '{}'", label);
  }
  return time;
}

struct KeyframesNode final : Node {
  KeyframesNode()
      : Node("keyframes", "Gives a value that passes through keys over time, and holds outside them.") {
    details =
        "`smooth` eases out of each key and into the next. Rotations take the shorter way, so keep their "
        "keys less than 180 degrees apart. Bools and strings always step. With a field for `at`, such as "
        "`age`, this is a ramp.";
  }

  Input<Keyed> keys{this, "keys", required(), "The value at each time: `{0: [0, 0, 1], 1.5: [2, 0, 1]}`."};
  Input<std::string> value_type{
      this,
      "value_type",
      omissible(),
      "Needed for rotations and colors, which are written like vectors, and for ints that stay ints.",
      {"bool", "int", "float", "vector", "rotation", "color", "string"}};
  Input<Interpolation> interpolation{
      this, "interpolation", "linear", "How it gets from one key to the next.", {"linear", "step", "smooth"}};
  Input<Field<float>> at{this, "at", "time", "The time to read. With `frame`, the keys are frame numbers."};
  Output<AnyField> result{this, "value", "The value. It is single if `at` is."};

  void check(Check& check) const override {
    const Type type = settled_type(check);
    check.convert(keys, type);
    const std::vector<StaticType> times = check.types(at);
    check.set_type(result, {type, !times.empty() && times[0].field});
  }

  Type settled_type(Check& check) const {
    const std::vector<StaticType> types = check.types(keys);
    if (types.empty() && check.given(keys)) check.error(&keys, "keyframes needs at least one key", "");
    if (check.given(value_type)) {
      const std::optional<Value> named = check.literal(value_type);
      if (!named) check.error(&value_type, "value_type must be written out, not computed", "");
      if (const std::optional<Type> type = named ? type_named(named->text()) : std::nullopt) return *type;
    }
    Type type = types.empty() ? Type::Float : Type::Bool;
    for (const StaticType& key : types) {
      // A color or a rotation decides, since numbers and lists may be written for it.
      if (widens_to(type, Type::Vector) && !widens_to(key.type, type)) type = key.type;
    }
    if (!can_be_field(type)) {
      check.error(&keys, fmt::format("a {} cannot be keyframed", name_of(type)),
                  "keyframe the values it is made from");
    }
    const std::optional<Value> way = check.literal(interpolation);
    return type == Type::Int && !(way && way->text() == "step") ? Type::Float : type;
  }

  void run(Call& call) const override {
    const Type type = call.values(keys)[0].type();
    std::vector<Keyframes::Key> all;
    std::vector<std::string> texts;
    for (const Value& value : call.values(keys)) {
      const Words words = type == Type::String ? Words{static_cast<Word>(texts.size())} : value.words;
      if (type == Type::String) texts.push_back(value.text());
      all.push_back({time_of(call.labels(keys)[all.size()]), words});
    }
    const auto kernel = std::make_shared<KeyKernel>(Keyframes(type, std::move(all), call.get(interpolation)),
                                                    type, std::move(texts));
    call.set(result, field::call(kernel, {call.get(at)}, {type})[0]);
  }
};

}  // namespace

void add_keyframe_nodes(Registry& registry) { registry.add<KeyframesNode>(); }

}  // namespace scree
