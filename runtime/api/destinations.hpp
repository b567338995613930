// The files that a run writes its outputs to.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/render/preview.hpp"
#include "runtime/exec/instance.hpp"

namespace scree {

class Destinations {
 public:
  /// `formats` are those beyond core/io's, and must outlive it.
  Destinations(const Program& program, io::PreviewOptions preview,
               std::span<const io::OtherFormat> formats = io::picture_formats)
      : program_(program), preview_(std::move(preview)), formats_(formats) {}

  /// An empty `output` is the main geometry output. Throws Error before anything is written.
  void add(std::string output, const std::string& path);
  std::vector<std::string> outputs() const;

  /// Where `write` starts: the frames before the last are left out if no file would hold them.
  int first_needed(int first, int last) const;
  /// Evaluates the frames, and finishes the files. Throws GraphError or Canceled.
  void write(Instance& instance, int first, int last);

 private:
  struct File {
    std::string output;
    std::string path;
    std::unique_ptr<io::Writer> writer;
  };

  const Program& program_;
  io::PreviewOptions preview_;
  std::span<const io::OtherFormat> formats_;
  std::vector<File> files_;
};

/// Runs work whose Error is a failure of the run, and not of what was asked for.
void as_part_of_run(Execution& execution, FunctionRef<void()> work);

}  // namespace scree
