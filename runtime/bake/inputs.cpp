#include "runtime/bake/inputs.hpp"

#include "runtime/bake/encoder.hpp"
#include "runtime/bake/recipe.hpp"

namespace scree::bake {
namespace {

std::string shown(const Value& value) {
  constexpr size_t longest = 200;
  const Type type = value.type();
  if (type == Type::String || type == Type::Path)
    return value.text().size() <= longest ? "'" + value.text() + "'" : "";
  if (type == Type::Bool) return value.as<bool>() ? "true" : "false";
  if (type == Type::Int) return std::to_string(value.as<int32_t>());
  if (!is_plain(type)) return {};
  std::string text;
  for (int p = 0; p < plane_count(type); ++p)
    text += fmt::format("{}{}", p > 0 ? ", " : "", std::bit_cast<float>(value.words[p]));
  return plane_count(type) > 1 ? '[' + text + ']' : text;
}

}  // namespace

Value portable(const Program& program, size_t input, const Value& value) {
  if (value.type() != Type::Path) return value;
  const InputInfo& info = program.inputs[input];
  const std::string relative = path_from_graph(program, value.text());
  const bool is_default = info.default_value && info.default_value->type() == Type::Path &&
                          info.default_value->text() == value.text();
  const bool stays = is_default ? info.default_text.starts_with('/')
                                : value.text().starts_with('/') && relative.starts_with("../");
  return stays ? value : Value(Path{relative});
}

const InputMark& InputHistory::mark(size_t input, int frame) {
  const Timeline& timeline = timelines_[input];
  std::map<int, Step>& steps = steps_[input];
  if (steps.empty() && !timeline.contains(always)) steps[always] = {};
  for (auto next = steps.empty() ? timeline.begin() : timeline.upper_bound(steps.rbegin()->first);
       next != timeline.end() && next->first <= frame; ++next) {
    const Value value = portable(program_, input, next->second);
    if ((value.type() == Type::Path || value.type() == Type::String) && value.text().starts_with('/'))
      absolute_paths_.push_back(value.text());
    const Step last = steps.empty() ? Step{} : steps.rbegin()->second;
    const Digest digest = Encoder::likeness({{"", value}});
    ByteWriter chain;
    chain.put(last.mark.history, int32_t{next->first}, digest);
    // Setting an input to the value that it has is no change.
    steps[next->first] = digest == last.value ? last : Step{digest, {digest_of(chain.bytes), shown(value)}};
  }
  return std::prev(steps.upper_bound(frame))->second.mark;
}

}  // namespace scree::bake
