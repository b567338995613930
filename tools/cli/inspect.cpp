// scree inspect
#include <algorithm>

#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/neighbors.hpp"
#include "core/io/read.hpp"
#include "core/io/write.hpp"
#include "core/mesh/topology.hpp"
#include "core/platform/process.hpp"
#include "runtime/api/listing.hpp"
#include "tools/cli/columns.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/session.hpp"
#include "tools/cli/values.hpp"

namespace scree::cli {
namespace {

using Row = std::vector<std::string>;

std::string joined(std::span<const int32_t> indices) {
  std::string text;
  for (const int32_t index : indices) text += (text.empty() ? "" : " ") + std::to_string(index);
  return text;
}

class Sheets {
 public:
  explicit Sheets(const Arguments& arguments) : arguments_(arguments) {}

  void show(const std::string& name, const Value& value) {
    if (!arguments_.csv) print(fmt::format("{}: {}\n", name, summary_of(value)));
    if (value.type() == Type::Geometry) return show_geometry(value.geometry());
    if (const auto lists = value.type() == Type::Neighbors ? value.as<Shared<Neighbors>>() : nullptr) {
      return show_table("", {"index", "neighbors"}, lists->row_count(),
                        [&](size_t i) { return Row{std::to_string(i), joined(lists->row(i))}; });
    }
    if (!arguments_.csv) return;
    if (value.is_field() || !can_be_field(value.type()))
      fail("'{}' is no table: it is {}", name, summary_of(value));
    const Array array = is_plain(value.type()) ? Array::filled(value.type(), 1, value.words)
                                               : Array::of(std::vector{value.text()});
    show_table("", titles_of({name, array}), 1, [&](size_t) { return cells_of(array, 0); });
  }

 private:
  std::string text_cell(std::string_view text) const {
    if (arguments_.csv) return io::csv_cell(text);
    const std::string quoted = json_quoted(text);
    return quoted.substr(1, quoted.size() - 2);
  }

  Row titles_of(const Attributes::Entry& entry) const {
    const Type type = entry.array.type();
    if (plane_count(type) == 1) return {text_cell(entry.name)};
    Row titles;
    for (int p = 0; p < plane_count(type); ++p) {
      const char axis = (type == Type::Color ? "rgb" : "xyzw")[p];
      const std::string stem = !arguments_.csv            ? (p == 0 ? entry.name + "." : ".")
                               : entry.name == "position" ? ""
                                                          : entry.name + "_";
      titles.push_back(text_cell(stem + axis));
    }
    return titles;
  }

  Row cells_of(const Array& array, size_t i) const {
    if (array.type() == Type::String) return {text_cell(array.text(i))};
    Row cells;
    for (int p = 0; p < plane_count(array.type()); ++p) {
      const bool rounded = !arguments_.csv && has_float_planes(array.type());
      cells.push_back(rounded ? fmt::format("{:.6g}", array.plane<float>(p)[i])
                              : number_text(plane_type(array.type()), array.plane(p)[i]));
    }
    return cells;
  }

  void show_geometry(const Geometry& geometry) {
    std::vector<std::string> kinds;
    for (const ComponentKind kind : all_components) {
      if (geometry.size(kind) > 0 && (arguments_.component.empty() || arguments_.component == name_of(kind)))
        kinds.emplace_back(name_of(kind));
    }
    if (arguments_.csv && kinds.size() > 1) {
      throw Error(
          fmt::format("a CSV holds one table, and this geometry has the components {}", listed(kinds)),
          "choose one, as with --component " + kinds[0]);
    }
    const std::string wanted = arguments_.csv && arguments_.domain.empty() ? "point" : arguments_.domain;
    for (const ComponentKind kind : all_components) {
      if (std::count(kinds.begin(), kinds.end(), name_of(kind)) == 0) continue;
      for (const Domain domain : all_domains) {
        if (geometry.size(kind, domain) > 0 && (wanted.empty() || wanted == name_of(domain)))
          show_domain(*geometry.find(kind), domain);
      }
    }
  }

  void show_domain(const Component& component, Domain domain) {
    std::vector<Attributes::Entry> attributes = listed_attributes(component, domain);
    if (!arguments_.csv && type_of_component(component).has_all_builtins) {
      // Thirty columns of defaults would hide the ones that matter.
      std::erase_if(attributes, [](const Attributes::Entry& entry) {
        return find_builtin(entry.name) != nullptr && entry.name != "position" &&
               !entry.name.starts_with("point") &&
               same_values(entry.array, default_array(entry.name, entry.array.type(), entry.array.size()));
      });
    }
    const Indices starts = Topology(component).face_starts();
    const Array corners = read(component[Domain::Corner], builtin::corner_point);
    if (domain == Domain::Corner) attributes.insert(attributes.begin(), {"point", corners});
    const auto row_of = [&](Row row, const auto& cells) {
      if (arguments_.csv) row.erase(row.begin());
      if (domain != Domain::Face) row.pop_back();
      for (const Attributes::Entry& entry : attributes) {
        for (std::string& cell : cells(entry)) row.push_back(std::move(cell));
      }
      return row;
    };
    const Row titles =
        row_of({"index", "points"}, [&](const Attributes::Entry& entry) { return titles_of(entry); });
    show_table(fmt::format("{}, {}s", name_of(component.kind), name_of(domain)), titles,
               component[domain].size(), [&](size_t i) {
                 const std::string points =
                     domain == Domain::Face
                         ? joined(corners.ints().subspan(starts[i], starts[i + 1] - starts[i]))
                         : "";
                 return row_of({std::to_string(i), points},
                               [&](const Attributes::Entry& entry) { return cells_of(entry.array, i); });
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
