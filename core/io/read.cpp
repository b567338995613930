#include "core/io/read.hpp"

#include <atomic>
#include <filesystem>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/files.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/instances.hpp"
#include "core/geometry/transform.hpp"
#include "core/io/bounds.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/readers/readers.hpp"

namespace scree::io {
namespace {

struct Format {
  std::string_view extension;
  Geometry (*read)(const Source&);
  Up up = Up::Z;
};
constexpr Format formats[] = {{"obj", read_obj},         {"ply", read_ply},          {"stl", read_stl},
                              {"glb", read_gltf, Up::Y}, {"gltf", read_gltf, Up::Y}, {"csv", read_table},
                              {"tsv", read_table},       {"xyz", read_table}};

const Format* find_format(const std::string& path) {
  const auto* found = std::ranges::find(formats, extension_of(path), &Format::extension);
  return found != std::end(formats) ? found : nullptr;
}

void move_by(Component& component, Vector offset) {
  change_stored<Vector>(component.points(), builtin::position, [&](Vector p) { return p + offset; });
}

/// Applies the up axis and the scale, to the instanced meshes too, so that a piece which stood upright and
/// unscaled in the file still does.
void convert(Component& component, bool y_up, double scale) {
  Attributes& points = component.points();
  if (y_up) {
    const auto turn = [](auto value) { return from_y_up(value); };
    for (const Builtin* vector : turning_vectors) change_stored<Vector>(points, *vector, turn);
    for (Attributes& attributes : component.domains) change_stored<Vector>(attributes, builtin::normal, turn);
    change_stored<Rotation>(points, builtin::rotation, turn);
    change_stored<Vector>(points, builtin::scale, swap_up);
  }
  if (scale != 1) {
    const auto grow = [&](auto value) { return value * float(scale); };
    change_stored<Vector>(points, builtin::position, grow);
    change_stored<Vector>(points, builtin::velocity, grow);
    change_stored<float>(points, builtin::radius, grow);
  }
  if (Array* instances = points.find(builtin::instance.name)) {
    Table table = instances->table();
    for (ObjectPtr& row : table) {
      if (!row) continue;
      const auto prototype = std::make_shared<Prototype>(static_cast<const Prototype&>(*row));
      convert(prototype->mesh, y_up, scale);
      row = prototype;
    }
    instances->set_table(std::move(table));
  }
}

/// Gives the center that it moved to the origin.
Vector recenter(Geometry& geometry) {
  Bounds bounds;
  for (const ComponentKind kind : all_components) {
    if (const Component* found = geometry.find(kind)) {
      const Component shown = has_instances(*found) ? realize_instances(*found, false) : *found;
      bounds.add(Bounds(read(shown.points(), builtin::position)));
    }
  }
  for (const ComponentKind kind : all_components) {
    if (geometry.find(kind) != nullptr) move_by(geometry.edit(kind), -bounds.center());
  }
  return bounds.center();
}

/// For formats without pivots. A lone object was modeled about the origin; one of several was not.
Geometry cut_into_pieces(const Component& mesh, const std::string& path) {
  std::vector<Prototype> parts = split_by_name(mesh);
  std::vector<Vector> pivots;
  std::vector<std::string> names;
  std::vector<Word> rows;
  Table table{nullptr};
  for (Prototype& part : parts) {
    pivots.push_back(parts.size() > 1 ? Bounds(read(part.mesh.points(), builtin::position)).center()
                                      : Vector{});
    move_by(part.mesh, -pivots.back());
    if (part.name.empty()) part.name = std::filesystem::path(path).stem().string();
    names.push_back(part.name);
    rows.push_back(Word(table.size()));
    table.push_back(std::make_shared<const Prototype>(std::move(part)));
  }
  Component pieces(ComponentKind::Points, pivots.size());
  pieces.points().set(builtin::position.name, Array::of(pivots));
  pieces.points().set(builtin::name.name, Array::of(names));
  pieces.points().set(builtin::instance.name, array_of_rows(Type::Geometry, rows, std::move(table)));
  return Geometry(std::move(pieces));
}

void measure_pieces(Attributes& pieces) {
  const Array instances = read(pieces, builtin::instance), scales = read(pieces, builtin::scale);
  Array radii(Type::Float, pieces.size());
  auto* out = radii.edit_plane<float>();
  parallel_for(pieces.size(), 16, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i)
      out[i] = bounding_radius(instances.object<Prototype>(i)->mesh, scales.view<Vector>()[i]);
  });
  pieces.set(builtin::radius.name, std::move(radii));
}

/// Depth cameras and scanners write nan where they saw nothing.
void warn_of_holes(const Geometry& geometry, const Source& source) {
  std::atomic<size_t> holes = 0;
  size_t total = 0;
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind) == 0) continue;
    const Array positions = read(geometry.find(kind)->points(), builtin::position);
    const View<Vector> places = positions.view<Vector>();
    total += positions.size();
    parallel_for(positions.size(), light_grain, [&](size_t begin, size_t end) {
      const auto is_suspect = [&](int axis) { return may_not_be_finite(positions.plane(axis), begin, end); };
      if (!is_suspect(0) && !is_suspect(1) && !is_suspect(2)) return;
      size_t count = 0;
      for (size_t i = begin; i < end; ++i) count += size_t(!is_finite(places[i]));
      holes += count;
    });
  }
  if (holes == 0) return;
  source.warn(fmt::format("the position is nan or infinite for {} of its {} points", holes.load(), total),
              "the tool clean_points removes them, as does delete with `selection: position * 0 != 0`");
}

/// Gives the file to `read`, and names it in the errors.
void parse(const std::string& path, const ReadOptions& options, Animation::Warnings* kept_warnings,
           FunctionRef<void(const Source&)> read) {
  const FileContents contents = read_file(path);
  try {
    if (contents.view().empty()) fail("it is empty");
    if (contents.view().starts_with("version https://git-lfs")) {
      throw Error("it is a Git LFS pointer, not the file itself", "run 'git lfs pull'");
    }
    if (contents.view().starts_with("\x1F\x8B") || contents.view().starts_with("PK\3\4")) {
      throw Error("it is a compressed archive or a workbook", "unpack it, or export it as plain text");
    }
    read({path, contents.view(), options, kept_warnings});
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read '{}': {}", path, error.what()), error.hint());
  }
}

const Format& checked_format(const std::string& path, const ReadOptions& options) {
  const Format* format = find_format(path);
  if (format == nullptr) {
    std::vector<std::string> known;
    for (const Format& each : formats) known.push_back("." + std::string(each.extension));
    throw Error(fmt::format("cannot read '{}': its extension is not that of a known format", path),
                "the formats are " + listed(known));
  }
  if (!std::isnormal(float(options.scale)) || options.scale < 0) {
    throw Error(fmt::format("the scale must be above zero and finite, not {}", options.scale),
                "to mirror or flatten geometry, use transform_geometry");
  }
  return *format;
}

/// From the file's objects, axes and units to those that are asked for.
Conversion conform(Geometry& geometry, const Format& format, const std::string& path,
                   const ReadOptions& options) {
  const Vector center = options.recenter ? recenter(geometry) : Vector{};
  if (const Component* mesh = geometry.find(ComponentKind::Mesh); mesh != nullptr && options.pieces) {
    geometry = cut_into_pieces(*mesh, path);
  }
  const bool y_up = (options.up == Up::Auto ? format.up : options.up) == Up::Y;
  for (const ComponentKind kind : all_components) {
    if (geometry.find(kind) == nullptr) continue;
    Component& component = geometry.edit(kind);
    convert(component, y_up, options.scale);
    if (has_instances(component)) measure_pieces(component.points());
  }
  return {center, y_up, options.scale};
}

Geometry read_at_rest(const std::string& path, const ReadOptions& options,
                      Animation::Warnings* kept_warnings) {
  const Format& format = checked_format(path, options);
  Geometry geometry;
  parse(path, options, kept_warnings, [&](const Source& source) {
    geometry = format.read(source);
    if (!options.exact && !source.has_finite_positions) warn_of_holes(geometry, source);
  });
  conform(geometry, format, path, options);
  return geometry;
}

class Still final : public Animation {
 public:
  Still(const std::string& path, const ReadOptions& options)
      : geometry_(read_at_rest(path, options, &warnings)) {}

 private:
  Geometry pose(float /*time*/, bool /*loops*/) const override { return geometry_; }

  Geometry geometry_;
};

}  // namespace

Geometry read_geometry(const std::string& path, const ReadOptions& options) {
  return read_at_rest(path, options, nullptr);
}

Geometry Animation::at(float time, bool loops) const {
  if (!std::isfinite(time)) fail("'at' is {}, and must be a finite number of seconds", time);
  for (const auto& [message, hint] : warnings) warn(message, hint);
  return pose(time, loops);
}

std::shared_ptr<const Animation> read_animation(const std::string& path, const std::string& clip,
                                                const ReadOptions& options) {
  if (clip == no_clip) return std::make_shared<const Still>(path, options);
  const Format& format = checked_format(path, options);
  if (format.read != read_gltf) {
    throw Error(fmt::format("cannot read '{}': it has no clip '{}', as only glTF and GLB files have clips",
                            path, clip),
                "leave `animation` out; for a file per frame, use `sequence: true`");
  }
  Animation::Warnings warnings;
  std::unique_ptr<Animation> animation;
  parse(path, options, &warnings, [&](const Source& source) {
    animation = read_gltf_animation(source, clip, [&](Geometry& geometry) {
      warn_of_holes(geometry, source);
      return conform(geometry, format, path, options);
    });
  });
  animation->warnings = std::move(warnings);
  return animation;
}

bool can_read(const std::string& path) { return find_format(path) != nullptr; }

}  // namespace scree::io
