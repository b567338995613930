// scree view
#include <cstdio>

#include "core/base/files.hpp"
#include "tools/cli/programs.hpp"
#include "tools/cli/session.hpp"
#include "tools/view/assets.hpp"
#include "tools/view/server/viewer.hpp"

namespace scree::cli {
namespace {

/// The page is where a graph's errors are mended, but a slip on the command line is best told here.
void check_command_line(const Arguments& arguments) {
  if (arguments.file.empty()) return;
  read_file(arguments.file, limits::graph_file_bytes);
  if (arguments.settings.empty()) return;
  std::shared_ptr<const Program> program;
  try {
    program = load(arguments);
  } catch (const GraphError&) {
    return;
  }
  input_values(*program, settings_of(arguments));
}

view::Options options_for(const Arguments& arguments) {
  view::Options options{.graph = arguments.file,
                        .settings = settings_of(arguments),
                        .registry = registry_for(arguments),
                        .run = arguments.run,
                        .bake = {arguments.bake, arguments.replace_stale},
                        .cache_budget = arguments.cache_budget,
                        .frame = arguments.first_frame,
                        .preview = arguments.preview,
                        .program = arguments.program};
  if (arguments.first_frame != arguments.last_frame) {
    options.first_frame = arguments.first_frame;
    options.last_frame = arguments.last_frame;
  }
  for (const std::string& text : arguments.destinations)
    options.destinations.push_back(split_destination(text));
  if (!arguments.run.engine.empty()) options.flags = {"--engine", arguments.run.engine};
  for (const std::string& plugin : arguments.plugins)
    options.flags.insert(options.flags.end(), {"--plugin", plugin});
  return options;
}

}  // namespace

void serve_view(const Arguments& arguments) {
  view::require_page("scree view");
  check_command_line(arguments);
  view::Viewer viewer(options_for(arguments));
  view::HttpServer server(arguments.port);
  print(server.link() + "\n");
  std::fflush(stdout);
  if (!arguments.no_open && !open_in_browser(server.link()))
    print_to_errors("there is no xdg-open to start a browser with, so open the link yourself\n");
  print_to_errors("Ctrl-C stops\n");
  server.run([&](view::Send send) { return viewer.connect(std::move(send)); },
             [] { return !was_interrupted(); });
}

}  // namespace scree::cli
