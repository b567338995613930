#include "runtime/exec/timelines.hpp"

#include <algorithm>

#include "runtime/bake/encoder.hpp"

namespace scree {
namespace {

using bake::always;

constexpr size_t bytes_per_change = 128;

bake::Digest digest_of_default(const InputInfo& input) {
  return input.default_value ? digest_of(*input.default_value) : bake::Digest{};
}

}  // namespace

bake::Digest digest_of(const Value& value) {
  if (!is_plain(value.type()))
    return bake::Encoder([](const bake::Digest&) { return true; }, {}).add_state({{"", value}});
  bake::ByteWriter out;
  out.put(value.type());
  for (int p = 0; p < plane_count(value.type()); ++p) out.put(value.words[p]);
  return bake::digest_of(out.bytes);
}

Timelines::Timelines(const Program& program, std::shared_ptr<Pool> pool)
    : values_(program.inputs.size()), details_(values_.size()), memory_(std::move(pool)) {
  for (size_t i = 0; i < values_.size(); ++i) {
    if (const std::optional<Value>& fallback = program.inputs[i].default_value)
      values_[i][always] = *fallback;
  }
}

const bake::Timeline::value_type* Timelines::at(size_t input, int frame) const {
  const auto after = values_[input].upper_bound(frame);
  return after != values_[input].begin() ? &*std::prev(after) : nullptr;
}

const Timelines::Mark& Timelines::mark(size_t input, int frame) {
  const bake::Timeline& timeline = values_[input];
  std::map<int, Mark>& marks = details_[input].marks;
  if (marks.empty() && !timeline.contains(always)) marks[always] = {};
  for (auto next = marks.empty() ? timeline.begin() : timeline.upper_bound(marks.rbegin()->first);
       next != timeline.end() && next->first <= frame; ++next) {
    const Mark last = marks.empty() ? Mark{} : marks.rbegin()->second;
    bake::Digest value = digest_of(next->second);
    // A host may name one file on each frame, and write it anew in between.
    if (next->second.type() == Type::Path && next->first != always) value.low ^= unique_stamp();
    bake::ByteWriter chain;
    chain.put(last.history, int32_t{next->first}, value);
    marks[next->first] = value == last.value ? last : Mark{value, bake::digest_of(chain.bytes)};
  }
  return std::prev(marks.upper_bound(frame))->second;
}

bool Timelines::has_already(size_t input, int frame, const Value& value) {
  const bool starts_afresh = frame == always && horizon(input) != always;
  if (starts_afresh || values_[input].upper_bound(frame) != values_[input].end()) return false;
  return mark(input, frame).value == digest_of(value);
}

void Timelines::set_from(size_t input, int frame, Value value) {
  if (frame != always) {
    recorded_.add(value);
    try {
      memory_.resize(recorded_.bytes() + (changes_ + 1) * bytes_per_change);
    } catch (const Error& problem) {
      recorded_.remove(value);
      throw Error(fmt::format("the change cannot be recorded: {}", problem.what()),
                  "let go of the earlier changes with forget_before, or raise the limit");
    }
    ++changes_;
  }
  bake::Timeline& timeline = values_[input];
  erase(input, timeline.lower_bound(frame), timeline.end());
  timeline[frame] = std::move(value);
  Details& details = details_[input];
  details.marks.erase(details.marks.lower_bound(frame), details.marks.end());
  if (frame == always) details = {.is_set = true};
}

void Timelines::erase(size_t input, bake::Timeline::iterator begin, bake::Timeline::iterator end) {
  for (auto change = begin; change != end; ++change) {
    if (change->first == always) continue;
    recorded_.remove(change->second);
    --changes_;
  }
  values_[input].erase(begin, end);
  memory_.resize(recorded_.bytes() + changes_ * bytes_per_change);
}

void Timelines::take_settings(const Program& program, const Program& theirs, const Timelines& other) {
  for (size_t i = 0; i < program.inputs.size(); ++i) {
    const auto same = std::ranges::find(theirs.inputs, program.inputs[i].name, &InputInfo::name);
    if (same == theirs.inputs.end() || program.inputs[i].type == Type::Graph) continue;
    const auto known = static_cast<size_t>(same - theirs.inputs.begin());
    Details& details = details_[i] = other.details_[known];
    for (const auto& [frame, value] : other.values_[known]) {
      if (frame == always && !details.is_set && !details.is_cut) continue;
      const Value& admitted = values_[i][frame] = program.inputs[i].admit(value);
      if (frame == always) continue;
      recorded_.add(admitted);
      ++changes_;
    }
    const bake::Digest then = digest_of_default(*same), now = digest_of_default(program.inputs[i]);
    if (same->type == program.inputs[i].type && (details.is_set || then == now)) continue;
    details.marks.erase(details.is_cut ? std::next(details.marks.begin()) : details.marks.begin(),
                        details.marks.end());
    // The forgotten values began with the old default. Undoing the edit undoes this too.
    if (details.is_cut) details.marks[always].history.low ^= then.low ^ now.low;
  }
}

void Timelines::restore(const InputInfo& info, size_t input, bake::Timeline values) {
  for (auto& [frame, value] : values) {
    if (frame != always || digest_of(value) != digest_of_default(info))
      set_from(input, frame, std::move(value));
  }
}

void Timelines::restore_horizon(size_t input, int frame) {
  Mark first = mark(input, always);
  first.history.low ^= unique_stamp();
  details_[input] = {.is_set = true, .is_cut = true, .horizon = frame, .marks = {{always, first}}};
}

void Timelines::close_before(int frame) {
  for (size_t i = 0; i < values_.size(); ++i) {
    const bake::Timeline::value_type* current = at(i, frame);
    if (current != nullptr && current->first != always)
      details_[i].horizon = std::max(details_[i].horizon, frame);
  }
}

void Timelines::drop_before(int frame) {
  for (size_t i = 0; i < values_.size(); ++i) {
    const bake::Timeline::value_type* current = at(i, frame);
    if (current == nullptr || current->first == always) continue;
    // Its mark stays, so that what was kept under it is still found.
    const Mark kept = mark(i, frame);
    Value value = current->second;
    erase(i, values_[i].begin(), values_[i].upper_bound(frame));
    values_[i][always] = std::move(value);
    Details& details = details_[i];
    details.marks.erase(details.marks.begin(), details.marks.upper_bound(frame));
    details.marks[always] = kept;
    details.is_cut = true;
  }
}

}  // namespace scree
