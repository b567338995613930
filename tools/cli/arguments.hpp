// What the command line said.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/execution.hpp"
#include "core/io/write.hpp"

namespace scree::cli {

enum Status : uint8_t { done = 0, failed = 1, invalid = 2, interrupted = 130 };

struct Arguments {
  /// A graph, or for `inspect` also a geometry file.
  std::string file;
  /// A node's label for `inspect`, a node type for `nodes`.
  std::string subject;
  /// NAME=VALUE
  std::vector<std::string> settings;
  /// [OUTPUT=]PATH
  std::vector<std::string> destinations;
  std::vector<std::string> plugins;
  std::optional<int> first_frame, last_frame;
  RunOptions run;
  std::string bake;
  size_t cache_budget = size_t{2} << 30U;
  io::PreviewOptions preview;
  std::string component, domain;
  std::optional<size_t> rows;
  /// For `view`: this program as it was called, and where to serve.
  std::string program;
  std::optional<int> port;
  bool no_open = false;
  bool json = false, csv = false, markdown = false, profile = false, watch = false, replace_stale = false;
};

/// Each throws GraphError, Canceled, or Error for a fault in the command line.
void run(const Arguments& arguments);
void serve_view(const Arguments& arguments);
void inspect(const Arguments& arguments);
void diagram(const Arguments& arguments);
void nodes(const Arguments& arguments);
void schema(const Arguments& arguments);
Status check(const Arguments& arguments);
Status language_server(const Arguments& arguments);
/// Runs again whenever a file that the last run read is saved, until it is interrupted.
Status watch(const Arguments& arguments);

}  // namespace scree::cli
