// The weights are those of OpenSubdiv's schemes. Its refiner is not used, as the mesh already has the tables
// that it would build, on one thread. A level is two edits: the first adds the middles of the faces, so that
// the second can refer to each as one point, however many corners the face has.
#include "core/mesh/subdivide.hpp"

#include <opensubdiv/sdc/catmarkScheme.h>

#include "core/base/parallel.hpp"
#include "core/mesh/loops.hpp"
#include "core/mesh/measure.hpp"

namespace scree {
namespace {

using OpenSubdiv::Sdc::Crease;
using Scheme = OpenSubdiv::Sdc::Scheme<OpenSubdiv::Sdc::SCHEME_CATMARK>;

constexpr size_t subdivision_grain = light_grain / 4;
/// OpenSubdiv keeps a point's weights on the stack. One with more edges than this stays where it is.
constexpr size_t most_edges = 8192;

/// The weights of a new point, as OpenSubdiv fills them in.
struct Mask {
  using Weight = float;
  int GetNumVertexWeights() const { return counts[0]; }
  int GetNumEdgeWeights() const { return counts[1]; }
  int GetNumFaceWeights() const { return counts[2]; }
  void SetNumVertexWeights(int count) { counts[0] = count; }
  void SetNumEdgeWeights(int count) { counts[1] = count; }
  void SetNumFaceWeights(int count) { counts[2] = count; }
  float& VertexWeight(int i) const { return of_points[i]; }
  float& EdgeWeight(int i) const { return of_edges[i]; }
  float& FaceWeight(int i) const { return of_faces[i]; }
  static bool AreFaceWeightsForFaceCenters() { return true; }
  static void SetFaceWeightsForFaceCenters(bool /*unused*/) {}

  float *of_points, *of_edges, *of_faces;
  std::array<int, 3> counts{};
};

/// An edge between two faces, as OpenSubdiv asks about it.
struct EdgeSurroundings {
  static int GetNumFaces() { return 2; }
  float GetSharpness() const { return sharpness; }
  // Only for creasing methods and rules for triangles that are not used here.
  static void GetChildSharpnesses(const Crease& /*crease*/, float* out) { out[0] = out[1] = 0; }
  static void GetNumVerticesPerFace(int* out) { out[0] = out[1] = 4; }

  float sharpness;
};

/// A point, as OpenSubdiv asks about it.
struct PointSurroundings {
  int GetNumEdges() const { return static_cast<int>(edges.size()); }
  int GetNumFaces() const { return face_count; }
  float GetSharpness() const { return own_sharpness; }
  float GetChildSharpness(const Crease& crease) const {
    return crease.SubdivideUniformSharpness(own_sharpness);
  }
  float* GetSharpnessPerEdge(float* out) const {
    for (size_t i = 0; i < edges.size(); ++i) out[i] = sharpness[edges[i]];
    return out;
  }
  float* GetChildSharpnessPerEdge(const Crease& crease, float* out) const {
    for (size_t i = 0; i < edges.size(); ++i) out[i] = crease.SubdivideUniformSharpness(sharpness[edges[i]]);
    return out;
  }

  std::span<const int32_t> edges;
  int face_count;
  const float* sharpness;
  float own_sharpness;
};

/// As in Blender, a point with only two edges is as sharp as the softer one, so that a creased border keeps
/// its corners. Empty if nothing is creased.
std::vector<float> point_sharpness(const MeshView& mesh, const List<float>& sharpness) {
  if (std::ranges::all_of(sharpness, [](float edge) { return edge == 0; })) return {};
  const Adjacency point_edges = mesh.topology.point_edges();
  std::vector<float> points(mesh.point_count);
  for_each_index(points.size(), [&](int32_t point) {
    const auto edges = point_edges.of(point);
    if (edges.size() == 2) points[point] = std::min(sharpness[edges[0]], sharpness[edges[1]]);
  });
  return points;
}

/// Uninitialized but for `starts`. Element i has `size_of(i)` origins.
template <class SizeOf>
Sources blends(size_t count, const SizeOf& size_of) {
  check_element_count(double(count));
  Sources sources{.starts = List<int32_t>(count + 1)};
  size_t total = 0;
  for_each_index(count, [&](int32_t i) {
    sources.starts[i] = static_cast<int32_t>(total);
    total += size_of(i);
  });
  check_element_count(double(total));
  sources.starts[count] = static_cast<int32_t>(total);
  sources.indices.resize(total);
  sources.weights.resize(total);
  return sources;
}

/// Makes the element the mean of its origins, and gives those to be filled in.
int32_t* mean_at(const Sources& sources, size_t element) {
  const int32_t first = sources.starts[element], count = sources.starts[element + 1] - first;
  std::fill_n(&sources.weights[first], count, 1 / float(count));
  return &sources.indices[first];
}

/// The points are the old ones, then one for each face, then one for each edge.
class Level {
 public:
  Level(const Component& mesh, const Subdivision& how, std::span<const float> point_sharpness)
      : mesh_(mesh),
        how_(how),
        point_sharpness_(point_sharpness),
        corner_edges_(mesh_.topology.corner_edges()),
        first_of_edges_(mesh_.point_count + mesh_.face_count()) {
    check_element_count(double(mesh_.point_count) + mesh_.face_count() + mesh_.edge_count());
  }

  /// The corners are the old ones, then the middle of each one's side, then the middle of each face.
  MeshEdit add_middles() const {
    MeshEdit edit;
    const int32_t point_count = mesh_.point_count, corner_count = mesh_.corner_count();
    const Sources& points = edit[Domain::Point].emplace(blends(first_of_edges_, [&](int32_t i) {
      return i < point_count ? 1 : mesh_.points_of(i - point_count).size();
    }));
    const Sources& corners =
        edit[Domain::Corner].emplace(blends(2 * size_t(corner_count) + mesh_.face_count(), [&](int32_t i) {
          return i < corner_count       ? 1
                 : i < 2 * corner_count ? 2
                                        : mesh_.points_of(i - 2 * corner_count).size();
        }));
    // Nothing reads them before the second edit replaces them.
    edit.set(builtin::corner_point, Array::filled(corners.size(), 0));
    parallel_for(point_count, light_grain, [&](size_t begin, size_t end) {
      for (size_t point = begin; point < end; ++point) *mean_at(points, point) = static_cast<int32_t>(point);
    });
    parallel_for(mesh_.face_count(), subdivision_grain, [&](size_t begin, size_t end) {
      for (size_t face = begin; face < end; ++face) {
        std::ranges::copy(mesh_.points_of(face), mean_at(points, point_count + face));
        int32_t* all = mean_at(corners, 2 * size_t(corner_count) + face);
        mesh_.for_each_side(face, [&](int32_t corner, int32_t next) {
          *all++ = *mean_at(corners, corner) = corner;
          std::ranges::copy(std::array{corner, next}, mean_at(corners, corner_count + corner));
        });
      }
    });
    return edit;
  }

  /// Replaces `sharpness` by that of the new edges.
  MeshEdit make_quads(List<float>& sharpness) const {
    MeshEdit edit;
    edit[Domain::Point] = how_.smooth ? smooth_points(sharpness) : halfway_points();
    edit[Domain::Point]->continued = first_of_edges_;
    add_faces(edit);
    add_edges(edit);
    if (!how_.smooth) return edit;
    const List<int32_t>& sources = edit[Domain::Edge]->indices;
    List<float> next(sources.size());
    for_each_index(next.size(), [&](int32_t edge) {
      next[edge] = sources[edge] < 0 ? 0 : Crease().SubdivideUniformSharpness(sharpness[sources[edge]]);
    });
    sharpness = std::move(next);
    return edit;
  }

 private:
  int32_t middle_of_side(int32_t corner) const {
    return corner_edges_[corner] < 0 ? mesh_.corner_points[corner] : first_of_edges_ + corner_edges_[corner];
  }

  Sources halfway_points() const {
    Sources points = blends(size_t(first_of_edges_) + mesh_.edge_count(),
                            [&](int32_t i) { return i < first_of_edges_ ? 1 : 2; });
    for_each_index(first_of_edges_, [&](int32_t point) { *mean_at(points, point) = point; });
    for_each_index(mesh_.edge_count(), [&](int32_t edge) {
      std::ranges::copy(std::array{mesh_.first_ends[edge], mesh_.second_ends[edge]},
                        mean_at(points, first_of_edges_ + edge));
    });
    return points;
  }

  /// Borders, and edges at which the faces are no single surface, become fully sharp.
  Sources smooth_points(const List<float>& sharpness) const {
    const List<EdgeUse> uses = edge_uses(mesh_);
    for_each_index(uses.size(), [&](int32_t edge) {
      if (uses[edge].count != 2 || uses[edge].net != 0) sharpness[edge] = Crease::SHARPNESS_INFINITE;
    });
    const Indices corner_faces = mesh_.topology.corner_faces();
    const Adjacency point_edges = mesh_.topology.point_edges();
    const Adjacency point_faces =
        Adjacency::collect(mesh_.point_count, mesh_.corner_count(), [&](const auto& visit) {
          for_each_index(mesh_.corner_count(),
                         [&](int32_t corner) { visit(mesh_.corner_points[corner], corner_faces[corner]); });
        });
    Sources points = blends(size_t(first_of_edges_) + mesh_.edge_count(), [&](int32_t i) -> size_t {
      if (i < mesh_.point_count) return 1 + point_edges.of(i).size() + point_faces.of(i).size();
      return i < first_of_edges_ ? 1 : sharpness[i - first_of_edges_] < 1 ? 4 : 2;
    });
    const Scheme scheme;
    parallel_for(points.size(), subdivision_grain, [&](size_t begin, size_t end) {
      for (auto point = static_cast<int32_t>(begin); point < static_cast<int32_t>(end); ++point) {
        int32_t* origins = mean_at(points, point);
        float* weights = &points.weights[points.starts[point]];
        if (const int32_t edge = point - first_of_edges_; edge >= 0) {
          origins[0] = mesh_.first_ends[edge];
          origins[1] = mesh_.second_ends[edge];
          if (sharpness[edge] >= 1) continue;
          for (int i = 0; i < 2; ++i)
            origins[2 + i] = mesh_.point_count + corner_faces[uses[edge].corners[i]];
          Mask mask{weights, nullptr, weights + 2};
          scheme.ComputeEdgeVertexMask(EdgeSurroundings{sharpness[edge]}, mask);
          continue;
        }
        *origins++ = point;
        if (point >= mesh_.point_count) continue;
        const auto edges = point_edges.of(point), faces = point_faces.of(point);
        size_t borders = 0;
        for (const int32_t edge : edges) {
          *origins++ = mesh_.first_ends[edge] == point ? mesh_.second_ends[edge] : mesh_.first_ends[edge];
          borders += Crease::IsInfinite(sharpness[edge]) ? 1 : 0;
        }
        for (const int32_t face : faces) *origins++ = mesh_.point_count + face;
        weights[0] = 1;
        std::fill_n(weights + 1, edges.size() + faces.size(), 0.0F);
        const bool has_rule = borders >= 2 || (edges.size() == faces.size() && !edges.empty());
        if (!has_rule || edges.size() > most_edges || (how_.keeps_corners && faces.size() == 1)) continue;
        Mask mask{weights, weights + 1, weights + 1 + edges.size()};
        const float own = size_t(point) < point_sharpness_.size() ? point_sharpness_[point] : 0;
        scheme.ComputeVertexVertexMask(
            PointSurroundings{edges, static_cast<int>(faces.size()), sharpness.data(), own}, mask);
      }
    });
    return points;
  }

  void add_faces(MeshEdit& edit) const {
    const int32_t count = mesh_.corner_count();
    edit.set(builtin::corner_count, Array::filled(count, 4));
    int32_t* points = edit.make(builtin::corner_point, 4 * size_t(count));
    const Sources& faces = edit[Domain::Face].emplace(Sources{.indices = List<int32_t>(count)});
    const Sources& corners =
        edit[Domain::Corner].emplace(Sources{.indices = List<int32_t>(4 * size_t(count))});
    parallel_for(mesh_.face_count(), subdivision_grain, [&](size_t begin, size_t end) {
      for (auto face = static_cast<int32_t>(begin); face < static_cast<int32_t>(end); ++face) {
        mesh_.for_each_side(face, [&](int32_t before, int32_t corner) {
          faces.indices[corner] = face;
          std::ranges::copy(std::array{mesh_.corner_points[corner], middle_of_side(corner),
                                       mesh_.point_count + face, middle_of_side(before)},
                            points + 4 * size_t(corner));
          std::ranges::copy(std::array{corner, count + corner, 2 * count + face, count + before},
                            &corners.indices[4 * size_t(corner)]);
        });
      }
    });
  }

  /// Two for each old edge, and then one from the middle of each side to that of its face.
  void add_edges(MeshEdit& edit) const {
    const size_t halves = 2 * size_t(mesh_.edge_count()), count = halves + mesh_.corner_count();
    int32_t *firsts = edit.make(builtin::point1, count), *seconds = edit.make(builtin::point2, count);
    const Sources& sources = edit[Domain::Edge].emplace(Sources{.indices = List<int32_t>(count)});
    const auto put = [&](size_t at, int32_t first, int32_t second, int32_t source) {
      firsts[at] = first;
      seconds[at] = second;
      sources.indices[at] = source;
    };
    parallel_for(mesh_.edge_count(), light_grain, [&](size_t begin, size_t end) {
      for (auto edge = static_cast<int32_t>(begin); edge < static_cast<int32_t>(end); ++edge) {
        put(2 * size_t(edge), mesh_.first_ends[edge], first_of_edges_ + edge, edge);
        put(2 * size_t(edge) + 1, first_of_edges_ + edge, mesh_.second_ends[edge], edge);
      }
    });
    std::atomic<bool> repeats = false;
    parallel_for(mesh_.face_count(), subdivision_grain, [&](size_t begin, size_t end) {
      for (auto face = static_cast<int32_t>(begin); face < static_cast<int32_t>(end); ++face) {
        mesh_.for_each_side(face, [&](int32_t corner, int32_t) {
          put(halves + corner, middle_of_side(corner), mesh_.point_count + face, -1);
        });
        if (has_repeats(mesh_.points_of(face))) repeats = true;
      }
    });
    if (!repeats) return;
    EdgeList edges(count);
    for_each_index(count,
                   [&](int32_t edge) { edges.add(firsts[edge], seconds[edge], sources.indices[edge]); });
    edges.finish(size_t(first_of_edges_) + mesh_.edge_count(), edit);
  }

  MeshView mesh_;
  Subdivision how_;
  /// Of the first points. The rest have none.
  std::span<const float> point_sharpness_;
  Indices corner_edges_;
  int32_t first_of_edges_;
};

}  // namespace

void subdivide(Component& mesh, const Subdivision& how, const Array& creases) {
  if (mesh.edges().size() == 0) return;
  const auto corner_count = double(std::max(mesh[Domain::Corner].size(), mesh.edges().size()));
  double words = 0;
  for (const Domain domain : all_domains) {
    for (const auto& entry : mesh[domain])
      words += plane_count(entry.array.type()) * (domain == Domain::Corner ? 1 : 0.3);
  }
  require_room_for_levels(how.levels, corner_count, 20 + 6 * words);

  List<float> sharpness(creases.size());
  for_each_index(creases.size(), [&](int32_t edge) {
    // Blender's scale, on which 1 stays sharp at any level.
    const float crease = creases.plane<float>()[edge];
    sharpness[edge] = crease > 0 ? std::min(crease * crease, 1.0F) * Crease::SHARPNESS_INFINITE : 0;
  });
  std::vector<float> points = point_sharpness(MeshView(mesh), sharpness);
  for (int i = 0; i < how.levels; ++i) {
    const Level level(mesh, how, points);
    apply(level.add_middles(), mesh);
    apply(level.make_quads(sharpness), mesh);
    for (float& point : points) point = Crease().SubdivideUniformSharpness(point);
  }
}

}  // namespace scree
