// An engine collides a body with each triangle or convex piece on its own, so the edge of a piece stops a
// body even where a neighbor lies flush against it. This finds those contacts. A contact's plane has the body
// on one side, so whatever lies wholly on its other side cannot be met from another direction.
//
// Engines share it, so it is all in the header.
#pragma once

#include <algorithm>
#include <optional>

#include "core/physics/rigid/patches.hpp"

namespace scree::physics {

/// The contacts of one body with what is not dynamic. Places are measured from its center of mass.
class Seams {
 public:
  /// The cosine of 30 degrees.
  static constexpr float alike = 0.866F;

  /// What becomes of a contact that lies behind the plane of another.
  struct Cover {
    /// Of that other one.
    Vector normal;
    float depth;
    /// Whether the two nearly agree. The faces may then bear weight where they overlap, along this normal.
    bool is_alike;
  };

  /// `inner_radius` is the body's.
  void reset(float inner_radius) {
    flush_ = std::clamp(inner_radius / 100, 5e-5F, 5e-4F);
    meetings_.clear();
    corners_.clear();
    planes_.clear();
  }

  /// `part` tells the body's convex parts apart. `point` is on the piece, `normal` leads out of it, and
  /// `face` has the corners of its face or edge there, if it has one. Contacts are numbered as they are
  /// added.
  void add(uint32_t part, Vector point, Vector normal, float depth, std::span<const Vector> face) {
    Meeting meeting{part, point, normal, depth, corners_.size()};
    Vector across;
    for (size_t i = 2; i < face.size(); ++i)
      across = across + cross(face[i - 1] - face[0], face[i] - face[0]);
    across = normalize(dot(across, normal) < 0 ? -across : across);
    meeting.on_face = dot(across, normal) > same_normal;
    // A face gives its plane more exactly than the search for the nearest points does.
    if (meeting.on_face) meeting.normal = across;
    meeting.level = dot(meeting.normal, meeting.on_face ? face[0] : point);
    for (const Vector corner : face) {
      const float height = dot(corner - point, normal);
      if (height >= 0 || height * height <= slant * slant * dot(corner - point, corner - point))
        corners_.push_back(corner);
    }
    meeting.end = corners_.size();

    const auto twin = std::ranges::find_if(planes_, [&](size_t known) {
      const Vector apart = meetings_[known].normal - meeting.normal;
      return meetings_[known].part == part && dot(apart, apart) < 1e-7F;
    });
    if (twin == planes_.end()) {
      planes_.push_back(meetings_.size());
    } else if (depth > meetings_[*twin].depth) {
      *twin = meetings_.size();
    }
    meetings_.push_back(meeting);
  }

  bool is_on_face(size_t contact) const { return meetings_[contact].on_face; }

  /// Nothing for a contact that is real.
  std::optional<Cover> cover_of(size_t contact) const {
    const Meeting& own = meetings_[contact];
    const Meeting* best = deepest_cover(own);
    if (best == nullptr) return std::nullopt;
    // That one may be with a seam too. Only a contact that is deeper still can stand in for it.
    for (const Meeting* next = nullptr;
         (next = deepest_cover(*best)) != nullptr && next->depth > best->depth;)
      best = next;
    return Cover{best->normal, best->depth, dot(best->normal, own.normal) > alike};
  }

 private:
  /// Corners that fall away from the contact's plane by no more than this slope are part of what was met.
  static constexpr float slant = 0.02F;

  struct Meeting {
    uint32_t part;
    Vector point, normal;
    float depth;
    /// The corners of the face, edge or tip that was met.
    size_t begin, end = 0;
    /// Of its plane, along the normal.
    float level = 0;
    bool on_face = false;
  };

  bool lies_behind(const Meeting& meeting, const Meeting& plane) const {
    const auto is_behind = [&](Vector corner) {
      const float reach = std::abs(corner.x) + std::abs(corner.y) + std::abs(corner.z);
      return dot(corner, plane.normal) - plane.level <= flush_ + 2e-6F * reach;
    };
    return is_behind(meeting.point) && std::all_of(corners_.begin() + ptrdiff_t(meeting.begin),
                                                   corners_.begin() + ptrdiff_t(meeting.end), is_behind);
  }

  bool covers(const Meeting& other, const Meeting& own) const {
    const float agreement = dot(other.normal, own.normal);
    if (agreement > same_normal || (own.on_face && agreement > alike)) return false;
    // Of two that lie behind each other, the deeper stays. The side of a piece that stands a hair proud of a
    // face may be the deeper one, and still goes.
    if (other.depth > own.depth) return lies_behind(own, other);
    return other.on_face && agreement <= alike && other.depth > own.depth - 2 * flush_ &&
           lies_behind(own, other) && !lies_behind(other, own);
  }

  const Meeting* deepest_cover(const Meeting& own) const {
    const Meeting* best = nullptr;
    for (const size_t plane : planes_) {
      const Meeting& other = meetings_[plane];
      if (other.part == own.part && (best == nullptr || other.depth > best->depth) && covers(other, own))
        best = &other;
    }
    return best;
  }

  /// Steps no higher than this count as flush.
  float flush_ = 0;
  std::vector<Meeting> meetings_;
  std::vector<Vector> corners_;
  /// For each part and normal, the deepest meeting.
  std::vector<size_t> planes_;
};

}  // namespace scree::physics
