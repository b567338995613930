#include "core/render/shot.hpp"

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/io/writers/writers.hpp"
#include "core/render/footage.hpp"
#include "core/render/render.hpp"

namespace scree::io {

Measurements measure(const Stage& stage, int width, int height) {
  if (stage.has_withheld_ids()) {
    warn("some particles, instances or curves have the ids of bodies, so only the bodies show theirs",
         "store distinct numbers in an int attribute, and take the ids from that with id_by or --id-by");
  }
  const size_t count = size_t(width) * height;
  Measurements found{width, height, Scratch<float>(count), Scratch<Vector>(count), Scratch<int32_t>(count)};
  const Camera& camera = stage.camera();
  parallel_for(count, 4096, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const size_t row = i / width, column = i % width;
      const Vector direction = camera.through(float(column) + 0.5F, float(row) + 0.5F, width, height);
      const Hit hit = stage.look(direction);
      found.depths[i] =
          hit.kind == Hit::Kind::Nothing ? INFINITY : hit.distance * dot(direction, camera.forward);
      found.normals[i] = hit.normal;
      found.ids[i] = hit.id;
    }
  });
  return found;
}

Shot shoot(const Geometry& geometry, const PreviewOptions& options, bool with_color, bool with_measurements) {
  Export output("the picture", {.preview = options});
  Footage footage(output.path, options);
  footage.add(geometry, 0);
  Stage stage(footage.survey(options, output), options, footage.coloring, output.appearance);
  stage.set(footage.recording.load(0));
  Shot shot;
  if (with_color) shot.color = render(stage, options.width, options.height, still_rays);
  if (with_measurements) shot.measurements = measure(stage, options.width, options.height);
  return shot;
}

}  // namespace scree::io
