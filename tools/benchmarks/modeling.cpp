// The modeling nodes on a wavy sheet of quads with texture coordinates, against the same nodes in Blender and
// against the libraries that they wrap.
#include <meshoptimizer.h>
#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include "core/curves/curves.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/primitives.hpp"
#include "core/mesh/qhull.hpp"
#include "tools/benchmarks/blender.hpp"

namespace scree::bench {
namespace {

namespace far = OpenSubdiv::Far;

std::vector<Vector> vectors_of(const Array& array) {
  std::vector<Vector> vectors(array.size());
  for (size_t i = 0; i < vectors.size(); ++i) vectors[i] = array.view<Vector>()[i];
  return vectors;
}

std::vector<Vector> positions_of(const Component& mesh) {
  return vectors_of(read(mesh.points(), builtin::position));
}

int columns_for(size_t faces) { return int(std::lround(std::sqrt(double(faces)))); }

/// With `apart`, each face has points of its own.
Component sheet(size_t faces, bool apart = false) {
  const int columns = columns_for(faces);
  Component mesh = make_grid(float(columns), float(columns), columns, columns);
  std::vector<Vector> points = positions_of(mesh);
  for (Vector& p : points) p.z = std::sin(p.x / 7) * std::cos(p.y / 5);
  mesh.points().set(builtin::position.name, Array::of(points));
  if (!apart) return mesh;
  const Array corners = read(mesh[Domain::Corner], builtin::corner_point);
  Component loose =
      make_mesh(gather(Array::of(points), corners.ints()), read(mesh[Domain::Face], builtin::corner_count),
                Array::counting(corners.size()));
  loose[Domain::Corner].set(uv_attribute, *mesh[Domain::Corner].find(uv_attribute));
  return loose;
}

/// Wavy strands of 100 points, which give that many faces with 12 round each.
Component strands(size_t faces) {
  constexpr size_t size = 100;
  const auto side = size_t(columns_for(faces)), count = side * side / 12 / (size - 1);
  std::vector<Vector> points;
  for (size_t strand = 0; strand < count; ++strand) {
    for (size_t i = 0; i < size; ++i)
      points.push_back({float(strand) + std::sin(float(i) / 7), std::cos(float(i) / 5), float(i)});
  }
  return make_curves(Attributes(points.size(), {{"position", Array::of(points)}}),
                     Array::filled(count, int32_t{size}), Array::filled(count, false));
}

class NodeWorkload : public Workload {
 public:
  NodeWorkload(const Setup& setup, Component mesh, const std::string& node) : mesh_(std::move(mesh)) {
    load(setup,
         fmt::format(
             "scree: 1\ninputs: {{mesh: {{type: geometry}}}}\noutputs: {{out: {{{}: $mesh, type: {}}}}}",
             mesh_.kind == ComponentKind::Curves ? "curves" : "geometry", node));
  }

  double run_graph() override {
    // An empty frame between two makes the node run again, and frees what it made.
    instance_->set_input("mesh", Geometry());
    next_frame();
    // Fresh arrays of indices, so that no table of the topology is left from the last pass.
    Component fresh = mesh_;
    for (const Builtin* attribute :
         {&builtin::corner_count, &builtin::corner_point, &builtin::point1, &builtin::point_count}) {
      if (Array* stored = fresh[attribute->domain].find(attribute->name)) stored->edit_plane();
    }
    instance_->set_input("mesh", Geometry(std::move(fresh)));
    return next_frame();
  }

 protected:
  const Component& result() const { return *instance_->output("out").geometry().find(ComponentKind::Mesh); }

  Component mesh_;
};

class AgainstBlender final : public NodeWorkload {
 public:
  AgainstBlender(const Setup& setup, const std::string& node, const std::string& theirs)
      : NodeWorkload(
            setup,
            node == "curves_to_mesh" ? strands(setup.size) : sheet(setup.size, node == "merge_by_distance"),
            node),
        threads_(setup.threads),
        words_(fmt::format("{} {}", theirs, columns_for(setup.size))) {}

  double run_baseline() override {
    // Blender warms itself up, so the untimed round need not start it.
    if (!std::exchange(is_warm_, true)) return 1;
    double seconds = 0;
    run_in_blender("modeling_in_blender.py", threads_, words_) >> seconds >> points_ >> faces_;
    return seconds;
  }

  void check() override {
    require(result().points().size() == points_ && result()[Domain::Face].size() == faces_,
            "the numbers of elements");
  }

 private:
  int threads_;
  std::string words_;
  bool is_warm_ = false;
  size_t points_ = 0, faces_ = 0;
};

/// Two levels, with the texture coordinates, up to the arrays of the finest mesh but for its edges.
class Subdivide final : public NodeWorkload {
 public:
  explicit Subdivide(const Setup& setup)
      : NodeWorkload(setup, sheet(setup.size / 16), "subdivide, levels: 2") {}

  double run_baseline() override {
    const Array counts = read(mesh_[Domain::Face], builtin::corner_count),
                corners = read(mesh_[Domain::Corner], builtin::corner_point);
    const auto primvars = [](const Array& array) {
      std::vector<Primvar> values;
      for (const Vector value : vectors_of(array)) values.push_back({value});
      return values;
    };
    points_ = primvars(read(mesh_.points(), builtin::position));
    // The sheet has no seams, so it has one texture coordinate for each point, which is OpenSubdiv's easiest
    // case.
    std::vector<Primvar> uvs = points_;
    return timed([&] {
      const far::TopologyDescriptor::FVarChannel channel = [&] {
        far::TopologyDescriptor::FVarChannel made;
        made.numValues = int(uvs.size());
        made.valueIndices = corners.ints().data();
        return made;
      }();
      far::TopologyDescriptor faces;
      faces.numVertices = int(points_.size());
      faces.numFaces = int(counts.size());
      faces.numVertsPerFace = counts.ints().data();
      faces.vertIndicesPerFace = corners.ints().data();
      faces.numFVarChannels = 1;
      faces.fvarChannels = &channel;
      OpenSubdiv::Sdc::Options options;
      options.SetVtxBoundaryInterpolation(OpenSubdiv::Sdc::Options::VTX_BOUNDARY_EDGE_ONLY);
      using Factory = far::TopologyRefinerFactory<far::TopologyDescriptor>;
      const std::unique_ptr<far::TopologyRefiner> refiner(
          Factory::Create(faces, {OpenSubdiv::Sdc::SCHEME_CATMARK, options}));
      far::TopologyRefiner::UniformOptions uniform(2);
      uniform.fullTopologyInLastLevel = true;
      refiner->RefineUniform(uniform);
      for (int level = 1; level <= 2; ++level) {
        std::vector<Primvar> finer(refiner->GetLevel(level).GetNumVertices()),
            finer_uvs(refiner->GetLevel(level).GetNumFVarValues());
        far::PrimvarRefiner(*refiner).Interpolate(level, points_, finer);
        far::PrimvarRefiner(*refiner).InterpolateFaceVarying(level, uvs, finer_uvs);
        points_ = std::move(finer);
        uvs = std::move(finer_uvs);
      }
    });
  }

  void check() override {
    const std::vector<Vector> ours = positions_of(result());
    require(ours.size() == points_.size(), "the number of points");
    double difference = 0;
    for (size_t i = 0; i < ours.size(); ++i)
      difference += std::pow(ours[i].z, 2) - std::pow(points_[i].value.z, 2);
    require(std::abs(difference) < 1e-6 * double(ours.size()), "the heights");
  }

 private:
  struct Primvar {
    void Clear() { value = {}; }
    void AddWithWeight(const Primvar& other, float weight) { value = value + other.value * weight; }
    Vector value;
  };
  std::vector<Primvar> points_;
};

/// The baseline starts from triangles, and gives only their indices.
class Simplify final : public NodeWorkload {
 public:
  explicit Simplify(const Setup& setup)
      : NodeWorkload(setup, sheet(setup.size), "simplify, ratio: 0.1"), points_(positions_of(mesh_)) {
    for (const Triangle& triangle : triangulate(mesh_))
      indices_.insert(indices_.end(), triangle.points.begin(), triangle.points.end());
  }

  double run_baseline() override {
    return timed([&] {
      std::vector<unsigned> fewer(indices_.size());
      count_ =
          meshopt_simplify(fewer.data(), indices_.data(), indices_.size(), &points_[0].x, points_.size(),
                           sizeof(Vector), indices_.size() / 10, 1e9F, meshopt_SimplifyLockBorder, nullptr);
    });
  }

  void check() override {
    require(std::abs(double(result()[Domain::Corner].size()) / double(count_) - 1) < 0.01,
            "the number of triangles");
  }

 private:
  std::vector<Vector> points_;
  std::vector<unsigned> indices_;
  size_t count_ = 0;
};

/// The sheet is rolled into a lumpy ball. Both sides start from floats.
class Hull final : public NodeWorkload {
 public:
  explicit Hull(const Setup& setup) : NodeWorkload(setup, sheet(setup.size), "convex_hull") {
    std::vector<Vector> points = positions_of(mesh_);
    const auto width = float(columns_for(setup.size));
    for (Vector& p : points) {
      const float around = 6 * p.x / width, up = 3 * p.y / width;
      p = Vector{std::cos(around) * std::cos(up), std::sin(around) * std::cos(up), std::sin(up)} *
          (1 + p.z / 20);
    }
    mesh_.points().set(builtin::position.name, Array::of(points));
  }

  double run_baseline() override {
    const std::vector<Vector> points = positions_of(mesh_);
    return timed([&] {
      std::vector<double> coordinates(&points[0].x, &points[0].x + 3 * points.size());
      count_ = Qhull(coordinates, "qhull").corners().size();
    });
  }

  void check() override { require(result().points().size() == count_, "the number of points"); }

 private:
  size_t count_ = 0;
};

constexpr size_t million = 1'000'000;

Registration against_blender(const char* name, const char* node, const char* theirs) {
  return Registration::all().emplace_back(
      Description{.name = name, .baseline = "Blender", .target = 1.0 / 3, .size = million, .rounds = 3},
      [=](const Setup& setup) { return std::make_unique<AgainstBlender>(setup, node, theirs); });
}

const Registration registrations[] = {
    against_blender("mesh_extrude", "extrude", "GeometryNodeExtrudeMesh"),
    against_blender("mesh_extrude_each", "extrude, individual: true", "GeometryNodeExtrudeMesh:individual"),
    against_blender("mesh_merge", "merge_by_distance", "GeometryNodeMergeByDistance"),
    against_blender("mesh_triangulate", "triangulate", "GeometryNodeTriangulate"),
    against_blender("curves_to_mesh", "curves_to_mesh", "GeometryNodeCurveToMesh"),
    Registration::of<Subdivide>(
        {.name = "mesh_subdivide", .baseline = "OpenSubdiv", .target = 1.2, .size = million}),
    Registration::of<Simplify>(
        {.name = "mesh_simplify", .baseline = "meshoptimizer", .target = 1.2, .size = million, .rounds = 3}),
    Registration::of<Hull>(
        {.name = "mesh_hull", .baseline = "Qhull", .target = 1.2, .size = million, .rounds = 3})};

}  // namespace
}  // namespace scree::bench
