// The nodes that read a value from one geometry for use on another.
#include <algorithm>

#include "core/field/build/checked.hpp"
#include "core/field/build/expression.hpp"
#include "core/field/build/inputs.hpp"
#include "core/field/build/kernel.hpp"
#include "core/field/build/lookup.hpp"
#include "core/field/build/math.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/id_index.hpp"
#include "core/geometry/topology.hpp"
#include "core/node/elements.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

/// Takes an id, and gives its index or -1, and whether it was found.
class IdKernel final : public field::Kernel {
 public:
  explicit IdKernel(Array ids) : index_(std::move(ids)) {}

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) {
      const int32_t at = index_.find(chunk.in<int32_t>(0)[i]);
      chunk.out<int32_t>(0)[i] = at;
      chunk.out<Word>(1)[i] = at >= 0 ? 1 : 0;
    }
  }

 private:
  IdIndex index_;
};

/// The fields' values on the selected elements.
std::vector<Array> selected_values(const Call& call, const Geometry& geometry, const ElementSockets& elements,
                                   std::vector<AnyField> fields) {
  std::vector<Array> arrays;
  const Component* component = elements.to_read(call, geometry);
  if (component == nullptr) {
    for (const AnyField& field : fields) arrays.emplace_back(field.type, 0);
    return arrays;
  }
  const Field<bool> selection = call.get(elements.selection);
  if (selection.constant() == true) return field::evaluate(*component, elements.domain(call), fields);
  arrays = evaluate_selected(*component, elements.domain(call), std::move(fields), selection);
  const Scratch<int32_t> selected = indices_where(arrays.back(), true);
  arrays.pop_back();
  for (Array& array : arrays) array = gather(array, selected);
  return arrays;
}

IntField clamped(const IntField& index, int32_t last) {
  const field::Plane not_negative = field::operation(field::Op::MaxInt, index.planes[0], {});
  return field::from_plane<int32_t>(
      field::operation(field::Op::MinInt, not_negative, IntField(last).planes[0]));
}

StaticType type_at(const Check& check, const InputSocket& input) {
  const std::vector<StaticType> types = check.types(input);
  return types.empty() ? StaticType{} : types[0];
}

struct SampleIndex final : Node {
  SampleIndex() : Node("sample_index", "Reads a value from the element with a given index.") {
    details = "With a `selection`, the index counts the selected elements only, so 0 is the first of them.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to read."};
  Input<AnyField> value{this, "value", required(), "Evaluated on that geometry."};
  Input<Field<int32_t>> index{this, "index", "index", "Evaluated where the result is used."};
  Input<bool> clamp{this, "clamp", "false",
                    "An index out of range takes the nearest element, and is no error."};
  ElementSockets elements{this};
  Output<AnyField> result{this, "value", "The value there. It is single if `index` is."};

  void check(Check& check) const override {
    check.set_type(result, {type_at(check, value).type, type_at(check, index).field});
  }

  void run(Call& call) const override {
    const std::vector<Array> values = selected_values(call, call.get(geometry), elements, {call.get(value)});
    const int32_t last = static_cast<int32_t>(values[0].size()) - 1;
    const IntField asked = call.get(index), nearest = clamped(asked, last);
    const BoolField fails = last < 0 || (!call.get(clamp) && !field::equal(asked, nearest));
    call.set(
        result, field::checked(field::element_at(values[0], nearest), fails, asked, [last](int32_t wrong) {
          if (last < 0) fail("index {} is out of range: there are no elements to sample", wrong);
          throw Error(fmt::format("index {} is out of range: the elements run from 0 to {}", wrong, last),
                      "`clamp: true` takes the nearest one");
        }));
  }
};

struct SampleId final : Node {
  SampleId()
      : Node("sample_id", "Reads a value from the point or body with a given id, wherever it now is.") {
    details = "Of several points with one id, the first counts.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to read."};
  Input<AnyField> value{this, "value", required(), "Evaluated on that geometry."};
  Input<Field<int32_t>> id{this, "id", "id", "Evaluated where the result is used."};
  Input<AnyField> fallback{this, "fallback", omissible(),
                           "The result where no point has the id; by default zero."};
  ElementSockets elements{this, false};
  Output<AnyField> result{this, "value", "The value there. It is single if `id` and `fallback` are."};
  Output<Field<bool>> found{this, "found", "Whether a selected point has the id."};

  void check(Check& check) const override {
    StaticType type{type_at(check, value).type, type_at(check, id).field};
    check.set_type(found, {Type::Bool, type.field});
    if (check.given(fallback)) {
      const StaticType other = type_at(check, fallback);
      if (widens_to(type.type, other.type)) type.type = other.type;
      type.field = type.field || other.field;
      check.convert(value, type.type);
      check.convert(fallback, type.type);
    }
    check.set_type(result, type);
  }

  void run(Call& call) const override {
    const std::vector<Array> arrays = selected_values(
        call, call.get(geometry), elements, {call.get(value), field::attribute<int32_t>(builtin::id)});
    const std::vector<AnyField> match =
        field::call(std::make_shared<IdKernel>(arrays[1]), {call.get(id)}, {Type::Int, Type::Bool});
    const Field<bool> has_match(match[1]);
    const AnyField sampled = field::element_at(arrays[0], match[0]);
    call.set(result, call.has(fallback) ? field::select(has_match, sampled, call.get(fallback)) : sampled);
    call.set(found, has_match);
  }
};

}  // namespace

void add_sampling_nodes(Registry& registry) {
  registry.add<SampleIndex>();
  registry.add<SampleId>();
}

}  // namespace scree
