#include "core/field/build/lookup.hpp"

#include "core/field/build/expression.hpp"
#include "core/field/build/kernel.hpp"

namespace scree::field {
namespace {

class ElementKernel final : public Kernel {
 public:
  explicit ElementKernel(Array values) : values_(std::move(values)) {}

  void run(const Chunk& chunk) const override {
    const auto* indices = chunk.in<int32_t>(0);
    const auto size = static_cast<int32_t>(values_.size());
    const bool is_text = values_.type() == Type::String;
    for (int p = 0; p < plane_count(values_.type()); ++p) {
      const Word* from = values_.plane(p);
      Word* to = chunk.out<Word>(p);
      for (size_t i = 0; i < chunk.size; ++i) {
        const int32_t at = indices[i] < size ? indices[i] : -1;
        if (is_text) {
          to[i] = chunk.strings.word(at < 0 ? "" : values_.text(at));
        } else {
          to[i] = at < 0 ? zero_of(values_.type())[p] : from[at];
        }
      }
    }
  }

 private:
  Array values_;
};

}  // namespace

AnyField element_at(Array values, const AnyField& index) {
  const Type type = values.type();
  return call(std::make_shared<ElementKernel>(std::move(values)), {index}, {type})[0];
}

}  // namespace scree::field
