// scree inspect
#include <algorithm>

#include "core/base/text.hpp"
#include "core/io/read.hpp"
#include "core/io/write.hpp"
#include "core/platform/process.hpp"
#include "tools/cli/columns.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/session.hpp"
#include "tools/sheets/sheet.hpp"
#include "tools/sheets/summary.hpp"

namespace scree::cli {
namespace {

using Row = std::vector<std::string>;

class Sheets {
 public:
  explicit Sheets(const Arguments& arguments) : arguments_(arguments) {}

  void show(const std::string& name, const Value& value) {
    if (!arguments_.csv) print(fmt::format("{}: {}\n", name, summary_of(value)));
    const std::vector<Sheet> sheets = sheets_of(value, arguments_.csv);
    if (value.type() == Type::Geometry) return show_geometry(sheets);
    if (!sheets.empty()) return show_sheet("", sheets[0], true);
    if (!arguments_.csv) return;
    if (value.is_field() || !can_be_field(value.type()))
      fail("'{}' is no table: it is {}", name, summary_of(value));
    const Array array = is_plain(value.type()) ? Array::filled(value.type(), 1, value.words)
                                               : Array::of(std::vector{value.text()});
    show_sheet("", {.size = 1, .columns = {{name, array}}}, false);
  }

 private:
  std::string text_cell(std::string_view text) const {
    if (arguments_.csv) return io::csv_cell(text);
    const std::string quoted = json_quoted(text);
    return quoted.substr(1, quoted.size() - 2);
  }

  std::string title_of(const Sheet::Column& column, int cell) const {
    if (column.width() == 1) return text_cell(column.name);
    const std::string stem = !arguments_.csv             ? (cell == 0 ? column.name + "." : ".")
                             : column.name == "position" ? ""
                                                         : column.name + "_";
    return text_cell(stem + column.axis(cell));
  }

  void show_geometry(std::vector<Sheet> sheets) {
    std::vector<std::string> kinds;
    std::erase_if(sheets, [&](const Sheet& sheet) {
      return !arguments_.component.empty() && arguments_.component != sheet.component;
    });
    for (const Sheet& sheet : sheets) {
      if (kinds.empty() || kinds.back() != sheet.component) kinds.push_back(sheet.component);
    }
    if (arguments_.csv && kinds.size() > 1) {
      throw Error(
          fmt::format("a CSV holds one table, and this geometry has the components {}", listed(kinds)),
          "choose one, as with --component " + kinds[0]);
    }
    const std::string wanted = arguments_.csv && arguments_.domain.empty() ? "point" : arguments_.domain;
    for (const Sheet& sheet : sheets) {
      if (wanted.empty() || wanted == sheet.domain)
        show_sheet(fmt::format("{}, {}s", sheet.component, sheet.domain), sheet, !arguments_.csv);
    }
  }

  void show_sheet(const std::string& heading, const Sheet& sheet, bool with_index) {
    const auto row_of = [&](std::string index, FunctionRef<std::string(const Sheet::Column&, int)> text) {
      Row row;
      if (with_index) row.push_back(std::move(index));
      for (const Sheet::Column& column : sheet.columns) {
        for (int cell = 0; cell < column.width(); ++cell) row.push_back(text(column, cell));
      }
      return row;
    };
    const Row titles =
        row_of("index", [&](const Sheet::Column& column, int cell) { return title_of(column, cell); });
    show_table(heading, titles, sheet.size, [&](size_t i) {
      return row_of(std::to_string(i), [&](const Sheet::Column& column, int cell) {
        const std::string text = column.text(i, cell, arguments_.csv);
        return !column.lists && column.array.type() == Type::String ? text_cell(text) : text;
      });
    });
  }

  void show_table(const std::string& heading, const Row& titles, size_t size, FunctionRef<Row(size_t)> row) {
    constexpr size_t rows_on_a_terminal = 20;
    const size_t shown =
        std::min(size, arguments_.rows.value_or(
                           !arguments_.csv && platform::is_terminal(stdout) ? rows_on_a_terminal : size));
    if (arguments_.csv) {
      for (size_t i = 0; i <= shown; ++i) {
        const char* separator = "";
        for (const std::string& cell : i == 0 ? titles : row(i - 1))
          print(std::exchange(separator, ",") + cell);
        print("\n");
      }
      return;
    }
    print(heading.empty() ? "" : "\n" + heading + "\n");
    // A page at a time, so that a large table need not be held as text.
    constexpr size_t page = 10000;
    for (size_t first = 0; first < shown; first += page) {
      std::vector<Row> rows{titles};
      for (size_t i = first; i < std::min(shown, first + page); ++i) rows.push_back(row(i));
      print(in_columns(rows, "r"));
    }
    if (shown < size) print(fmt::format("and {} more; --rows shows them\n", size - shown));
  }

  const Arguments& arguments_;
};

void inspect_file(const Arguments& arguments) {
  if (!arguments.subject.empty()) fail("{} is a geometry file, and has no nodes", arguments.file);
  Execution execution(arguments.run);
  execution.on_warning = [](const std::string& message, const std::string& hint) {
    print_to_errors(to_text({{}, message, hint, {}, Diagnostic::Severity::Warning}));
  };
  const Interruptible interruptible(execution);
  Geometry geometry;
  as_part_of_run(execution, [&] { geometry = io::read_geometry(arguments.file); });
  Sheets(arguments).show(arguments.file, geometry);
}

}  // namespace

void inspect(const Arguments& arguments) {
  if (io::can_read(arguments.file)) return inspect_file(arguments);
  const std::shared_ptr<const Program> program = load(arguments, {.probe = arguments.subject});
  if (arguments.csv && program->outputs.size() > 1) {
    throw Error(
        fmt::format("a CSV holds one table, and {} has several outputs", program->path),
        fmt::format("name one, as in `scree inspect {} {} --csv`", program->path, program->outputs[0].name));
  }
  const std::unique_ptr<Instance> instance = instantiate(program, arguments);
  const Interruptible interruptible(instance->execution());
  const int frame = arguments.last_frame.value_or(program->frames.end);
  {
    const Progress progress(*instance, instance->simulates() ? program->frames.start : frame, frame);
    instance->evaluate(frame);
  }
  for (const OutputInfo& output : program->outputs)
    Sheets(arguments).show(output.name, instance->output(output.name));
}

}  // namespace scree::cli
