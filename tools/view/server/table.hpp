// A sight for the spreadsheet, which gets only the rows that are on the screen.
#pragma once

#include "tools/sheets/sheet.hpp"
#include "tools/view/server/board.hpp"
#include "tools/view/server/sight.hpp"

namespace scree::view {

class Table {
 public:
  explicit Table(std::shared_ptr<const Sight> sight) : sight_(std::move(sight)) {}

  /// Takes `sheet`, `first`, `count` and `whole`, and perhaps `sort` and an index to `find`.
  Json rows(const Json& request);
  /// Of a `component`'s `domain` at an `index`. With `follow`, of the element that now has that id.
  Json attributes(const Json& request) const;

 private:
  void sort(const Sheet& sheet, const Json& by);

  std::shared_ptr<const Sight> sight_;
  std::optional<bool> is_whole_;
  std::vector<Sheet> sheets_;
  /// The sheet and the column that `order_` is for.
  std::string sorted_for_;
  std::vector<uint32_t> order_;
};

}  // namespace scree::view
