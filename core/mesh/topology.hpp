// How a component's elements lie against each other.
#pragma once

#include <algorithm>
#include <span>

#include "core/geometry/geometry.hpp"

namespace scree {

/// Indices that may be shared, and that nothing writes.
class Indices {
 public:
  Indices(Buffer buffer, size_t size) : buffer_(std::move(buffer)), size_(size) {}

  size_t size() const { return size_; }
  const int32_t* begin() const { return buffer_.data<int32_t>(); }
  const int32_t* end() const { return begin() + size_; }
  int32_t operator[](size_t i) const { return begin()[i]; }

 private:
  Buffer buffer_;
  size_t size_;
};

/// For each element of one domain, the elements of another that it touches.
class Adjacency {
 public:
  /// `for_each(visit)` calls visit(element, touched) for every such pair, of which there are at most `most`.
  template <class ForEach>
  static Adjacency collect(size_t size, size_t most, const ForEach& for_each) {
    Adjacency result(Buffer((size + 2) * sizeof(size_t) + most * sizeof(int32_t)), size);
    auto* starts = result.buffer_.data<size_t>();
    auto* touched = reinterpret_cast<int32_t*>(starts + size + 2);
    std::fill_n(starts, size + 2, 0);
    for_each([&](int32_t element, int32_t) { ++starts[size_t(element) + 2]; });
    for (size_t i = 2; i < size + 2; ++i) starts[i] += starts[i - 1];
    for_each([&](int32_t element, int32_t other) { touched[starts[size_t(element) + 1]++] = other; });
    return result;
  }

  std::span<const int32_t> of(size_t element) const {
    const auto* starts = buffer_.data<size_t>();
    return {reinterpret_cast<const int32_t*>(starts + size_ + 2) + starts[element],
            starts[element + 1] - starts[element]};
  }

 private:
  friend class Topology;
  Adjacency(Buffer buffer, size_t size) : buffer_(std::move(buffer)), size_(size) {}

  Buffer buffer_;
  size_t size_;
};

/// A view of the component as it was when the view was made, which is cheap. Each table is computed when it
/// is first asked for and kept with the arrays that it comes from. So it serves every thread and every copy
/// of the mesh, however the points move, until those arrays change.
class Topology {
 public:
  explicit Topology(const Component& component);

  int32_t face_count() const { return static_cast<int32_t>(counts_.size()); }
  /// Where each face's corners start, and last the number of corners.
  const Indices& face_starts() const { return starts_; }
  std::span<const int32_t> corner_points() const { return corner_points_.ints(); }
  std::span<const int32_t> points_of(size_t face) const {
    return corner_points().subspan(starts_[face], starts_[face + 1] - starts_[face]);
  }

  int32_t next(size_t face, int32_t corner) const {
    return corner + 1 < starts_[face + 1] ? corner + 1 : starts_[face];
  }
  int32_t previous(size_t face, int32_t corner) const {
    return (corner > starts_[face] ? corner : starts_[face + 1]) - 1;
  }
  /// Calls `visit(face, corner, next corner)` for each corner in order. It can be canceled.
  template <class Visit>
  void for_each_side(const Visit& visit) const {
    for (int32_t face = 0; face < face_count(); ++face) {
      if (face % 16384 == 0) poll();
      for (int32_t corner = starts_[face]; corner < starts_[face + 1]; ++corner)
        visit(face, corner, next(face, corner));
    }
  }

  Indices corner_faces() const;
  /// The edge from each corner to the next, or -1.
  Indices corner_edges() const;
  /// In the order of the edges.
  Adjacency point_edges() const;

 private:
  static void poll();

  size_t point_count_;
  Array counts_, corner_points_, first_ends_, second_ends_;
  Indices starts_;
};

}  // namespace scree
