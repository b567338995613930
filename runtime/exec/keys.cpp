#include "runtime/exec/keys.hpp"

#include "core/base/cancel_poll.hpp"
#include "core/field/build/expression.hpp"

namespace scree {

using namespace ir;

namespace {

template <class... Parts>
Digest digest_of_parts(const Parts&... parts) {
  bake::ByteWriter out;
  out.put(parts...);
  return bake::digest_of(out.bytes);
}

/// By value: whether an output depends on it.
std::vector<bool> find_read_values(const Graph& graph) {
  std::vector<bool> is_read(graph.values.size()), is_seen(graph.ops.size());
  for (std::vector<const std::vector<Operand>*> pending{&graph.outputs}; !pending.empty();) {
    const std::vector<Operand>& operands = *pending.back();
    pending.pop_back();
    for (const Operand& operand : operands) {
      if (operand.value == none) continue;
      is_read[operand.value] = true;
      const OpId source = graph.values[operand.value].producer;
      if (!is_seen[source]) pending.push_back(&graph.ops[source].operands);
      is_seen[source] = true;
    }
  }
  return is_read;
}

}  // namespace

size_t probe_count(const Graph& graph, const Op& op) {
  return op.kind == Op::Kind::Zone ? std::ranges::count_if(graph.zones[op.index].items, &Zone::Item::is_probe)
                                   : 0;
}

Keys::Keys(const Program& program, FilesRead& files)
    : program_(program),
      graph_(program.graph),
      names_(graph_.ops.size()),
      keys_(names_),
      inputs_(names_.size()),
      is_read_(find_read_values(graph_)) {
  for (const Entry& entry : graph_.entries) {
    labels_.push_back(digest_of_parts(entry.parent != none ? labels_[entry.parent] : Digest{},
                                      bake::digest_of(entry.name)));
  }
  // A zone names its parameters, also those that nothing reads, which may come after it in the order.
  CancelPoll poll;
  for (const bool parameters : {true, false}) {
    for (const OpId id : graph_.order) {
      poll();
      if (!graph_.ops[id].discarded && (graph_.ops[id].kind == Op::Kind::Parameter) == parameters)
        add(id, files);
    }
  }
}

void Keys::add(OpId id, FilesRead& files) {
  const Op& op = graph_.ops[id];
  bake::ByteWriter out;
  describe(id, out);
  Digest name = bake::digest_of(out.bytes);
  if (op.kind == Op::Kind::Input) inputs_[id] = uint64_t{1} << (graph_.input_parts[op.index].input % 64);
  for (const Operand& operand : op.operands) inputs_[id] |= inputs_[graph_.values[operand.value].producer];
  if (op.runs() || op.kind == Op::Kind::Parameter) {
    // Nodes that are written alike in one list have one label, and each has its own warnings.
    if (const auto [twin, is_new] = by_name_.try_emplace(name, id); !is_new) {
      name = digest_of_parts(name, ++twins_[twin->second]);
      by_name_[name] = id;
    }
  }
  names_[id] = name;
  const std::optional<Digest> changes = op.runs() ? files.changes(name) : std::nullopt;
  keys_[id] = changes ? digest_of_parts(name, *changes) : name;
  add_probes(id);
}

void Keys::add_probes(OpId id) {
  const Op& op = graph_.ops[id];
  for (size_t i = op.operands.size() - 2 * probe_count(graph_, op); i < op.operands.size(); ++i) {
    const OpId source = graph_.values[op.operands[i].value].producer;
    const auto inner = probes_.find(source);
    const Digest inside = inner != probes_.end() ? inner->second : Digest{};
    Digest& all = probes_[id];
    all = digest_of_parts(all, keys_[source], op.operands[i].value - graph_.ops[source].first_output, inside);
  }
}

void Keys::describe(OpId id, bake::ByteWriter& out) const {
  const Op& op = graph_.ops[id];
  out.put(op.kind);
  const size_t probes = probe_count(graph_, op);
  const std::span operands(op.operands.data(), op.operands.size() - 2 * probes);
  out.count(operands.size());
  for (const Operand& operand : operands) {
    const OpId source = graph_.values[operand.value].producer;
    out.put(keys_[source], operand.value - graph_.ops[source].first_output);
  }
  for (ValueId value = op.first_output; value < op.first_output + op.output_count; ++value) {
    if (probes == 0 || value + probes + 1 < op.first_output + op.output_count ||
        value + 1 == op.first_output + op.output_count)
      out.put(graph_.type(value));
  }
  if (op.runs() || op.kind == Op::Kind::Parameter) out.put(labels_[op.entry]);
  if (op.function != nullptr) {
    out.text(op.function->name);
    out.put(op.function->call);
  }
  switch (op.kind) {
    case Op::Kind::Constant: return describe_constant(op, out);
    case Op::Kind::Input:
      out.text(program_.inputs[graph_.input_parts[op.index].input].name);
      return out.put(graph_.input_parts[op.index].role);
    case Op::Kind::Frame:
    case Op::Kind::Time:
    case Op::Kind::DeltaTime: return out.put(program_.frames.start, program_.frames.fps);
    case Op::Kind::Parameter:
      return out.put(op.first_output == graph_.zones[op.zone].clock ? none : op.index);
    case Op::Kind::Node:
      out.text(op.node->name);
      out.text(op.node->variant);
      for (const uint32_t first : graph_.sites[op.index].first) out.put(first);
      for (const std::string& label : graph_.sites[op.index].labels) out.text(label);
      // A world follows its contacts from step to step only while they are read, be it by a probe.
      for (uint32_t i = 0; op.node->world_role == WorldRole::Steps && i < op.output_count; ++i)
        out.put(op.first_output + i == geometry_output(op) || is_read_[op.first_output + i]);
      return;
    case Op::Kind::Zone: {
      const Zone& zone = graph_.zones[op.index];
      out.text(zone.kind->name);
      out.put(keys_[graph_.values[zone.clock].producer]);
      for (const Zone::Item& item : std::span(zone.items).first(zone.items.size() - probes))
        out.put(item.parameter != none ? keys_[graph_.values[item.parameter].producer] : Digest{});
      if (!zone.kind->spans_frames()) return;
      // A state that was kept without its worlds will not do once something needs them.
      for (const Operand& operand : operands) out.put(operand.world == WorldUse::Drop);
      return out.put(program_.frames.start, program_.frames.fps);
    }
    default: return;
  }
}

void Keys::describe_constant(const Op& op, bake::ByteWriter& out) const {
  const Value& value = graph_.constants[op.index];
  if (op.function != nullptr) return;
  if (!value.is_field()) return out.put(digest_of(value));
  // One that was not folded from others is `index` or an attribute.
  const std::shared_ptr<const field::Expression> leaf = value.field().planes[0].expression;
  out.put(leaf->kind);
  out.text(leaf->text);
}

Cache::Key Keys::of(OpId id, std::span<const Slot> slots, int frame,
                    std::span<const Timelines::Mark> inputs) const {
  const Causes& causes = graph_.ops[id].causes;
  bake::ByteWriter out;
  out.put(keys_[id]);
  for (const Slot slot : slots) out.put(slot != none);
  if (const auto probes = probes_.find(id); probes != probes_.end()) {
    const Op& op = graph_.ops[id];
    if (slots.size() > graph_.zones[op.index].items.size() - probe_count(graph_, op)) out.put(probes->second);
  }
  // A sum, since an edit may put the inputs in another order.
  Digest sum;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!reads_input(id, i)) continue;
    const Digest part =
        digest_of_parts(bake::digest_of(program_.inputs[i].name),
                        (causes.bits & Causes::Simulation) != 0 ? inputs[i].history : inputs[i].value);
    sum = {sum.low + part.low, sum.high + part.high};
  }
  out.put(sum);
  const Digest family = bake::digest_of(out.bytes);
  return {(causes.bits & Causes::Frame) != 0 ? digest_of_parts(family, frame) : family, family};
}

std::vector<Kept::Warning> Keys::detach(const Notes& notes) const {
  std::vector<Kept::Warning> warnings;
  for (const Note& note : notes) warnings.push_back({names_[note.op], note.text, note.frame});
  return warnings;
}

Notes Keys::attach(std::span<const Kept::Warning> warnings, const Code& code) const {
  Notes notes;
  for (const Kept::Warning& warning : warnings) {
    const auto found = by_name_.find(warning.op);
    if (found != by_name_.end() && code.runs[found->second])
      notes.add({found->second, warning.text, warning.frame});
  }
  return notes;
}

}  // namespace scree
