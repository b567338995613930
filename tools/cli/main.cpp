// Reads the command line and starts the command.
#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>

#include "core/base/parallel.hpp"
#include "core/node/elements.hpp"
#include "core/physics/rigid/engines.hpp"
#include "runtime/api/standard.hpp"
#include "tools/cli/session.hpp"

namespace scree::cli {
namespace {

/// Takes the number at the start of the text off it.
template <class T>
std::optional<T> take_number(std::string_view& text) {
  T value{};
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc() || !std::isfinite(double(value))) return std::nullopt;
  text.remove_prefix(end - text.data());
  return value;
}

/// The numbers of `1,2,3` or `640x480`.
template <class T, size_t count>
std::array<T, count> numbers(const std::string& option, const std::string& text, std::string_view separator,
                             const char* form) {
  std::array<T, count> values{};
  std::string_view rest = text;
  if (rest.starts_with('[') && rest.ends_with(']')) rest = rest.substr(1, rest.size() - 2);
  for (size_t i = 0; i < count; ++i) {
    while (rest.starts_with(' ')) rest.remove_prefix(1);
    const std::optional<T> value = take_number<T>(rest);
    if (!value || (i + 1 < count ? !rest.starts_with(separator) : !rest.empty()))
      fail("{} takes {}, not '{}'", option, form, text);
    rest.remove_prefix(std::min(rest.size(), separator.size()));
    values[i] = *value;
  }
  return values;
}

size_t byte_count(const char* option, const std::string& text) {
  std::string_view rest = text;
  const double number = take_number<double>(rest).value_or(0);
  const std::string unit = CLI::detail::to_lower(CLI::detail::trim_copy(std::string(rest)));
  const size_t power = unit.empty() || unit == "b" ? 0 : std::string_view("kmgt").find(unit[0]) + 1;
  const std::string tail = unit.substr(power > 0 ? 1 : 0);
  const double bytes = std::ldexp(number, 10 * static_cast<int>(power));
  if (bytes < 1 || bytes > 1e18 || (!tail.empty() && tail != "b" && tail != "ib"))
    fail("{} takes a size such as 512M or 8G, not '{}'", option, text);
  return static_cast<size_t>(bytes);
}

/// Our own parsing gives messages in the same voice as a graph's, and reads 010 as ten.
CLI::Option* add_value(CLI::App& command, const std::string& name, const char* form, const char* description,
                       const std::function<void(const std::string&)>& take) {
  return command.add_option_function<std::string>(name, take, description)->type_name(form);
}

void add_graph_options(CLI::App& command, Arguments& a) {
  command
      .add_option("--set", a.settings, "Sets an input to a literal or a file, or with NODE.SOCKET any socket")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  add_value(command, "--max-memory", "SIZE", "The most memory for arrays, such as 8G",
            [&](const std::string& text) { a.run.max_memory = byte_count("--max-memory", text); });
  add_value(command, "--timeout", "SECONDS", "Fails once the run has taken this long",
            [&](const std::string& text) {
              a.run.timeout = numbers<double, 1>("--timeout", text, "", "seconds")[0];
              if (a.run.timeout <= 0) fail("--timeout must be positive");
            });
}

void add_run_options(CLI::App& command, Arguments& a) {
  add_graph_options(command, a);
  add_value(command, "--frame", "N", "Just this frame", [&](const std::string& text) {
    a.first_frame = a.last_frame = numbers<int, 1>("--frame", text, "", "a whole number")[0];
  });
  add_value(command, "--threads", "N", "How many threads to use; by default one per core",
            [&](const std::string& text) {
              constexpr int most = 1024;
              a.run.threads = numbers<int, 1>("--threads", text, "", "a whole number")[0];
              if (a.run.threads < 1 || a.run.threads > most) fail("--threads must be from 1 to {}", most);
            });
  add_value(command, "--engine", "jolt|bullet", "The physics engine",
            [&](const std::string& text) { a.run.engine = resolve_engine(text).name; });
  add_value(command, "--bake", "DIR", "Stores the simulations' frames here, and reads those already there",
            [&](const std::string& text) {
              if (text.empty()) fail("--bake takes a folder");
              a.bake = text;
            });
  command
      .add_flag("--replace-stale", a.replace_stale, "Bakes again where the graph, an input or a file changed")
      ->needs("--bake");
}

void add_preview_options(CLI::App& command, io::PreviewOptions& preview) {
  const auto place = [](const std::string& option, const std::string& text) {
    const auto [x, y, z] = numbers<float, 3>(option, text, ",", "X,Y,Z");
    return Vector{x, y, z};
  };
  for (CLI::Option* option :
       {add_value(command, "--size", "WxH", "The picture's size in pixels",
                  [&](const std::string& text) {
                    const auto [width, height] = numbers<int, 2>("--size", text, "x", "WIDTHxHEIGHT");
                    if (width < 1 || height < 1) fail("--size must be at least 1x1");
                    preview.width = width;
                    preview.height = height;
                  }),
        add_value(command, "--camera", "X,Y,Z", "Where the camera stands",
                  [&preview, place](const std::string& text) { preview.camera = place("--camera", text); }),
        add_value(command, "--look-at", "X,Y,Z", "What the camera faces",
                  [&preview, place](const std::string& text) { preview.look_at = place("--look-at", text); }),
        add_value(command, "--fov", "DEGREES", "The vertical field of view",
                  [&](const std::string& text) {
                    preview.fov = numbers<float, 1>("--fov", text, "", "degrees")[0];
                  }),
        add_value(command, "--color-by", "ATTRIBUTE", "Colors things by an attribute",
                  [&](const std::string& text) { preview.color_by = text; })}) {
    option->group("Previews (.png, .gif, .webm, .html)");
  }
}

void add_camera_options(CLI::App& command, io::PreviewOptions& preview) {
  for (CLI::Option* option :
       {add_value(command, "--pose", "MATRIX",
                  "Three rows of four numbers, from the camera's axes to the world's",
                  [&](const std::string& text) {
                    preview.pose = numbers<double, 12>("--pose", text, ",", "twelve numbers between commas");
                  }),
        add_value(command, "--intrinsics", "FX,FY,CX,CY",
                  "The focal lengths and the principal point, in pixels",
                  [&](const std::string& text) {
                    preview.intrinsics = numbers<double, 4>("--intrinsics", text, ",", "FX,FY,CX,CY");
                  })
            ->excludes("--fov"),
        add_value(command, "--layer", "color|depth|normals|ids",
                  "What a PNG holds; an EXR holds all by default",
                  [&](const std::string& text) { preview.layer = text; }),
        add_value(command, "--id-by", "ATTRIBUTE", "The int attribute that the ids are; by default id",
                  [&](const std::string& text) { preview.id_by = text; })}) {
    option->group("Cameras (.png, .exr)");
  }
}

void add_destinations(CLI::App& command, Arguments& a, const char* form, const char* description) {
  command.add_option("-o,--output", a.destinations, description)->type_name(form)->allow_extra_args(false);
}

void add_frames(CLI::App& command, Arguments& a, const char* description) {
  add_value(command, "--frames", "A..B", description, [&](const std::string& text) {
    const auto [first, last] = numbers<int, 2>("--frames", text, "..", "FIRST..LAST");
    if (last < first) fail("--frames {} ends before it starts", text);
    a.first_frame = first;
    a.last_frame = last;
  })->excludes("--frame");
}

CLI::Option* add_cache_budget(CLI::App& command, Arguments& a, const char* description) {
  return add_value(command, "--cache-budget", "SIZE", description, [&](const std::string& text) {
    a.cache_budget = text == "0" ? 0 : byte_count("--cache-budget", text);
  });
}

void declare_view(CLI::App& view, Arguments& a) {
  view.add_option("GRAPH", a.file, "The graph's file; without one, the examples are offered")->type_name("");
  add_value(view, "--port", "N", "By default 7273, or the next that is free; 0 is any",
            [&](const std::string& text) {
              a.port = numbers<int, 1>("--port", text, "", "a whole number")[0];
              if (a.port < 0 || a.port > UINT16_MAX) fail("--port must be from 0 to {}", UINT16_MAX);
            });
  view.add_flag("--no-open", a.no_open, "Only prints the link, and starts no browser");
  add_destinations(view, a, "[OUTPUT=]PATH", "What the export dialog offers");
  add_run_options(view, a);
  view.get_option("--frame")->description("The frame to show first");
  view.get_option("--timeout")->description("Stops a frame, or an export, that takes this long");
  add_frames(view, a, "The frames of the timeline");
  add_cache_budget(view, a, "Memory for frames and results that may be needed again; by default 2G");
  for (const char* flag : {"--json", "--profile", "--watch"})
    view.add_flag(flag)->description("Changes nothing, so that `view` can take the place of `run`");
  add_preview_options(view, a.preview);
}

void declare_commands(CLI::App& app, Arguments& a) {
  CLI::App& run = *app.add_subcommand("run", "Runs a graph, and writes or prints its outputs");
  run.add_option("GRAPH", a.file, "The graph's file")->required()->type_name("");
  add_destinations(run, a, "[OUTPUT=]PATH",
                   "Writes a geometry output, in the format of the extension; #### is the frame");
  run.add_flag("--json", a.json, "Prints the last frame's outputs as JSON");
  add_run_options(run, a);
  add_frames(run, a, "The frames to write");
  run.add_flag("--profile", a.profile, "Reports each node's time and the bytes that it copied");
  run.add_flag("--watch", a.watch, "Runs again whenever the graph, or a file that it reads, is saved");
  add_cache_budget(run, a, "Memory for results that --watch may need again; by default 2G")->needs("--watch");
  add_preview_options(run, a.preview);
  add_camera_options(run, a.preview);

  declare_view(*app.add_subcommand("view", "Shows a graph in the browser, to watch, tune and edit"), a);

  CLI::App& check = *app.add_subcommand("check", "Finds a graph's errors without running it");
  check.add_option("GRAPH", a.file, "The graph's file")->required()->type_name("");
  check.add_flag("--json", a.json, "Prints the errors as JSON");
  add_graph_options(check, a);

  CLI::App& inspect = *app.add_subcommand("inspect", "Shows a node's value, or a geometry file, as a table");
  inspect.add_option("FILE", a.file, "A graph or a geometry file")->required()->type_name("");
  inspect
      .add_option("NODE", a.subject,
                  "A node, as in sim.stepped or sim.stepped.contacts; by default the outputs")
      ->type_name("");
  inspect.add_flag("--csv", a.csv, "Prints one table as CSV");
  inspect.add_option("--component", a.component, "Only this component")
      ->check(CLI::IsMember(component_names()));
  inspect.add_option("--domain", a.domain, "Only this domain")->check(CLI::IsMember(domain_names()));
  add_value(inspect, "--rows", "N", "The most rows of each table; by default 20 on a terminal, else all",
            [&](const std::string& text) { a.rows = numbers<size_t, 1>("--rows", text, "", "a count")[0]; });
  add_run_options(inspect, a);

  CLI::App& diagram = *app.add_subcommand("diagram", "Draws a graph's nodes, links and zones");
  diagram.add_option("GRAPH", a.file, "The graph's file")->required()->type_name("");
  add_destinations(diagram, a, "PATH", "An .svg, .png, .pdf or .dot file; by default DOT is printed");
  add_graph_options(diagram, a);

  CLI::App& nodes = *app.add_subcommand("nodes", "Shows the node reference");
  nodes.add_option("TYPE", a.subject, "A node type, a function, a graph's file, `functions` or `attributes`")
      ->type_name("");
  nodes.add_flag("--json", a.json, "As JSON");
  nodes.add_flag("--markdown", a.markdown, "As Markdown")->excludes("--json");

  app.add_subcommand("schema", "Prints a JSON Schema, with which editors complete and check graphs");
  app.add_subcommand("lsp", "Serves an editor as a language server, on standard input and output")
      ->add_flag("--stdio")
      ->description("Does nothing; some editors pass it");

  for (CLI::App* command : app.get_subcommands({})) {
    command->add_option("--plugin", a.plugins, "Adds the nodes of a shared library")
        ->type_name("FILE")
        ->allow_extra_args(false);
  }
}

std::string version_text() {
  std::string text = fmt::format("scree {}", release_version());
  bool has_default = false;
  for (const EngineInfo& engine : built_in_engines()) {
    const char* remark = !engine.runs_here ? " (cannot run here)" : has_default ? "" : " (default)";
    text += fmt::format("\nengine {} {}{}", engine.name, engine.version, remark);
    has_default = has_default || engine.runs_here;
  }
  return text;
}

int start(int count, char** words) {
  CLI::App app("Scree runs typed node graphs of geometry, particles and rigid bodies.", "scree");
  app.set_version_flag("--version", version_text);
  app.require_subcommand(1);
  Arguments arguments{.program = count > 0 ? words[0] : "scree"};
  declare_commands(app, arguments);

  bool only_asked = false;
  const Status parsed = report_faults([&] {
    try {
      app.parse(count, words);
    } catch (const CLI::Success& request) {
      only_asked = app.exit(request) == 0;
    } catch (const CLI::ParseError& problem) {
      if (!app.get_subcommands().empty())
        throw Error(problem.what(),
                    fmt::format("see `scree {} --help`", app.get_subcommands()[0]->get_name()));
      std::vector<std::string> names;
      for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
      const std::string near = count > 1 ? suggest(words[1], names) : "";
      throw Error(
          count > 1 ? fmt::format("unknown command '{}'", words[1]) : "scree needs a command",
          near.empty()
              ? fmt::format("the commands are {}, as in `scree run GRAPH`; see `scree --help`", listed(names))
              : near);
    }
  });
  if (parsed != done || only_asked) return parsed;

  const std::string command = app.get_subcommands()[0]->get_name();
  // It has nothing to finish, so a signal may end it at once.
  if (command == "lsp") return language_server(arguments);
  catch_interrupts();
  const std::shared_ptr<void> threads =
      arguments.run.threads > 0 ? allow_threads(arguments.run.threads) : nullptr;
  if (command == "check") return check(arguments);
  if (arguments.watch) return watch(arguments);
  const std::map<std::string, void (*)(const Arguments&)> commands{{"run", run},         {"view", serve_view},
                                                                   {"inspect", inspect}, {"diagram", diagram},
                                                                   {"nodes", nodes},     {"schema", schema}};
  return report_faults([&] { commands.at(command)(arguments); });
}

}  // namespace
}  // namespace scree::cli

int main(int count, char** words) { return scree::cli::start(count, words); }
