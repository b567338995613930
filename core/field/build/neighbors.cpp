#include "core/field/build/neighbors.hpp"

#include "core/base/error.hpp"
#include "core/field/build/expression.hpp"
#include "core/field/build/math.hpp"

namespace scree::field {
namespace {

using Kind = Expression::Kind;

/// From a row and an entry: the row's length, and the index at that entry.
class RowReader final : public Kernel {
 public:
  explicit RowReader(NeighborList list) : list_(std::move(list)) {}

  void run(const Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) {
      const auto row = list_->row(chunk.in<Word>(0)[i]);
      const Word entry = chunk.in<Word>(1)[i];
      chunk.out<int32_t>(0)[i] = static_cast<int32_t>(row.size());
      chunk.out<int32_t>(1)[i] = entry < row.size() ? row[entry] : -1;
    }
  }

 private:
  NeighborList list_;
};

IntField read_row(const NeighborList& list, const IntField& entry, int output) {
  auto row = std::make_shared<Expression>(Kind::Row);
  row->neighbors = list;
  return from_plane<int32_t>(call_planes(std::make_shared<RowReader>(list),
                                         {finish(std::move(row)), entry.planes[0]},
                                         {Type::Int, Type::Int})[output]);
}

AnyField reduce(const NeighborList& list, const AnyField& value, Op for_floats, Op for_ints) {
  AnyField result(value.type, {});
  for (int p = 0; list && p < plane_count(value.type); ++p) {
    auto expression = std::make_shared<Expression>(Kind::Reduction);
    expression->op = has_float_planes(value.type) ? for_floats : for_ints;
    expression->neighbors = list;
    result.planes[p] = finish(std::move(expression), {value.planes[p]});
  }
  return result;
}

}  // namespace

AnyField other(const AnyField& field) {
  AnyField result = field;
  for (Plane& plane : result.planes) {
    if (!plane.expression) continue;
    if (plane.expression->per_pair) fail("`other` cannot be read at another neighbor");
    plane = finish(std::make_shared<Expression>(Kind::Other), {plane});
  }
  return result;
}

IntField neighbor_count(const NeighborList& list) { return list ? read_row(list, 0, 0) : 0; }

IntField neighbor_index(const NeighborList& list, const IntField& entry) {
  return list ? read_row(list, entry, 1) : -1;
}

AnyField neighbor_sum(const NeighborList& list, const AnyField& value) {
  return reduce(list, value, Op::Add, Op::AddInt);
}

AnyField neighbor_min(const NeighborList& list, const AnyField& value) {
  return reduce(list, value, Op::Min, Op::MinInt);
}

AnyField neighbor_max(const NeighborList& list, const AnyField& value) {
  return reduce(list, value, Op::Max, Op::MaxInt);
}

}  // namespace scree::field
