// The nodes that count elements and sum up values over them.
#include "core/geometry/statistics.hpp"

#include "core/base/parallel.hpp"
#include "core/field/run/evaluate.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

Type at_least(Type narrowest, Type type) { return widens_to(type, narrowest) ? narrowest : type; }

/// The sockets and the arithmetic that both nodes have. T is what the outputs give.
template <class T, class Count>
struct Summary : Node {
  using Node::Node;

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to read."};
  Input<AnyField> value{this, "value", "0", "A bool, int, float, vector or color."};
  ElementSockets elements{this};
  Output<Count> count{this, "count", "How many elements are selected."};
  Output<T> sum{this, "sum", "The sum of the values."};
  Output<T> mean{this, "mean", "Their mean, which for ints is a float."};
  Output<T> min{this, "min", "The smallest."};
  Output<T> max{this, "max", "The largest."};

  void check(Check& check) const override {
    const std::vector<StaticType> types = check.types(value);
    Type type = types.empty() ? Type::Float : at_least(Type::Int, types[0].type);
    if (!widens_to(type, Type::Vector) && type != Type::Color) {
      check.error(&value, fmt::format("a {} cannot be summed", name_of(type)),
                  "give a bool, int, float, vector or color");
      type = Type::Float;
    }
    constexpr bool field = std::is_same_v<T, AnyField>;
    for (const Output<T>* output : {&sum, &min, &max}) check.set_type(*output, {type, field});
    check.set_type(mean, {at_least(Type::Float, type), field});
  }

  /// A value for each output, in their order.
  std::array<Value, 5> results_of(const Call& call, const Statistics& found, Type type) const {
    type = at_least(Type::Int, type);
    const bool overflows = type == Type::Int && (found.sum[0] > INT32_MAX || found.sum[0] < INT32_MIN);
    if (overflows && call.wants(sum)) {
      throw Error(fmt::format("the sum, {:.0f}, does not fit in an int", found.sum[0]),
                  "sum float(value) instead");
    }
    return {static_cast<int32_t>(found.count), overflows ? Value(0) : rounded(found.sum, type),
            rounded(found.sum, at_least(Type::Float, type), std::max<size_t>(found.count, 1)),
            rounded(found.min, type), rounded(found.max, type)};
  }

  static Value rounded(const std::array<double, 4>& planes, Type type, size_t divisor = 1) {
    if (type == Type::Int) return static_cast<int32_t>(planes[0]);
    Words words{};
    for (int p = 0; p < plane_count(type); ++p) words[p] = to_words(float(planes[p] / double(divisor)))[0];
    return {type, words};
  }
};

struct Statistic final : Summary<Value, int32_t> {
  Statistic() : Summary("statistic", "Counts the selected elements, and sums up a value over them.") {
    details =
        "Vectors and colors are taken component by component, so `min` and `max` of `position` are the "
        "bounds. A bool counts as 0 or 1. Everything is zero when nothing is selected. Sums are made in "
        "double precision and in a fixed order.";
  }

  void run(Call& call) const override {
    const AnyField field = call.get(value);
    std::ranges::move(results_of(call, measure(call, field), field.type), call.results().begin());
  }

  Statistics measure(const Call& call, const AnyField& field) const {
    const Geometry source = call.get(geometry);
    const Component* component = elements.to_read(call, source);
    if (component == nullptr) return {};
    const Domain domain = elements.domain(call);
    const Field<bool> selection = call.get(elements.selection);
    if (selection.constant() != true) {
      const auto arrays = evaluate_selected(*component, domain, {field}, selection);
      return statistics_of(arrays[0], &arrays[1]);
    }
    if (field.constant_words() == Words{}) return {(*component)[domain].size()};
    return statistics_of(field::evaluate(*component, domain, field));
  }
};

struct GroupStatistic final : Summary<AnyField, Field<int32_t>> {
  GroupStatistic() : Summary("group_statistic", "Gives each element the statistics of its group.") {
    details =
        "A group is the selected elements that have one value of `by`, and its results are those of "
        "`statistic`. The outputs are fields that go by index, and are zero where an element is not "
        "selected.";
  }

  Input<AnyField> by{this, "by", "0", "An int or a string."};

  void check(Check& check) const override {
    Summary::check(check);
    check_group_key(check, by);
  }

  void run(Call& call) const override {
    const Geometry source = call.get(geometry);
    const Component* component = elements.to_read(call, source);
    if (component == nullptr) return;
    const Domain domain = elements.domain(call);
    const Field<bool> selection = call.get(elements.selection);
    const Groups groups = group_by(*component, domain, call.get(by), selection);
    const Array values = evaluate_selected(*component, domain, {call.get(value)}, selection)[0];

    std::vector<Array> columns;
    std::vector<Word*> planes;
    for (const Value& zero : call.results())
      planes.push_back(columns.emplace_back(zero.type(), groups.count()).edit_plane());
    constexpr size_t groups_per_range = 64;
    parallel_for(groups.count(), groups_per_range, [&](size_t begin, size_t end) {
      for (size_t group = begin; group < end; ++group) {
        const auto results = results_of(call, statistics_of(gather(values, groups[group])), values.type());
        for (size_t i = 0; i < results.size(); ++i) {
          for (int p = 0; p < plane_count(results[i].type()); ++p)
            planes[i][p * columns[i].stride() + group] = results[i].words[p];
        }
      }
    });
    for (const OutputSocket& output : std::initializer_list<OutputSocket>{count, sum, mean, min, max}) {
      if (call.wants(output)) call.results()[output.index] = spread(groups, std::move(columns[output.index]));
    }
  }
};

}  // namespace

void add_statistic_nodes(Registry& registry) {
  registry.add<Statistic>();
  registry.add<GroupStatistic>();
}

}  // namespace scree
