#include <algorithm>

#include "core/field/build/checked.hpp"
#include "core/field/build/expression.hpp"
#include "core/field/build/inputs.hpp"
#include "core/field/build/lookup.hpp"
#include "core/field/build/math.hpp"
#include "core/geometry/running_sum.hpp"
#include "core/node/elements.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

struct Accumulate final : Node {
  Accumulate() : Node("accumulate", "Gives each element the sum of a value over the elements up to itself.") {
    details =
        "Of the values 1, 2, 3 it gives 1, 3, 6; subtract the value for the sum before each. A bool counts "
        "as 0 or 1, and an element that is not selected adds nothing. Sums are made in double precision and "
        "in index order.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to read."};
  Input<AnyField> value{this, "value", required(), "A bool, int, float, vector or color."};
  ElementSockets elements{this};
  Output<AnyField> sum{this, "sum", "The running sum, read by `index` where it is used."};
  Output<Value> total{this, "total", "The sum over all elements; zero of none."};

  void check(Check& check) const override {
    const std::vector<StaticType> types = check.types(value);
    const Type type = types.empty() ? Type::Float : wider(types[0].type, Type::Int);
    if (!widens_to(type, Type::Vector) && type != Type::Color) {
      return check.error(&value, fmt::format("a {} cannot be summed", name_of(type)),
                         "give a bool, int, float, vector or color");
    }
    check.convert(value, type);
    check.set_type(sum, {type, true});
    check.set_type(total, {type});
  }

  void run(Call& call) const override {
    const Geometry source = call.get(geometry);
    const Type type = call.get(value).type;
    const Component* component = elements.to_read(call, source);
    const Array sums =
        component != nullptr
            ? running_sum(evaluate_selected(*component, elements.domain(call), {call.get(value)},
                                            call.get(elements.selection))[0])
            : Array(type, 0);
    const size_t count = sums.size();
    const IntField at = field::index(), end(static_cast<int32_t>(count));
    const BoolField is_past =
        field::from_plane<bool>(field::operation(field::Op::LessEqualInt, end.planes[0], at.planes[0]));
    call.set(sum, field::checked(field::element_at(sums, at), is_past, at, [count](int32_t index) {
               throw Error(fmt::format("index {} is out of range: {} elements were summed", index, count),
                           "use the sum on the geometry and domain that accumulate was given");
             }));
    call.set(total, Value(type, count > 0 ? sums.words(count - 1) : Words{}));
  }
};

}  // namespace

void add_accumulate_node(Registry& registry) { registry.add<Accumulate>(); }

}  // namespace scree
