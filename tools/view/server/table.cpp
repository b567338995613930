#include "tools/view/server/table.hpp"

#include <fmt/core.h>

#include <numeric>

#include "core/field/run/evaluate.hpp"
#include "core/geometry/builtin.hpp"
#include "tools/view/scene/encoder.hpp"

namespace scree::view {
namespace {

std::string id_of(const Sheet& sheet) { return sheet.component + " " + sheet.domain; }

/// A field has no rows of its own, so it is shown at the points of the scene.
std::vector<Sheet> sheets_of_field(const Value& value, const Geometry& scene) {
  const AnyField field = field_of(value);
  std::vector<Sheet> sheets;
  for (const ComponentKind kind : all_components) {
    if (scene.size(kind) == 0) continue;
    const Component& component = *scene.find(kind);
    sheets.push_back({std::string(name_of(kind)),
                      std::string(name_of(Domain::Point)),
                      scene.size(kind),
                      {{"value", field::evaluate(component, Domain::Point, field)},
                       {"position", read(component.points(), builtin::position)}}});
  }
  return sheets;
}

/// In the order of the numbers, with what is no number last.
uint32_t rank_of(Type type, Word word) {
  constexpr uint32_t sign = 1U << 31U;
  if (!has_float_planes(type)) return word ^ sign;
  return std::isnan(std::bit_cast<float>(word)) ? UINT32_MAX : (word & sign) != 0 ? ~word : word | sign;
}

}  // namespace

void Table::sort(const Sheet& sheet, const Json& by) {
  const std::string name = by.at("column");
  const int cell = by.at("cell");
  const std::string wanted = fmt::format("{} {} {}", id_of(sheet), cell, name);
  if (sorted_for_ == wanted) return;
  sorted_for_.clear();
  order_.clear();
  const auto column = std::ranges::find(sheet.columns, name, &Sheet::Column::name);
  if (column == sheet.columns.end() || cell < 0 || cell >= column->width()) return;
  order_.resize(sheet.size);
  if (!column->lists && column->array.type() == Type::String) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, [&](uint32_t row) { return column->array.text(row); });
  } else {
    std::vector<uint64_t> ranked(sheet.size);
    const Word* words = column->lists ? nullptr : column->array.plane(cell);
    for (size_t row = 0; row < sheet.size; ++row) {
      const uint64_t rank =
          column->lists ? column->lists(row).size() : rank_of(column->array.type(), words[row]);
      ranked[row] = rank << 32U | row;
    }
    std::ranges::sort(ranked);
    std::ranges::copy(ranked, order_.begin());
  }
  sorted_for_ = wanted;
}

Json Table::rows(const Json& request) {
  if (const bool whole = request.value("whole", false); is_whole_ != whole) {
    sheets_ = sight_->is_field ? sheets_of_field(*sight_->value, sight_->geometry)
                               : sheets_of(*sight_->value, whole);
    is_whole_ = whole;
  }
  Json answer{{"sheets", Json::array()},
              {"columns", Json::array()},
              {"rows", Json::array()},
              {"size", 0},
              {"first", 0}};
  if (sheets_.empty()) return answer;
  for (const Sheet& sheet : sheets_) answer["sheets"].push_back(Json::array({id_of(sheet), sheet.size}));
  const auto found = std::ranges::find(sheets_, request.value("sheet", ""), id_of);
  const Sheet& sheet = found != sheets_.end() ? *found : sheets_[0];
  for (const Sheet::Column& column : sheet.columns) {
    std::string axes;
    for (int cell = 0; cell < column.width() && column.width() > 1; ++cell) axes += column.axis(cell);
    answer["columns"].push_back({{"name", column.name},
                                 {"type", column.lists ? "list" : name_of(column.array.type())},
                                 {"axes", axes}});
  }

  const bool is_sorted = request.contains("sort") && (sort(sheet, request["sort"]), !order_.empty());
  const bool descends = request.contains("sort") && request["sort"].value("descends", false);
  const auto index_at = [&](size_t row) -> size_t {
    if (descends) row = sheet.size - 1 - row;
    return is_sorted ? order_[row] : row;
  };
  constexpr size_t most_rows = 500;
  const size_t count = std::min({request.value("count", most_rows), most_rows, sheet.size});
  size_t first = request.value("first", size_t{0});
  if (const size_t index = request.value("find", SIZE_MAX); index < sheet.size) {
    for (first = 0; index_at(first) != index;) ++first;
    first -= std::min(first, count / 3);
  }
  first = std::min(first, sheet.size - count);
  for (size_t row = first; row < first + count; ++row) {
    Json& cells = answer["rows"].emplace_back(Json::array({std::to_string(index_at(row))}));
    for (const Sheet::Column& column : sheet.columns) {
      for (int cell = 0; cell < column.width(); ++cell)
        cells.push_back(column.text(index_at(row), cell, false));
    }
  }
  answer["sheet"] = id_of(sheet);
  answer["size"] = sheet.size;
  answer["first"] = first;
  return answer;
}

Json Table::attributes(const Json& request) const {
  const std::vector<Sheet> sheets = sheets_of(sight_->geometry, false);
  const auto sheet = std::ranges::find(
      sheets, request.at("component").get<std::string>() + " " + request.at("domain").get<std::string>(),
      id_of);
  Json answer = Json::object();
  if (sheet == sheets.end()) return answer;
  size_t index = request.at("index");
  const auto column = std::ranges::find(sheet->columns, builtin::id.name, &Sheet::Column::name);
  const bool has_ids = column != sheet->columns.end() && column->array.type() == Type::Int;
  const std::span<const int32_t> ids = has_ids ? column->array.ints() : std::span<const int32_t>();
  if (has_ids && request.contains("follow") && (index >= ids.size() || ids[index] != request["follow"]))
    index = std::ranges::find(ids, request["follow"].get<int32_t>()) - ids.begin();
  if (index >= sheet->size) return answer;
  answer["index"] = index;
  if (has_ids) answer["follow"] = ids[index];
  answer["values"] = Json::array();
  for (const Sheet::Column& each : sheet->columns) {
    std::string text;
    for (int cell = 0; cell < each.width(); ++cell)
      text += (cell > 0 ? ", " : "") + each.text(index, cell, false);
    answer["values"].push_back(Json::array({each.name, text}));
  }
  return answer;
}

}  // namespace scree::view
