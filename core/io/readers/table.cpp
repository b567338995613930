// Tables are read twice: once to learn the columns' types and the decimal mark, and once for the values.
#include <set>

#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/readers/cells.hpp"
#include "core/io/readers/column_table.hpp"

namespace scree::io {
namespace {

using Kind = Cell::Kind;
using Mark = Cell::Mark;

/// Titles and notes above the table may take this many rows.
constexpr int max_preamble = 200;

/// Where a table starts.
struct Start {
  /// Before the first row of data.
  Rows rows;
  std::vector<Column> columns;
  bool has_header = false;
  /// The number of points, where a line of its own gives that above them.
  std::optional<int64_t> count;
};

std::vector<Column> as_columns(const Rows& rows) {
  std::vector<Column> columns;
  for (const std::string_view cell : rows.cells())
    columns.push_back({.name = std::string(cell), .heading = std::string(cell)});
  return columns;
}

size_t count_numbers(std::span<const std::string_view> cells) {
  return std::ranges::count_if(cells, [](std::string_view cell) { return Cell(cell).is_number(); });
}

/// Numbers, and the errors of formulas that should have given numbers.
size_t count_values(std::span<const std::string_view> cells) {
  return count_numbers(cells) + std::ranges::count_if(cells, is_spreadsheet_error);
}

size_t count_filled(std::span<const std::string_view> cells) {
  return cells.size() - std::ranges::count(cells, std::string_view());
}

std::optional<int64_t> lone_count(const Rows& rows) {
  if (rows.is_comment() || rows.cells().size() != 1) return std::nullopt;
  const auto count = parse_integer(rows.cells()[0]);
  return count >= 0 && count <= int64_t(max_elements) ? count : std::nullopt;
}

/// The header that names the positions. A title may name them too, so the next row must suit it.
std::optional<Start> find_header(Rows rows) {
  std::optional<Start> found;
  for (int i = 0; i < max_preamble && rows.next(); ++i) {
    std::vector<Column> columns = as_columns(rows);
    if (!position_columns(columns).empty()) {
      found = {rows, std::move(columns), true};
    } else if (Rows after = rows; found && !found->count && lone_count(rows) && after.next()) {
      found->rows = rows;
      found->count = lone_count(rows);
    } else if (found && !rows.is_comment() && count_numbers(rows.cells()) > 0) {
      const std::vector<size_t> position = position_columns(found->columns);
      if (rows.cells().size() > std::ranges::max(position)) break;
      if (rows.cells().size() == 1) return std::nullopt;
    }
  }
  return found;
}

/// The first row of three numbers, unless what stands above it is a header or a damaged row.
std::optional<Start> find_bare_numbers(Rows rows) {
  size_t headings = 0;
  std::optional<int64_t> count;
  for (int i = 0; i < max_preamble; ++i) {
    const Rows before = rows;
    if (!rows.next()) break;
    if (rows.is_comment()) continue;
    const std::span cells(rows.cells());
    if (cells.size() >= 3 && count_values(cells.first(3)) == 3) {
      if (headings == count_filled(cells) && rows.separator() != ' ') break;
      Start start{before, std::vector<Column>(cells.size()), false, count};
      for (size_t axis = 0; axis < 3; ++axis) start.columns[axis].name = char('x' + axis);
      return start;
    }
    if (count_numbers(cells) >= 2 && count_numbers(cells.first(1)) == 1) break;
    headings = count_filled(cells);
    count = lone_count(rows);
  }
  return std::nullopt;
}

[[noreturn]] void report_no_positions(std::string_view text, std::string_view separators) {
  std::vector<std::string> widest;
  size_t line = 0;
  for (const char separator : separators) {
    if (separator == ' ' && widest.size() > 1) break;
    Rows rows(text, separator);
    for (int i = 0; i < max_preamble && rows.next(); ++i) {
      if (rows.cells().size() <= widest.size()) continue;
      line = rows.lines().number();
      widest.clear();
      for (const std::string_view cell : rows.cells()) widest.push_back(excerpt(cell));
    }
  }
  if (widest.empty()) fail("it has no rows");
  throw Error(fmt::format("no columns hold positions: line {} has {}", line, listed(widest)),
              "name three columns x, y and z, or leave out the header and put the positions first");
}

Start find_start(std::string_view text) {
  constexpr std::string_view separators = "\t;,| ";
  for (const auto find : {find_header, find_bare_numbers}) {
    for (const char separator : separators) {
      if (std::optional<Start> start = find(Rows(text, separator))) return *std::move(start);
    }
  }
  report_no_positions(text, separators);
}

/// See KeptColumn::spellings. Decimal commas and grouping are not kept, as tables are written without them.
std::string spelling_to_keep(std::string_view text, const Cell& cell) {
  if (!cell.is_number()) return '=' + std::string(trim(text));
  if (text.find_first_not_of("+-.0123456789") != std::string_view::npos || !parse_number(text))
    return cell.kind == Kind::Whole ? "0" : "";
  const size_t point = text.find('.'),
               decimals = point == std::string_view::npos ? 0 : text.size() - point - 1;
  // A double holds any 15 digits, but no padding.
  const bool is_plain =
      text.size() <= 15 && (text[0] != '0' || point == 1) && text[0] != '+' && !text.ends_with('.');
  if (is_plain || (decimals < 100 && fmt::format("{:.{}f}", cell.value, decimals) == text))
    return std::to_string(decimals);
  return '=' + std::string(text);
}

class TableReader {
 public:
  TableReader(const Source& source, Start start)
      : source_(source),
        start_(std::move(start)),
        position_(position_columns(start_.columns)),
        surveys_(start_.columns.size()) {}

  Geometry read() {
    skip_units();
    size_t count = 0;
    int64_t announced = start_.count.value_or(0);
    for (Rows rows = start_.rows; next_row(rows, &announced) && !is_total(rows); ++count) survey(rows);
    if (start_.count && announced != int64_t(count)) {
      source_.warn(fmt::format("it announces {} points, and has {}", announced, count),
                   announced > int64_t(count) ? "it may have been cut short" : "");
    }
    if (doubtful_comment_ > 0) {
      source_.warn(fmt::format("line {} is left out, as it starts with #", doubtful_comment_),
                   "if it is a row, put its first cell in quotes");
    }
    settle_decimal_mark();
    settle_types();
    if (position_.size() == 2) source_.warn("it has no column z, so the points lie at z = 0");
    ColumnTable table(source_, start_.columns, count, Domain::Point, false);
    size_t row = 0;
    for (Rows rows = start_.rows; row < count && next_row(rows); ++row) {
      for (size_t c = 0; c < start_.columns.size(); ++c) store(table[c], row, cell_at(rows, kept_[c]));
    }
    Component points(ComponentKind::Points);
    points.points() = table.finish();
    return Geometry(std::move(points));
  }

 private:
  /// What a column's cells have shown so far, and on which line each kind first did.
  struct Survey {
    size_t line_of(Kind kind) const { return first_line[size_t(kind)]; }
    bool has(Kind kind) const { return line_of(kind) > 0; }
    bool has_numbers() const { return has(Kind::Whole) || has(Kind::Real); }
    bool is_blank() const { return !has_numbers() && !has(Kind::Text) && !has(Kind::Bool); }

    std::array<size_t, 5> first_line{};
    double largest = 0;
    std::array<bool, 5> marks{};
    /// Of the numbers that are not whole, or may not be.
    std::set<Mark> fraction_marks;
    std::string doubtful;
  };

  static std::string_view cell_at(const Rows& rows, size_t column) {
    return column < rows.cells().size() ? rows.cells()[column] : std::string_view();
  }

  bool has_positions(const Rows& rows) const {
    return std::ranges::all_of(position_, [&](size_t c) { return Cell(cell_at(rows, c)).is_number(); });
  }

  /// Of a comment: it may be a row whose first cell is a label such as `#12`.
  bool may_be_data(const Rows& rows) const {
    const std::string_view line = trim(rows.line());
    return position_[0] > 0 && line.starts_with('#') && !line.starts_with("# ") && has_positions(rows);
  }

  /// Skips comments, and the header where files that were joined repeat it. A file that starts with a count
  /// may have one above each of several scans; those are added to `announced`.
  bool next_row(Rows& rows, int64_t* announced = nullptr) {
    while (rows.next()) {
      if (start_.count && lone_count(rows) && !trim(rows.lines().rest()).empty()) {
        if (announced != nullptr) *announced += *lone_count(rows);
        continue;
      }
      if (rows.is_comment()) {
        if (doubtful_comment_ == 0 && may_be_data(rows)) doubtful_comment_ = rows.lines().number();
        continue;
      }
      if (!start_.has_header || cell_at(rows, position_[0]) != first_heading_) return true;
    }
    return false;
  }

  /// A row without any number, straight after the header.
  void skip_units() {
    Rows rows = start_.rows;
    if (next_row(rows) && rows.cells().size() > 1 && count_values(rows.cells()) == 0) start_.rows = rows;
  }

  /// A last row that is labeled as a total, and has the sum of x or no number there.
  bool is_total(const Rows& rows) {
    if (rows.lines().rest().size() > 1000) return false;
    const std::string label = lower_case(rows.cells()[0]);
    const Cell x(cell_at(rows, position_[0]));
    const bool has_sum = !x.is_number() || std::abs(x.value - sum_of_x_) <= 1e-3 * std::abs(sum_of_x_);
    Rows after = rows;
    if (!(label.starts_with("total") || label.starts_with("sum")) || !has_sum || next_row(after))
      return false;
    source_.warn(fmt::format("line {} is left out, as it holds totals", rows.lines().number()));
    return true;
  }

  /// Where a scanner saw nothing, it may write only the position.
  bool is_hole(const Rows& rows) const {
    return std::ranges::all_of(position_, [&](size_t c) { return std::isnan(Cell(cell_at(rows, c)).value); });
  }

  void survey(const Rows& rows) {
    const Lines& lines = rows.lines();
    const std::span cells(rows.cells());
    const size_t width = start_.columns.size();
    if (rows.is_unclosed())
      lines.fail(fmt::format("a quote in the row {} is never closed", excerpt(rows.line())));
    if (cells.size() > width && count_filled(cells.subspan(width)) > 0) {
      lines.fail(fmt::format("it has {} cells, where the first row has {}", cells.size(), width),
                 "put quotes around text, or numbers with a decimal comma, that hold the separator");
    }
    if (cells.size() < width && !is_hole(rows) &&
        (!start_.has_header || !start_.columns[cells.size()].name.empty())) {
      // Some programs leave out the empty cells at the end of a row.
      const bool is_last =
          lines.rest().empty() && lines.rest().data() == rows.line().data() + rows.line().size();
      if (is_last || rows.separator() == ' ' || cells.size() <= std::ranges::max(position_)) {
        lines.fail(fmt::format("it has {} of {} cells: {}", cells.size(), width, excerpt(rows.line())),
                   is_last ? "the file may have been cut short" : "start the line with # to skip it");
      }
    }
    for (size_t c = 0; c < width; ++c) {
      const Cell cell(cell_at(rows, c));
      if (!cell.is_number() && std::ranges::count(position_, c) > 0) {
        lines.fail(fmt::format("the column {} holds {}, which is not a number",
                               excerpt(start_.columns[c].name), excerpt(cell_at(rows, c))),
                   is_spreadsheet_error(cell_at(rows, c))
                       ? "mend the formula, or start the line with # and a space to skip it"
                       : "start the line with # to skip it");
      }
      Survey& column = surveys_[c];
      if (!column.has(cell.kind)) column.first_line[size_t(cell.kind)] = lines.number();
      column.largest = std::max(column.largest, std::abs(cell.value));

      if (cell.kind == Kind::Real) column.fraction_marks.insert(cell.mark);
      if (c == position_[0] && std::isfinite(cell.value)) sum_of_x_ += cell.value;

      if (!std::exchange(column.marks[size_t(cell.mark)], true) && cell.mark == Mark::CommaOrGroup) {
        column.doubtful = fmt::format("line {}: the comma in {}", lines.number(), excerpt(cells[c]));
      }
    }
  }

  void settle_decimal_mark() {
    bool point = false, comma = false;
    std::string doubtful;
    for (const Survey& column : surveys_) {
      if (column.has(Kind::Text)) continue;
      point = point || column.marks[size_t(Mark::Point)];
      comma = comma || column.marks[size_t(Mark::Comma)];
      if (doubtful.empty()) doubtful = column.doubtful;
    }
    if (point != comma) {
      grouping_ = point ? Mark::CommaOrGroup : Mark::PointOrGroup;
    } else if (!doubtful.empty() && (point || start_.rows.separator() != ';')) {
      throw Error(doubtful + " may be a decimal mark or group thousands",
                  "write the numbers with a decimal point and without grouping");
    }
  }

  Type type_of_column(size_t c, const std::string& name, bool is_apart) const {
    const Survey& seen = surveys_[c];
    const Builtin* known = find_builtin(is_apart ? name : lower_case(name));
    const std::string title = "the column " + (name.empty() ? std::to_string(c + 1) : excerpt(name));
    if (seen.is_blank()) {
      if (known != nullptr && plane_count(known->type) == 1) return known->type;
      return seen.has(Kind::Missing) ? Type::String : Type::Float;
    }
    if (seen.has(Kind::Text) || (seen.has_numbers() && seen.has(Kind::Bool))) {
      if (seen.has_numbers() && known != &builtin::name) {
        source_.warn(fmt::format("{} is read as text, as line {} holds no number there", title,
                                 seen.line_of(seen.has(Kind::Text) ? Kind::Text : Kind::Bool)),
                     "if it is text, say so by starting its heading with s@");
      }
      return Type::String;
    }
    if (known == &builtin::name) return Type::String;
    if (seen.has(Kind::Missing)) {
      source_.warn(fmt::format("{} has cells without a value, first on line {}; they get its default", title,
                               seen.line_of(Kind::Missing)));
    }
    if (seen.has(Kind::Bool)) return Type::Bool;
    if (std::ranges::any_of(seen.fraction_marks, [&](Mark mark) { return mark != grouping_; }))
      return Type::Float;
    return seen.largest <= INT32_MAX ? Type::Int : Type::Float;
  }

  /// Also drops the nameless, empty columns that trailing separators make.
  void settle_types() {
    std::vector<Column> columns;
    for (size_t c = 0; c < surveys_.size(); ++c) {
      const std::string& heading = start_.columns[c].name;
      if (heading.empty() && surveys_[c].is_blank()) continue;
      const auto [name, stated] = split_spelling(heading);
      const bool is_apart = stated && plane_count(*stated) == 1;
      const Type type = stated == Type::String ? Type::String : type_of_column(c, name, is_apart);
      const bool is_float = type == Type::Float || (stated == Type::Float && type == Type::Int);
      columns.push_back({.name = name,
                         .type = is_float ? Type::Float : type,
                         .is_apart = is_apart,
                         .heading = start_.columns[c].heading,
                         .is_wide = is_float || (type == Type::Int && surveys_[c].largest > 1 << 24)});
      kept_.push_back(c);
    }
    start_.columns = std::move(columns);
  }

  void store(const ColumnTable::Target& target, size_t row, std::string_view text) const {
    if (target.texts != nullptr) {
      target.words[row] =
          target.texts->row_of(text.substr(text.starts_with('\'') && needs_guard(text) ? 1 : 0));
      return;
    }
    Cell cell(text);
    const bool is_grouped = cell.mark == grouping_;
    if (is_grouped) cell.value = std::round(cell.value * 1000);
    if (cell.kind != Kind::Missing) {
      target.put(row, cell.value);
    } else {
      if (target.words != nullptr) target.words[row] = target.default_word;
      if (target.doubles != nullptr) target.doubles[row] = NAN;
    }
    if (target.spellings != nullptr)
      target.spellings[row] = target.spelling_texts->row_of(is_grouped ? "0" : spelling_to_keep(text, cell));
  }

  const Source& source_;
  Start start_;
  std::vector<size_t> position_;
  std::string first_heading_ = start_.columns[position_[0]].name;
  std::vector<Survey> surveys_;
  /// For each column that is read, its place in the file.
  std::vector<size_t> kept_;
  /// The doubtful mark that groups thousands in this file.
  std::optional<Mark> grouping_;
  double sum_of_x_ = 0;
  /// The line of the first comment that may be data, or 0.
  size_t doubtful_comment_ = 0;
};

}  // namespace

Geometry read_table(const Source& source) {
  std::string storage;
  return TableReader(source, find_start(decode_text(source.bytes, storage))).read();
}

}  // namespace scree::io
