#include "runtime/api/destinations.hpp"

#include <algorithm>

#include "core/base/files.hpp"
#include "runtime/api/visible.hpp"
#include "runtime/compile/builder.hpp"

namespace scree {
namespace {

std::string main_geometry_output(const Program& program, const std::string& path) {
  std::vector<std::string> names;
  for (const Type type : {Type::Geometry, Type::Sdf}) {
    for (const OutputInfo& output : program.outputs) {
      if (output.type.type == type) names.push_back(output.name);
    }
    if (!names.empty()) break;
  }
  if (names.empty())
    throw Error(fmt::format("{} has no geometry output to write", program.path),
                "--json prints other values");
  if (names.size() == 1) return names[0];
  if (std::find(names.begin(), names.end(), "geometry") != names.end()) return "geometry";
  throw Error(fmt::format("{} has several geometry outputs: {}", program.path, listed(names)),
              fmt::format("name one, as in -o {}={}", names[0], path));
}

}  // namespace

void Destinations::add(std::string output, const std::string& path) {
  // Without it, the outputs have no types.
  for (const InputInfo& input : program_.inputs) {
    if (input.type == Type::Graph && input.required)
      fail("the input '{}' has no default, and was not set", input.name);
  }
  if (output.empty()) output = main_geometry_output(program_, path);
  const StaticType type = program_.outputs[program_.output_index(output)].type;
  if (!is_visible(type.type)) {
    throw Error(fmt::format("the output '{}' is {}, and only a geometry can be written to a file", output,
                            described(type)),
                "--json prints any value");
  }
  const auto is_same = [&](const File& other) { return whole_path(other.path) == whole_path(path); };
  if (std::any_of(files_.begin(), files_.end(), is_same)) {
    throw Error(fmt::format("'{}' would be written twice", path),
                "join the outputs in the graph with join_geometry");
  }
  files_.push_back(
      {std::move(output), path, io::open_writer(path, {program_.frames.fps, preview_}, formats_)});
}

std::vector<std::string> Destinations::outputs() const {
  std::vector<std::string> names;
  for (const File& file : files_) names.push_back(file.output);
  return names;
}

int Destinations::first_needed(int first, int last) const {
  const bool every_frame = std::any_of(files_.begin(), files_.end(),
                                       [](const File& file) { return file.writer->wants_every_frame(); });
  // A frame before the start is kept, so that it is reported.
  return every_frame || first < program_.frames.start ? first : last;
}

void Destinations::write(Instance& instance, int first, int last) {
  for (int64_t frame = first_needed(first, last); frame <= last; ++frame) {
    instance.evaluate(static_cast<int>(frame));
    as_part_of_run(instance.execution(), [&] {
      for (const File& file : files_) {
        if (frame == last || file.writer->wants_every_frame())
          file.writer->write(visible_geometry(instance.output(file.output)), static_cast<int>(frame));
        if (frame == last) file.writer->finish();
      }
    });
  }
}

void as_part_of_run(Execution& execution, FunctionRef<void()> work) {
  try {
    execution.run(work);
  } catch (const Error& problem) {
    throw GraphError(GraphError::Stage::Running, {{{}, problem.what(), problem.hint()}});
  }
}

}  // namespace scree
