// Cutting one face of very many corners into triangles, against ten faces of a tenth as many.
#include <numbers>

#include "core/geometry/builtin.hpp"
#include "core/mesh/mesh.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

Vector polar(double radius, double angle) {
  return {float(radius * std::cos(angle)), float(radius * std::sin(angle)), 0};
}

Vector circle(int i, int size) { return polar(0.5, 2 * std::numbers::pi * i / size); }

Vector comb(int i, int size) {
  const int width = (size - 3) / 2;
  if (i < 2) return {float(i * width), -1, 0};
  const int from_end = size - 1 - i, column = from_end / 2;
  return {float(column), (from_end + 1) % 4 < 2 ? 0.0F : 9.0F, 0};
}

Vector spiral(int i, int size) {
  const double angle = std::numbers::pi / 32 * std::min(i, size - 1 - i);
  return polar(angle + (i < size / 2 ? 5 : 2), angle);
}

template <Vector (*corner)(int, int)>
class BigFace final : public Workload {
 public:
  explicit BigFace(const Setup& setup) : whole_(face(int(setup.size))), tenth_(face(int(setup.size) / 10)) {}

  double run_graph() override {
    return timed([&] { triangles_ = triangulate(whole_); });
  }

  double run_baseline() override {
    return timed([&] {
      for (int i = 0; i < 10; ++i) triangulate(tenth_);
    });
  }

  void check() override {
    const Array positions = read(whole_.points(), builtin::position);
    double net = 0, covered = 0;
    for (const Triangle& triangle : triangles_) {
      const auto at = [&](int k, int axis) {
        return double(positions.plane<float>(axis)[triangle.points[k]]);
      };
      const double area =
          (at(1, 0) - at(0, 0)) * (at(2, 1) - at(0, 1)) - (at(1, 1) - at(0, 1)) * (at(2, 0) - at(0, 0));
      net += area;
      covered += std::abs(area);
    }
    require(covered <= net * (1 + 1e-6), "triangles overlap");
  }

 private:
  static Component face(int size) {
    std::vector<Vector> outline(size);
    for (int i = 0; i < size; ++i) outline[i] = corner(i, size);
    return make_mesh(Array::of(outline), Array::filled(1, size), Array::counting(size));
  }

  Component whole_, tenth_;
  std::vector<Triangle> triangles_;
};

template <Vector (*corner)(int, int)>
Registration big_face(const char* name) {
  // From 100,000 corners on, so that both sides are past what ear clipping takes. n log n gives 1.2.
  return Registration::of<BigFace<corner>>(
      {.name = name, .baseline = "a tenth, ten times", .target = 1.2, .size = 1'000'000, .rounds = 3});
}

const Registration registrations[] = {big_face<circle>("face_circle"), big_face<comb>("face_comb"),
                                      big_face<spiral>("face_spiral")};

}  // namespace
}  // namespace scree::bench
