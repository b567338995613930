#include "tools/view/scene/legend.hpp"

#include <fmt/core.h>

#include <map>

#include "core/geometry/builtin.hpp"

namespace scree::view {
namespace {

using Range = io::Coloring::Range;

constexpr size_t sample_budget = 8192, most_categories = 8;
constexpr int ramp_stops = 11;

std::string css_color(Color color) {
  const uint32_t bytes = packed(color);
  return fmt::format("#{:02x}{:02x}{:02x}", bytes & 255U, bytes >> 8U & 255U, bytes >> 16U & 255U);
}

/// Outwards to round numbers, so that small changes of the values change nothing.
Range rounded(Range range) {
  const double span = double(range.high) - range.low;
  const double size = span > 0 ? span : range.low != 0 ? std::abs(range.low) : 2;
  const double decade = std::pow(10.0, std::floor(std::log10(size)));
  const double step = decade * (size < 2.5 * decade ? 0.5 : size < 5 * decade ? 1 : 2);
  // The float nearest to a round number may lie just beyond it.
  const double low = std::floor(range.low / step + 1e-4) * step;
  const double high = std::max(low + step, std::ceil(range.high / step - 1e-4) * step);
  return {float(std::max(low, -3e38)), float(std::min(high, 3e38))};
}

std::vector<Array> arrays_shown(const io::Coloring& coloring, std::span<const Geometry> geometries) {
  std::vector<Array> arrays;
  for (const Geometry& geometry : geometries) {
    for (const ComponentKind kind : all_components) {
      if (geometry.size(kind) == 0) continue;
      if (auto values = coloring.values_on(*geometry.find(kind))) arrays.push_back(std::move(*values));
      for (const Domain domain : {Domain::Edge, Domain::Face, Domain::Corner}) {
        if (const Array* stored = (*geometry.find(kind))[domain].find(coloring.name()))
          arrays.push_back(*stored);
      }
    }
  }
  return arrays;
}

/// The label and the color of each distinct value, in order. None if there are too many to list.
Json categories_of(const io::Coloring& coloring, std::span<const Array> arrays) {
  std::map<std::pair<int32_t, std::string>, std::string> found;
  for (const Array& array : arrays) {
    const Type type = array.type();
    if (type != Type::Bool && type != Type::Int && type != Type::String) continue;
    std::set<Word> words;
    for (int32_t i = 0; size_t(i) < array.size(); ++i) {
      if (!words.insert(array.plane()[i]).second) continue;
      const int32_t number = type == Type::String ? 0 : array.ints()[i];
      const std::string label = type == Type::String ? std::string(array.text(i))
                                : type == Type::Int  ? std::to_string(number)
                                                     : fmt::format("{}", number != 0);
      found[{number, label}] = css_color(coloring.colors_of(gather(array, {&i, 1})).view<Color>()[0]);
      if (found.size() > most_categories) return Json::array();
    }
  }
  Json list = Json::array();
  for (const auto& [value, color] : found) list.push_back({{"label", value.second}, {"color", color}});
  return list;
}

}  // namespace

Range Legend::widened(Range values) {
  const bool uses_little = seen_ && double(values.high) - values.low < (double(seen_->high) - seen_->low) / 4;
  if (!seen_ || (shrinks_ && uses_little)) seen_ = values;
  seen_ = {std::min(seen_->low, values.low), std::max(seen_->high, values.high)};
  return rounded(*seen_);
}

Json Legend::fit(io::Coloring& coloring, std::span<const Geometry> geometries, const Look& look) {
  const std::pair subject{coloring.name(), look.refit};
  if (std::exchange(subject_, subject) != subject) seen_.reset();
  if (coloring.name().empty()) return nullptr;
  for (const Geometry& geometry : geometries) coloring.survey(geometry, sample_budget);
  coloring.finish();
  const std::vector<Array> arrays = arrays_shown(coloring, geometries);
  Json json{{"name", coloring.name()}, {"found", !arrays.empty()}};
  if (!coloring.range() && (!arrays.empty() || !(seen_ || look.range))) {
    json["categories"] = categories_of(coloring, arrays);
    return json;
  }
  const Range range = look.range ? *look.range : widened(coloring.range() ? *coloring.range() : *seen_);
  coloring.set_range(range);
  json["range"] = {range.low, range.high};
  for (int i = 0; i < ramp_stops; ++i)
    json["ramp"].push_back(css_color(io::ramp_color(float(i) / (ramp_stops - 1))));
  return json;
}

}  // namespace scree::view
