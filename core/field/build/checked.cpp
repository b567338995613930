#include "core/field/build/checked.hpp"

#include "core/field/build/expression.hpp"

namespace scree::field {
namespace {

class Reporter final : public Kernel {
 public:
  explicit Reporter(std::function<void(int32_t)> report) : report_(std::move(report)) {}

  void run(const Chunk& chunk) const override {
    const Word* fails = chunk.inputs[0];
    const size_t first = std::find(fails, fails + chunk.size, 1U) - fails;
    if (first < chunk.size) report_(chunk.in<int32_t>(1)[first]);
  }

 private:
  std::function<void(int32_t)> report_;
};

}  // namespace

Plane checked_plane(const std::shared_ptr<const Kernel>& report, const Plane& value, const Plane& fails,
                    const Plane& detail) {
  if (!fails.expression && fails.constant == 0) return value;
  // A single value has no elements to wait for.
  if (!fails.expression && !detail.expression) call_planes(report, {fails, detail}, {});
  auto expression = std::make_shared<Expression>(Expression::Kind::Checked);
  expression->kernel = report;
  return finish(std::move(expression), {value, fails, detail});
}

AnyField checked(const AnyField& value, const Field<bool>& fails, const Field<int32_t>& detail,
                 std::function<void(int32_t)> report) {
  const auto reporter = std::make_shared<Reporter>(std::move(report));
  AnyField result = value;
  for (int p = 0; p < plane_count(value.type); ++p) {
    result.planes[p] = checked_plane(reporter, value.planes[p], fails.planes[0], detail.planes[0]);
  }
  return result;
}

}  // namespace scree::field
