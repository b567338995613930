#include "core/base/files.hpp"
#include "core/base/frame_paths.hpp"
#include "core/base/hash.hpp"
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
  Input<std::string> animation{
      this, "animation", "none",
      "The name of a glTF's clip, or `first`. Poses the scene, and stores `velocity`."};
  Input<float> at{this, "at", "time", "The time in the clip, in seconds."};
  Input<bool> loop{this, "loop", "false", "Repeats the clip. Otherwise its first and last poses hold."};
  Input<int32_t> frame{this, "frame", hidden("frame"), ""};
  Output<Geometry> geometry{this, "geometry", "A mesh, or points for a file without faces."};

  ReadGeometry() : Node("read_geometry", "Reads a mesh, a scene or a table of points from a file.") {
    details =
        "[Files](files.md) says what is read from each format, and how [clips](files.md#animation) play.";
  }

  void check(Check& check) const override {
    if (const std::optional<Value> known = check.literal(sequence); known && !known->as<bool>())
      check.ignore(frame);
    if (const std::optional<Value> known = check.literal(animation); known && known->text() == io::no_clip)
      check.ignore(at);
    if (!check.given(animation) && (check.given(at) || check.given(loop))) {
      check.error(check.given(at) ? static_cast<const InputSocket*>(&at) : &loop,
                  "there is no clip to play, as 'animation' is not given",
                  "add `animation: first`, or a clip's name");
    }
  }

  Geometry read(const Call& call, const std::string& file) const {
    const io::ReadOptions options{call.get(up), call.get(scale), call.get(recenter), call.get(pieces),
                                  call.get(exact)};
    const std::string clip = call.get(animation);
    // A `none` that comes through a link runs on every frame, and so is kept as a clip is.
    if (clip == io::no_clip && call.get(at) == 0) return io::read_geometry(file, options);

    // A host says that a file has changed by naming it again, so the key is that very value, and not its
    // text.
    struct Kept {
      Value path;
      Shared<io::Animation> animation;
    };
    const Value& named = call.values(path)[0];
    const std::string request =
        fmt::format("{} {} {} {} {} {}{}{}", int(options.up), options.scale, options.recenter, options.pieces,
                    options.exact, file, '\0', clip);
    const uint64_t key =
        hash_combine(reinterpret_cast<uintptr_t>(&named.text()), std::hash<std::string>()(request));
    const Shared<Kept> kept = call.memo<Kept>(key, [&] {
      return std::make_shared<const Kept>(Kept{named, io::read_animation(file, clip, options)});
    });
    return kept->animation->at(call.get(at), call.get(loop));
  }

  void run(Call& call) const override {
    const std::string given = call.get(path).text;
    const bool is_sequence = call.get(sequence);
    if (is_sequence && !is_numbered(given)) {
      throw Error(fmt::format("'{}' has no # for the frame, which `sequence` needs", given),
                  "write one for each digit, as in scan_####.ply");
    }
    try {
      call.set(geometry, read(call, is_sequence ? numbered(given, call.get(frame)) : given));
    } catch (const Unreadable& problem) {
      if (is_sequence || !is_numbered(given)) throw;
      throw Error(problem.what(), "to read a file for each frame, add `sequence: true`");
    }
  }
};

}  // namespace

void add_file_nodes(Registry& registry) { registry.add<ReadGeometry>(); }

}  // namespace scree
