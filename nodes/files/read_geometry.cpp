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
  Output<Geometry> geometry{this, "geometry", "A mesh, or points for a file without faces."};

  ReadGeometry() : Node("read_geometry", "Reads a mesh, a scene or a table of points from a file.") {
    details = "[Files](files.md) says what is read from each format.";
  }

  void run(Call& call) const override {
    call.set(geometry,
             io::read_geometry(call.get(path).text, {call.get(up), call.get(scale), call.get(recenter),
                                                     call.get(pieces), call.get(exact)}));
  }
};

}  // namespace

void add_file_nodes(Registry& registry) { registry.add<ReadGeometry>(); }

}  // namespace scree
