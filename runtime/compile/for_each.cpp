#include "runtime/compile/for_each.hpp"

#include <algorithm>

#include "core/field/build/inputs.hpp"
#include "core/field/build/lookup.hpp"
#include "core/field/build/math.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/footprint.hpp"
#include "core/geometry/pieces.hpp"
#include "core/geometry/topology.hpp"
#include "core/node/elements.hpp"
#include "core/node/grouping.hpp"

namespace scree {
namespace {

struct Plan final : Object {
  Plan(Component source, Domain domain, Groups passes)
      : source(std::move(source)), domain(domain), passes(std::move(passes)) {}
  size_t add_to(Footprint& footprint) const override {
    footprint.add(source);
    passes.add_to(footprint);
    return sizeof *this;
  }

  Component source;
  Domain domain;
  Groups passes;
};

/// A value for each pass.
struct Column final : Object {
  explicit Column(Array values) : values(std::move(values)) {}
  size_t add_to(Footprint& footprint) const override {
    footprint.add(values);
    return sizeof *this;
  }

  Array values;
};

struct PieceSource final : Object {
  explicit PieceSource(const Plan& plan) : pieces(plan.source) {}
  size_t add_to(Footprint& footprint) const override {
    pieces.add_to(footprint);
    return sizeof *this;
  }

  Pieces pieces;
};

template <class T, class... Arguments>
Value table(Arguments&&... arguments) {
  return {for_each_table, std::make_shared<const T>(std::forward<Arguments>(arguments)...)};
}

template <class T>
const T& table_on(const Call& call, const Input<Value>& input) {
  return static_cast<const T&>(*call.values(input)[0].object());
}

struct MakePlan final : Node {
  MakePlan() : Node("for_each", "") {}
  Input<Geometry> geometry{this, "geometry", required(), "The elements to make passes for."};
  ElementSockets elements{this};
  Input<AnyField> by{this, "by", omissible(),
                     "An int or a string. With it, there is a pass for each distinct value."};
  Output<Value> plan{this, "plan", ""};
  Output<int32_t> count{this, "count", ""};

  void check(Check& check) const override {
    check_group_key(check, by);
    check.set_type(plan, {for_each_table});
  }

  void run(Call& call) const override {
    const Geometry given = call.get(geometry);
    const Component* found = elements.to_read(call, given);
    Component source = found != nullptr ? *found : Component(ComponentKind::Points);
    const Domain domain = elements.domain(call);
    Groups passes = group_by(source, domain, call.find(by), call.get(elements.selection));
    call.set(count, static_cast<int32_t>(passes.count()));
    call.set(plan, table<Plan>(std::move(source), domain, std::move(passes)));
  }
};

struct ReadValues final : Node {
  ReadValues() : Node("for_each values", "") {}
  Input<Value> plan{this, "plan", required(), ""};
  Input<AnyField> value{this, "value", required(), ""};
  Output<Value> column{this, "column", ""};

  void run(Call& call) const override {
    const Plan& known = table_on<Plan>(call, plan);
    std::vector<int32_t> firsts;
    Array flags = Array::filled(known.passes.group_of.size(), false);
    const EditView<bool> is_first = flags.edit<bool>();
    for (size_t pass = 0; pass < known.passes.count(); ++pass)
      is_first.set(firsts.emplace_back(known.passes[pass][0]), true);
    // So that the field raises no error on the other elements.
    const Field<bool> selection(field::element_at(std::move(flags), field::index()));
    const Array all = evaluate_selected(known.source, known.domain, {call.get(value)}, selection)[0];
    call.set(column, table<Column>(gather(all, firsts)));
  }
};

struct ReadValue final : Node {
  ReadValue() : Node("for_each value", "") {}
  Input<Value> column{this, "column", required(), ""};
  Input<int32_t> pass{this, "pass", required(), ""};
  Output<Value> value{this, "value", ""};

  void run(Call& call) const override {
    const Array& values = table_on<Column>(call, column).values;
    const int32_t i = call.get(pass);
    call.set(value, values.type() == Type::String ? Value(std::string(values.text(i)))
                                                  : Value(values.type(), values.words(i)));
  }
};

struct IndexSource final : Node {
  IndexSource() : Node("for_each source", "") {}
  Input<Value> plan{this, "plan", required(), ""};
  Output<Value> source{this, "source", ""};

  void run(Call& call) const override { call.set(source, table<PieceSource>(table_on<Plan>(call, plan))); }
};

struct ReadElement final : Node {
  ReadElement() : Node("for_each element", "") {}
  Input<Value> plan{this, "plan", required(), ""};
  Input<Value> source{this, "source", required(), ""};
  Input<int32_t> pass{this, "pass", required(), ""};
  Output<Geometry> element{this, "element", ""};

  void run(Call& call) const override {
    const Plan& known = table_on<Plan>(call, plan);
    call.set(
        element,
        Geometry(
            table_on<PieceSource>(call, source).pieces.piece(known.domain, known.passes[call.get(pass)])));
  }
};

struct Spread final : Node {
  Spread() : Node("for_each spread", "") {}
  Input<Value> plan{this, "plan", required(), ""};
  Input<Value> column{this, "column", required(), ""};
  Output<AnyField> value{this, "value", ""};

  void run(Call& call) const override {
    call.set(value, spread(table_on<Plan>(call, plan).passes, table_on<Column>(call, column).values));
  }
};

}  // namespace

const ForEachNodes& for_each_nodes() {
  static const std::tuple<MakePlan, ReadValues, ReadValue, IndexSource, ReadElement, Spread> all;
  static const ForEachNodes nodes =
      std::apply([](const auto&... each) { return ForEachNodes{each...}; }, all);
  return nodes;
}

void Gathered::add(Value result) {
  if (keeps_last_) singles_.clear();
  if (type_ == Type::Geometry && !keeps_last_) return geometries_.add(std::move(result.edit_geometry()));
  singles_.push_back(std::move(result));
}

void Gathered::add(Gathered&& later) {
  geometries_.add(std::move(later.geometries_));
  for (Value& result : std::exchange(later.singles_, {})) add(std::move(result));
}

Value Gathered::finish() && {
  if (keeps_last_) return singles_.empty() ? Value::zero(type_) : singles_.back();
  if (type_ == Type::Geometry) return std::move(geometries_).finish();
  if (type_ == Type::String) {
    std::vector<std::string> texts;
    for (const Value& result : singles_) texts.push_back(result.text());
    return table<Column>(Array::of(texts));
  }
  Array values(type_, singles_.size());
  for (int p = 0; p < plane_count(type_); ++p)
    std::ranges::transform(singles_, values.edit_plane(p),
                           [p](const Value& result) { return result.words[p]; });
  return table<Column>(std::move(values));
}

}  // namespace scree
