// One value as a file, or as a camera's pixels.
#include "runtime/api/c/pictures.hpp"

#include <cstring>

#include "core/base/execution.hpp"
#include "core/geometry/component_type.hpp"
#include "core/render/footage.hpp"
#include "core/render/preview.hpp"
#include "core/render/shot.hpp"
#include "runtime/api/c/value.hpp"
#include "runtime/api/destinations.hpp"
#include "runtime/api/visible.hpp"

namespace scree::c {
namespace {

template <size_t count>
std::optional<std::array<double, count>> numbers_at(const double* numbers) {
  if (numbers == nullptr) return std::nullopt;
  std::array<double, count> copy;
  std::copy_n(numbers, count, copy.begin());
  return copy;
}

/// Gives the work what a geometry or a distance field shows, and the host its warnings.
void with_visible(const scree_value* handle, const scree_diagnostic* const** warnings,
                  FunctionRef<void(const Geometry&)> work) {
  const bool is_sdf = given(handle, "geometry")->value.type() == Type::Sdf;
  const Value value = value_as(handle, "geometry", is_sdf ? Type::Sdf : Type::Geometry);
  std::vector<Diagnostic> raised;
  Execution execution({.threads = handle->threads});
  execution.on_warning = [&](const std::string& message, const std::string& hint) {
    raised.push_back({.message = message, .hint = hint, .severity = Diagnostic::Severity::Warning});
  };
  as_part_of_run(execution, [&] { work(visible_geometry(value)); });
  thread_local std::optional<DiagnosticList> kept;
  if (warnings != nullptr) *warnings = kept.emplace(raised).data();
}

template <class Pixels>
void copy_out(const Pixels& pixels, void* to) {
  if (to != nullptr) std::memcpy(to, pixels.data(), pixels.size() * sizeof pixels[0]);
}

}  // namespace

io::PreviewOptions preview_from(const scree_write_options* options) {
  const scree_write_options asked = grown(options, "scree_write_options");
  const auto place = [](const float* at) {
    return at != nullptr ? std::optional(Vector{at[0], at[1], at[2]}) : std::nullopt;
  };
  io::PreviewOptions preview{asked.width, asked.height, place(asked.camera), place(asked.look_at)};
  if (asked.fov != 0 && asked.intrinsics != nullptr)
    fail("a camera has either a field of view or intrinsics");
  if (asked.fov != 0) preview.fov = float(asked.fov);
  preview.color_by = text_or_empty(asked.color_by);
  preview.pose = numbers_at<12>(asked.pose);
  preview.intrinsics = numbers_at<4>(asked.intrinsics);
  preview.layer = text_or_empty(asked.layer);
  if (!text_or_empty(asked.id_by).empty()) preview.id_by = asked.id_by;
  return preview;
}

}  // namespace scree::c

using namespace scree;
using namespace scree::c;

scree_status scree_value_write(const scree_value* geometry, const char* path,
                               const scree_write_options* options, const scree_diagnostic* const** warnings) {
  if (warnings != nullptr) *warnings = nullptr;
  return guarded([&] {
    const std::unique_ptr<io::Writer> writer =
        io::open_writer(given(path, "path"), {.preview = preview_from(options)}, io::picture_formats);
    with_visible(geometry, warnings, [&](const Geometry& visible) {
      writer->write(visible, 1);
      writer->finish();
    });
  });
}

scree_status scree_value_render(const scree_value* geometry, const scree_write_options* camera,
                                const scree_pixels* pixels, const scree_diagnostic* const** warnings) {
  if (warnings != nullptr) *warnings = nullptr;
  return guarded([&] {
    const scree_pixels room = grown(given(pixels, "pixels"), "scree_pixels");
    io::PreviewOptions options = preview_from(camera);
    if (options.width == 0 || options.height == 0) fail("the camera needs a width and a height");
    options.layer = "color";
    options = io::checked(std::move(options), 0);
    const bool measures = room.depth != nullptr || room.normals != nullptr || room.ids != nullptr;
    with_visible(geometry, warnings, [&](const Geometry& visible) {
      const io::Shot shot = io::shoot(drawable(visible), options, room.color != nullptr, measures);
      if (shot.color) copy_out(shot.color->pixels, room.color);
      if (!shot.measurements) return;
      copy_out(shot.measurements->depths, room.depth);
      copy_out(shot.measurements->normals, room.normals);
      copy_out(shot.measurements->ids, room.ids);
    });
  });
}
