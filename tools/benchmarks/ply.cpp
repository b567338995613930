// Reading a binary PLY into attributes, against numpy.fromfile, which leaves the records as they are.
#include <unistd.h>

#include <filesystem>
#include <sstream>

#include "core/base/files.hpp"
#include "core/geometry/builtin.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr const char* graph = R"(
scree: 1
inputs:
  file: {type: path}
outputs:
  points: {type: read_geometry, path: $file}
)";

constexpr const char* python = R"(
import os, time, numpy
fields = [(axis, "<f4") for axis in "xyz"] + [(channel, "u1") for channel in "{}"]
start = time.perf_counter()
points = numpy.fromfile(os.fsdecode(bytes.fromhex("{}")), dtype=fields, offset={})
print(time.perf_counter() - start, sum(points[axis].sum(dtype="f8") for axis in "xyz"))
)";

/// With colors, each point also has the three bytes that scanners write, which become linear floats.
template <bool has_colors>
class Ply final : public Workload {
 public:
  explicit Ply(const Setup& setup)
      : setup_(setup),
        path_(std::filesystem::temp_directory_path() /
              fmt::format("scree-{}-{}.ply", getpid(), unique_stamp())) {
    const std::string header = fmt::format(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float "
        "y\nproperty float z\n{}end_header\n",
        setup.size, has_colors ? "property uchar red\nproperty uchar green\nproperty uchar blue\n" : "");
    header_size_ = header.size();
    OutputFile file(path_);
    file.write(header);
    for (size_t i = 0; i < setup.size; ++i) {
      const Vector position{float(i % 1000), float(i % 777), float(i % 13)};
      file.write(&position, sizeof position);
      if (has_colors) file.write(&i, 3);
    }
    file.commit();
  }
  ~Ply() override { std::remove(path_.c_str()); }

  /// A new instance has no memory to reuse, like the new Python process.
  double run_graph() override {
    instance_.reset();
    load(setup_, graph).set_input("file", Path{path_});
    return next_frame();
  }

  double run_baseline() override {
    std::string hex_path;
    for (const char c : path_) hex_path += fmt::format("{:02x}", static_cast<uint8_t>(c));
    double seconds = 0;
    std::istringstream(run_python(fmt::format(python, has_colors ? "rgb" : "", hex_path, header_size_))) >>
        seconds >> sum_;
    return seconds;
  }

  void check() override {
    const Array positions =
        read(instance_->output("points").geometry().find(ComponentKind::Points)->points(), builtin::position);
    double sum = 0;
    for (size_t i = 0; i < positions.size(); ++i) sum += dot(positions.view<Vector>()[i], {1, 1, 1});
    require(sum == sum_, fmt::format("the coordinates add up to {} and {}", sum, sum_));
  }

 private:
  Setup setup_;
  std::string path_;
  size_t header_size_ = 0;
  double sum_ = 0;
};

const Registration plain = Registration::of<Ply<false>>(
    {.name = "ply", .baseline = "numpy.fromfile", .target = 3, .size = 10'000'000, .rounds = 5});
const Registration colored = Registration::of<Ply<true>>(
    {.name = "ply_colored", .baseline = "numpy.fromfile", .target = 3, .size = 10'000'000, .rounds = 5});

}  // namespace
}  // namespace scree::bench
