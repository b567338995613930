#include "core/base/files.hpp"
#include "core/base/frame_paths.hpp"
#include "core/io/read.hpp"
#include "nodes/nodes.hpp"

namespace scree {
namespace {

struct ReadGeometry final : Node {
  Input<Path> path{this, "path", required(), "An OBJ, PLY, STL, glTF, GLB, CSV, TSV or XYZ file."};
  Input<io::Up> up{this,
                   "up",
                   "auto",
                   "The axis that points up in the file. `auto` is Y for glTF, else Z.",
                   {"auto", "y", "z"}};
  Input<float> scale{this, "scale", "1", "Meters per unit of the file: 0.001 for millimeters."};
  Input<bool> recenter{
      this, "recenter", "false",
      "Moves the center of the bounds to the origin, before positions are rounded to 32 bits."};
  Input<bool> pieces{
      this, "pieces", "false",
      "Gives one named instance for each object, at its own pivot and with its bounding `radius`."};
  Input<bool> exact{
      this, "exact", "false",
      "Keeps every digit of a table's or a PLY's columns, so that they are written as they came."};
  Input<bool> sequence{this, "sequence", "false",
                       "Reads a file for each frame: a run of `#` in the path is the frame."};
  Input<int32_t> frame{this, "frame", hidden("frame"), ""};
  Output<Geometry> geometry{this, "geometry", "A mesh, or points for a file without faces."};

  ReadGeometry() : Node("read_geometry", "Reads a mesh, a scene or a table of points from a file.") {
    details = "[Files](files.md) says what is read from each format.";
  }

  void check(Check& check) const override {
    if (const std::optional<Value> known = check.literal(sequence); known && !known->as<bool>())
      check.ignore(frame);
  }

  void run(Call& call) const override {
    const std::string given = call.get(path).text;
    const bool is_sequence = call.get(sequence);
    if (is_sequence && !is_numbered(given)) {
      throw Error(fmt::format("'{}' has no # for the frame, which `sequence` needs", given),
                  "write one for each digit, as in scan_####.ply");
    }
    try {
      call.set(geometry, io::read_geometry(is_sequence ? numbered(given, call.get(frame)) : given,
                                           {call.get(up), call.get(scale), call.get(recenter),
                                            call.get(pieces), call.get(exact)}));
    } catch (const Unreadable& problem) {
      if (is_sequence || !is_numbered(given)) throw;
      throw Error(problem.what(), "to read a file for each frame, add `sequence: true`");
    }
  }
};

}  // namespace

void add_file_nodes(Registry& registry) { registry.add<ReadGeometry>(); }

}  // namespace scree
