#include "core/physics/rigid/glue/skin.hpp"

#include "core/base/parallel.hpp"
#include "core/mesh/mesh.hpp"
#include "core/physics/rigid/glue/masses.hpp"
#include "core/shape/rough.hpp"

namespace scree::physics {
namespace {

using Triangles = std::vector<std::array<Vector, 3>>;

Triangles triangles_of(const Component& mesh) {
  const Array positions = read(mesh.points(), builtin::position);
  Triangles triangles;
  for (const Triangle& triangle : triangulate(mesh)) {
    const auto [a, b, c] = triangle.points;
    triangles.push_back(
        {positions.view<Vector>()[a], positions.view<Vector>()[b], positions.view<Vector>()[c]});
  }
  return triangles;
}

/// What `make` gives for each row of the array's table that a selected element has.
template <class Make>
auto for_used_rows(const Array& array, std::span<const int32_t> selected, const Make& make) {
  std::vector<bool> is_used(array.table().size());
  for (const int32_t element : selected) is_used[array.plane()[element]] = true;
  std::vector<decltype(make(*array.table()[0]))> made(is_used.size());
  parallel_for(made.size(), 8, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      if (is_used[row] && array.table()[row]) made[row] = make(*array.table()[row]);
    }
  });
  return made;
}

struct Placing {
  void add_facets(const Triangles& triangles, std::vector<Facet>& facets) const {
    const bool mirrors = pose.scale.x * pose.scale.y * pose.scale.z < 0;
    for (const std::array<Vector, 3>& triangle : triangles) {
      Facet facet{{place(triangle[0]), place(triangle[mirrors ? 2 : 1]), place(triangle[mirrors ? 1 : 2])}};
      facet.normal =
          normalize(cross(facet.corners[1] - facet.corners[0], facet.corners[2] - facet.corners[0]));
      if (dot(facet.normal, facet.normal) > 0) facets.push_back(facet);
    }
  }
  Precise place(Vector point) const { return turned(pose.rotation, point * pose.scale) + pose.translation; }
  HalfSpace plane(const Shape::Part& part) const {
    const Vector up = part.rotation * Vector{0, 0, 1};
    const Precise normal = normalize(
        turned(pose.rotation, Vector{up.x / pose.scale.x, up.y / pose.scale.y, up.z / pose.scale.z}));
    return {normal, dot(normal, place(part.translation))};
  }

  Transform pose;
};

Convex convex_of(std::span<const Facet> facets) {
  Convex convex;
  for (const Facet& facet : facets) convex.bounds.add(facet.bounds());
  for (const Facet& facet : facets) {
    if (std::ranges::any_of(convex.sides,
                            [&](const HalfSpace& side) { return dot(side.normal, facet.normal) > 1 - 1e-9; }))
      continue;
    // The plane of a sliver may be far off, so each is moved out until it cuts nothing away.
    HalfSpace& side = convex.sides.emplace_back(HalfSpace{facet.normal, -INFINITY});
    for (const Facet& other : facets) {
      for (const Precise corner : other.corners) side.level = std::max(side.level, dot(side.normal, corner));
    }
  }
  return convex;
}

}  // namespace

std::vector<Skin> skins_of(const Attributes& bodies, std::span<const int32_t> selected) {
  const Array shapes = read(bodies, builtin::shape), instances = read(bodies, builtin::instance),
              positions = read(bodies, builtin::position), rotations = read(bodies, builtin::rotation),
              scales = read(bodies, builtin::scale);
  const std::vector<Triangles> pieces = for_used_rows(instances, selected, [](const Object& object) {
    const Component& mesh = static_cast<const Prototype&>(object).mesh;
    const Array* inside = mesh[Domain::Face].find("inside");
    return inside != nullptr && inside->type() == Type::Bool ? triangles_of(flattened(mesh)) : Triangles();
  });
  const std::vector<std::vector<Triangles>> parts = for_used_rows(shapes, selected, [](const Object& object) {
    std::vector<Triangles> all;
    for (const Shape::Part& part : static_cast<const Shape&>(object).parts)
      all.push_back(triangles_of(shape_mesh(Shape({part}))));
    return all;
  });
  size_t count = 0;
  for (const int32_t body : selected) {
    count += pieces[instances.plane()[body]].size();
    for (const Triangles& part : parts[shapes.plane()[body]]) count += part.size();
  }
  constexpr size_t bytes_per_facet = 200;
  require_memory(count * bytes_per_facet);

  std::vector<Skin> skins(selected.size());
  parallel_for(skins.size(), 16, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const int32_t body = selected[i];
      const Placing placing{{positions.view<Vector>()[body], normalize(rotations.view<Rotation>()[body]),
                             scales.view<Vector>()[body]}};
      Skin& skin = skins[i];
      const std::vector<Triangles>& own = parts[shapes.plane()[body]];
      for (size_t number = 0; number < own.size(); ++number) {
        const Shape::Part& part = shapes.object<Shape>(body)->parts[number];
        const size_t first = skin.facets.size();
        if (part.kind == Shape::Kind::Plane) {
          skin.planes.push_back(placing.plane(part));
          continue;
        }
        placing.add_facets(own[number], skin.facets);
        skin.is_two_sided = skin.is_two_sided || part.kind == Shape::Kind::Mesh;
        if (part.kind != Shape::Kind::Mesh && skin.facets.size() > first)
          skin.solids.push_back(convex_of(std::span(skin.facets).subspan(first)));
      }
      if (const Triangles& piece = pieces[instances.plane()[body]]; !piece.empty()) {
        skin.facets.clear();
        placing.add_facets(piece, skin.facets);
      }
      std::vector<Box> boxes;
      for (const Facet& facet : skin.facets) boxes.push_back(facet.bounds());
      const bool is_sound = is_finite(placing.pose.translation + placing.pose.scale) &&
                            std::isfinite(placing.pose.rotation.w) &&
                            std::ranges::all_of(boxes, [](const Box& box) {
                              return length(box.low) + length(box.high) < 1e10F;
                            });
      if (!is_sound)
        fail("the pose or the size of {} is not finite, or is too large", body_label(bodies, body));
      skin.tree = OverlapTree(boxes);
    }
  });
  return skins;
}

}  // namespace scree::physics
