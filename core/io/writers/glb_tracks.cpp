#include "core/io/writers/glb_tracks.hpp"

#include "core/base/cancel_poll.hpp"
#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/conventions.hpp"

namespace scree::io {
namespace {

using Use = GlbFile::Use;

/// Tracks are gathered from the frames in batches of this many poses.
constexpr size_t poses_per_batch = size_t{1} << 19U;

/// In glTF's axes. Its scale is zero where the point is absent.
struct Pose {
  Vector translation;
  Rotation rotation;
  Vector scale;
  bool present = false;
};

struct Sighting {
  size_t track;
  Pose pose;
};

struct Track {
  size_t first, last;
  std::string name;
  /// The node's mesh and extras, as CBOR, which is far smaller than their tree.
  std::vector<uint8_t> members;
  Color color;
};

Json json_value(const Array& array, size_t i) {
  auto numbers = std::bit_cast<std::array<float, 4>>(array.words(i));
  std::ranges::replace_if(numbers, [](float number) { return !std::isfinite(number); }, 0.0F);
  switch (array.type()) {
    case Type::String: return array.text(i);
    case Type::Bool: return bool(array.view<bool>()[i]);
    case Type::Int: return array.ints()[i];
    case Type::Float: return numbers[0];
    default: return std::vector(numbers.begin(), numbers.begin() + plane_count(array.type()));
  }
}

template <class T>
auto numbers_of(T value) {
  return std::bit_cast<std::array<float, sizeof(T) / sizeof(float)>>(value);
}

bool can_show(const Pose& pose) {
  const Rotation r = pose.rotation;
  return is_finite(pose.translation) && is_finite(pose.scale) &&
         std::abs(r.x * r.x + r.y * r.y + r.z * r.z + r.w * r.w - 1) < 1e-4F;
}

/// Gives an absent point the pose it last had, and each rotation the sign nearer to the one before.
void make_continuous(std::span<Pose> poses) {
  const auto first = std::ranges::find(poses, true, &Pose::present);
  Pose before = first != poses.end() ? *first : Pose();
  for (Pose& pose : poses) {
    if (!pose.present) pose = {before.translation, before.rotation};
    const Rotation a = before.rotation, b = pose.rotation;
    if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0) pose.rotation = {-b.x, -b.y, -b.z, -b.w};
    before = pose;
  }
}

class Tracks {
 public:
  Tracks(GlbFile& file, Recording& recording, FunctionRef<Component(const Geometry&)> select)
      : file_(file),
        recording_(recording),
        select_(select),
        timeline_(file, recording),
        spool_(file.output.path) {}

  void write() {
    for (size_t frame = 0; frame < recording_.size(); ++frame) find_tracks(frame);
    for (size_t begin = 0, end = 0; begin < tracks_.size(); begin = end) {
      size_t poses = 0;
      for (; end < tracks_.size() && poses < poses_per_batch; ++end)
        poses += tracks_[end].last - tracks_[end].first + 1;
      require_memory(track_bytes_ + poses * sizeof(Pose));
      write_batch(begin, end);
    }
  }

 private:
  /// A point that shows another mesh starts another track, as does each further point with the same id.
  static std::vector<uint64_t> keys_of(const Attributes& points) {
    const Array ids = read(points, builtin::id), instances = read(points, builtin::instance);
    std::unordered_map<uint64_t, uint64_t> repeats;
    std::vector<uint64_t> keys;
    CancelPoll poll;
    for (size_t i = 0; i < points.size(); ++i) {
      poll();
      const uint64_t key = hash_combine(ids.plane()[i], reinterpret_cast<uintptr_t>(instances.object(i)));
      keys.push_back(hash_combine(key, repeats[key]++));
    }
    return keys;
  }

  std::vector<uint8_t> members_of(const Attributes& points, size_t i, const Prototype* prototype, Color color,
                                  int32_t id) {
    const int mesh =
        prototype != nullptr
            ? meshes_.try_emplace(identity_of(*prototype), file_, *prototype).first->second.index(color)
            : -1;
    Json members{{"extras", {{"id", id}}}};
    if (mesh >= 0) members["mesh"] = mesh;
    for (const auto& [name, array] : points) {
      if (!is_private(name) && find_builtin(name) == nullptr) members["extras"][name] = json_value(array, i);
    }
    return Json::to_cbor(members);
  }

  void find_tracks(size_t frame) {
    const Component component = select_(recording_.load(frame));
    const Attributes& points = component.points();
    const Array names = read(points, builtin::name), ids = read(points, builtin::id);
    const Array colors = read(points, builtin::color), instances = read(points, builtin::instance);
    constexpr size_t bytes_per_key = 64;
    require_memory(track_bytes_ + points.size() * (bytes_per_key + sizeof(Sighting)));
    const Array positions = read(points, builtin::position), rotations = read(points, builtin::rotation),
                scales = read(points, builtin::scale);
    const std::vector<uint64_t> keys = keys_of(points);
    std::vector<Sighting> sightings;
    sightings.reserve(points.size());
    CancelPoll poll;
    for (size_t i = 0; i < points.size(); ++i) {
      poll();
      const Color color = colors.view<Color>()[i];
      const auto [entry, is_new] = index_of_.try_emplace(keys[i], tracks_.size());
      if (is_new) {
        check_canceled();
        tracks_.push_back({frame, frame, label_of(component.kind, names.text(i), ids.ints()[i]),
                           members_of(points, i, instances.object<Prototype>(i), color, ids.ints()[i]),
                           color});
        track_bytes_ += bytes_per_key + sizeof(Track) + tracks_.back().members.size();
        if (tracks_.size() % 1024 == 0) require_memory(track_bytes_);
      }
      const Pose pose{to_y_up(positions.view<Vector>()[i]), to_y_up(normalize(rotations.view<Rotation>()[i])),
                      swap_up(scales.view<Vector>()[i]), true};
      if (can_show(pose)) {
        sightings.push_back({entry->second, pose});
      } else {
        file_.output.warn("what has a pose that is not finite is hidden");
      }
      tracks_[entry->second].last = frame;
      recolored_ = recolored_ || tracks_[entry->second].color != color;
    }
    std::sort(sightings.begin(), sightings.end(),
              polling(poll, [](const Sighting& a, const Sighting& b) { return a.track < b.track; }));
    unread_.push_back(sightings.empty()
                          ? Spool::Extent()
                          : spool_.append(sightings.data(), sightings.size() * sizeof(Sighting)));
    if (recolored_)
      file_.output.warn("GLB cannot animate colors, so each node keeps its first",
                        "write .usda to keep them");
  }

  /// A frame more on each side where there is one, for the node to be hidden on.
  std::pair<size_t, size_t> span_of(const Track& track) const {
    return {track.first > 0 ? track.first - 1 : 0, std::min(track.last + 1, timeline_.size() - 1)};
  }

  /// Reads on in the frame, up to the track `end`.
  void take_sightings(size_t frame, size_t end, FunctionRef<void(const Sighting&)> take) {
    for (Spool::Extent& rest = unread_[frame]; rest.size > 0;) {
      check_canceled();
      const size_t count = std::min(block_.size(), rest.size / sizeof(Sighting));
      spool_.read({rest.offset, count * sizeof(Sighting)}, block_.data());
      for (const Sighting& seen : std::span(block_).first(count)) {
        if (seen.track >= end) return;
        take(seen);
        rest = {rest.offset + sizeof(Sighting), rest.size - sizeof(Sighting)};
      }
    }
  }

  void write_batch(size_t begin, size_t end) {
    std::vector<std::vector<Pose>> poses;
    size_t last_frame = 0;
    for (size_t t = begin; t < end; ++t) {
      poses.emplace_back(span_of(tracks_[t]).second - span_of(tracks_[t]).first + 1);
      last_frame = std::max(last_frame, tracks_[t].last);
    }
    for (size_t frame = tracks_[begin].first; frame <= last_frame; ++frame) {
      take_sightings(frame, end, [&](const Sighting& seen) {
        poses[seen.track - begin][frame - span_of(tracks_[seen.track]).first] = seen.pose;
      });
    }
    for (size_t t = begin; t < end; ++t) write_node(tracks_[t], poses[t - begin]);
  }

  void write_node(const Track& track, std::span<Pose> poses) {
    check_canceled();
    make_continuous(poses);
    Json members = Json::from_cbor(track.members);
    members["translation"] = numbers_of(poses[0].translation);
    if (poses[0].rotation != Rotation{}) members["rotation"] = numbers_of(poses[0].rotation);
    if (poses[0].scale != Vector{1, 1, 1}) members["scale"] = numbers_of(poses[0].scale);
    const int node = file_.add_node(track.name, members);
    const auto animate = [&](std::string_view path, auto member, bool stepwise) {
      if (std::ranges::all_of(poses, [&](const Pose& pose) { return pose.*member == poses[0].*member; }))
        return;
      std::vector<float> values;
      for (const Pose& pose : poses) std::ranges::copy(numbers_of(pose.*member), std::back_inserter(values));
      const int width = int(values.size() / poses.size());
      const int times = timeline_.accessor(span_of(track).first, span_of(track).second, stepwise);
      file_.animate(node, path, times, file_.add_floats(std::move(values), width, Use::Values), stepwise);
    };
    animate("translation", &Pose::translation, false);
    animate("rotation", &Pose::rotation, false);
    animate("scale", &Pose::scale, !std::ranges::all_of(poses, &Pose::present));
  }

  GlbFile& file_;
  Recording& recording_;
  FunctionRef<Component(const Geometry&)> select_;
  Timeline timeline_;
  Spool spool_;
  /// For each frame, the sightings of the tracks that are not yet written, in the tracks' order.
  std::vector<Spool::Extent> unread_;
  std::vector<Sighting> block_ = std::vector<Sighting>(256);
  size_t track_bytes_ = 0;
  std::vector<Track> tracks_;
  std::unordered_map<uint64_t, size_t> index_of_;
  std::unordered_map<uint64_t, GlbMesh> meshes_;
  bool recolored_ = false;
};

}  // namespace

Timeline::Timeline(GlbFile& file, const Recording& recording)
    : file_(file), lead_(0.05 / file.output.options.fps) {
  for (size_t i = 0; i < recording.size(); ++i) {
    times_.push_back((double(recording.frame_number(i)) - recording.frame_number(0)) /
                     file.output.options.fps);
  }
}

float Timeline::time_of(size_t index, bool stepwise) const {
  return float(stepwise && index > 0 ? times_[index] - lead_ : times_[index]);
}

int Timeline::accessor(size_t first, size_t last, bool stepwise) const {
  std::vector<float> times;
  for (size_t i = first; i <= last; ++i) times.push_back(time_of(i, stepwise));
  return file_.add_floats(std::move(times), 1, Use::Times);
}

void Timeline::add_passing_node(std::string_view name, int mesh, size_t first, size_t last) const {
  Json members{{"mesh", mesh}};
  if (first > 0) members["scale"] = {0, 0, 0};
  const int node = file_.add_node(name, members);
  if (first == 0 && last + 1 == size()) return;
  std::vector<float> times, scales;
  const auto key = [&](float time, float scale) {
    times.push_back(time);
    scales.insert(scales.end(), 3, scale);
  };
  if (first > 0) key(0, 0);
  key(time_of(first, true), 1);
  // The key on the last frame gives the animation its whole length.
  last + 1 < size() ? key(time_of(last + 1, true), 0) : key(time_of(last, false), 1);
  const int input = file_.add_floats(std::move(times), 1, Use::Times);
  file_.animate(node, "scale", input, file_.add_floats(std::move(scales), 3, Use::Values), true);
}

void add_tracks(GlbFile& file, Recording& recording, FunctionRef<Component(const Geometry&)> select) {
  Tracks(file, recording, select).write();
}

}  // namespace scree::io
