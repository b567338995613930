#include <algorithm>

#include "core/field/checked.hpp"
#include "core/field/evaluate.hpp"
#include "core/field/expression.hpp"
#include "core/field/inputs.hpp"
#include "core/field/kernel.hpp"
#include "core/field/math.hpp"
#include "core/geometry/running_sum.hpp"
#include "core/node/elements.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

/// Takes an index, and gives the sum there, and whether the index is past the last.
class SumKernel final : public field::Kernel {
 public:
  explicit SumKernel(Array sums) : sums_(std::move(sums)) {}

  void run(const field::Chunk& chunk) const override {
    const int planes = plane_count(sums_.type());
    for (size_t i = 0; i < chunk.size; ++i) {
      const auto at = static_cast<size_t>(chunk.in<int32_t>(0)[i]);
      const bool past = at >= sums_.size();
      for (int p = 0; p < planes; ++p) chunk.out<Word>(p)[i] = past ? 0 : sums_.plane(p)[at];
      chunk.out<Word>(planes)[i] = past ? 1 : 0;
    }
  }

 private:
  Array sums_;
};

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
    const Type type = types.empty() ? Type::Float : std::max(types[0].type, Type::Int);
    if (type > Type::Vector && type != Type::Color) {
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
    const AnyField added = field::select(call.get(elements.selection), call.get(value), AnyField(type, {}));
    const Component* component = elements.to_read(call, source);
    const Array sums = component != nullptr
                           ? running_sum(field::evaluate(*component, elements.domain(call), added))
                           : Array(type, 0);
    const size_t count = sums.size();
    const std::vector<AnyField> found =
        field::call(std::make_shared<SumKernel>(sums), {field::index()}, {type, Type::Bool});
    call.set(sum, field::checked(found[0], BoolField(found[1]), field::index(), [count](int32_t index) {
               throw Error(fmt::format("index {} is out of range: {} elements were summed", index, count),
                           "use the sum on the geometry and domain that accumulate was given");
             }));
    call.set(total, Value(type, count > 0 ? sums.words(count - 1) : Words{}));
  }
};

}  // namespace

void add_accumulate_node(Registry& registry) { registry.add<Accumulate>(); }

}  // namespace scree
