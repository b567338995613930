#include "tools/cli/programs.hpp"

// Boost.Process 1.74 uses these without including them.
#include <algorithm>
#include <utility>
// Its own headers.
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/handles.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
#include <cstdio>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"

namespace scree::cli {

std::string run_graphviz(const std::string& dot, const std::string& format) {
  namespace process = boost::process;
  // Through unnamed files, since a pipe can fill up, or break and end this program.
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File input(std::tmpfile(), std::fclose), output(std::tmpfile(), std::fclose);
  if (!input || !output || std::fwrite(dot.data(), 1, dot.size(), input.get()) != dot.size() ||
      std::fseek(input.get(), 0, SEEK_SET) != 0) {
    fail("cannot write a temporary file for Graphviz");
  }
  std::error_code problem;
  process::child child(process::exe = process::search_path("dot"), process::args = {"-T" + format},
                       (process::std_in < input.get()), (process::std_out > output.get()), problem);
  if (problem)
    throw Error("cannot start Graphviz's program dot", "install the package graphviz, or write a .dot file");
  child.wait(problem);
  check_canceled();
  if (problem || child.native_exit_code() != 0 || std::fseek(output.get(), 0, SEEK_END) != 0)
    fail("Graphviz could not draw the diagram");
  std::string picture(std::ftell(output.get()), '\0');
  if (std::fseek(output.get(), 0, SEEK_SET) != 0 ||
      std::fread(picture.data(), 1, picture.size(), output.get()) != picture.size()) {
    fail("cannot read Graphviz's picture");
  }
  return picture;
}

bool open_in_browser(const std::string& link) {
  namespace process = boost::process;
  // In a session of its own, so that Ctrl-C does not end the browser, and with none of our files open.
  const auto opener = process::search_path("xdg-open");
  std::error_code problem;
  if (opener.empty()) return false;
  process::child(process::exe = process::search_path("setsid"), process::args = {"-f", opener.string(), link},
                 (process::std_in < process::null), (process::std_out > process::null),
                 (process::std_err > process::null), process::limit_handles, problem)
      .wait(problem);
  return !problem;
}

}  // namespace scree::cli
