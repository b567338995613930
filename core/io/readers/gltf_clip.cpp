#include "core/io/readers/gltf_clip.hpp"

#include <algorithm>
#include <charconv>

#include "core/io/readers/scanning.hpp"
#include "core/mesh/precise.hpp"

namespace scree::io {
namespace {

constexpr std::array<std::string_view, 4> path_names{"translation", "rotation", "scale", "weights"};

double dot4(const double* a, const double* b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

void make_unit(double* rotation) {
  const double size = std::sqrt(dot4(rotation, rotation));
  for (int c = 0; c < 4; ++c) rotation[c] = size > 0 ? rotation[c] / size : double(c == 3);
}

JsonValue find_clip(const GltfFile& file, const std::string& name) {
  const std::vector<JsonValue> clips = file.root.member("animations").items();
  if (clips.empty())
    throw Error(fmt::format("it has no clip '{}', nor any other", name),
                "leave `animation` out to read it at rest");
  const auto by_place = [](size_t index) { return fmt::format("animation{}", index); };
  std::vector<std::string> names;
  std::set<std::string> taken{"", "none"};
  for (const JsonValue& clip : clips) {
    if (!name.empty() && clip.name() == name) return clip;
    names.push_back(taken.insert(clip.name()).second ? clip.name() : by_place(names.size()));
  }
  for (size_t i = 0; i < clips.size(); ++i) {
    if (name == "first" || name == by_place(i)) return clips[i];
  }
  constexpr size_t longest_list = 4000;
  std::string list;
  for (const std::string& each : names) list += fmt::format("{}'{}'", list.empty() ? "" : ", ", each);
  if (list.size() > longest_list) list = list.substr(0, list.rfind('\'', longest_list)) + "...";
  const std::string hint = suggest(name, names);
  throw Error(fmt::format("it has no clip '{}', only {}", name, list),
              hint.empty() ? "name one of those, or write `animation: first`" : hint);
}

/// The node and the name of the path. KHR_animation_pointer spells them as in `/nodes/3/scale`.
std::optional<std::pair<size_t, std::string_view>> target_of(const JsonValue& target) {
  if (const std::optional<size_t> node = target.member("node").index())
    return {{*node, target.member("path").text()}};
  constexpr std::string_view prefix = "/nodes/";
  const std::string_view pointer = target.extension("KHR_animation_pointer").member("pointer").text("");
  if (!pointer.starts_with(prefix)) return std::nullopt;
  size_t node = 0;
  const char* last = pointer.data() + pointer.size();
  const auto [slash, problem] = std::from_chars(pointer.data() + prefix.size(), last, node);
  if (problem != std::errc() || slash == last) return std::nullopt;
  return {{node, {slash + 1, last}}};
}

GltfValues read_times(GltfFile& file, const JsonValue& input) {
  GltfValues times = file.values(input.whole(), 1, 1);
  if (times.count == 0) input.fail("has no keys");
  for (size_t key = 0; key < times.count; ++key) {
    const double time = times.numbers[key];
    if (!std::isfinite(time)) input.fail(fmt::format("has the time {} at key {}", time, key));
    // Two keys at one time are how some exporters write a jump.
    if (key > 0 && time < times.numbers[key - 1]) {
      input.fail(fmt::format("runs backwards at key {}, from {} s to {} s", key,
                             float(times.numbers[key - 1]), float(time)));
    }
  }
  return times;
}

size_t morph_target_count(const GltfFile& file, const JsonValue& node) {
  size_t count = 0;
  if (const std::optional<size_t> mesh = node.member("mesh").index()) {
    for (const JsonValue& primitive : file.at("meshes", *mesh, "mesh").member("primitives").items())
      count = std::max(count, primitive.member("targets").size());
  }
  return count;
}

}  // namespace

GltfMoment::GltfMoment(double at, double start, double end, bool loops)
    : time(at), slack(float_grain * std::abs(at)), arrival(at) {
  if (loops && end > start) {
    slack = float_grain * std::max({std::abs(at), std::abs(start), std::abs(end)});
    const double past = std::fmod(at - start, end - start);
    time = arrival = (past < 0 ? end : start) + past;
    if (time - start > slack && end - time > slack) return;
    time = start;
    arrival = end;
  } else if (at <= start + slack || at >= end - slack) {
    // At either end only one side moves, and beyond them neither does.
    arriving_share = leaving_share = 1;
  }
}

GltfTrack::GltfTrack(GltfFile& file, const JsonValue& sampler, GltfValues times, GltfPath path, size_t width)
    : times_(std::move(times)), path_(path), width_(width) {
  constexpr std::array<std::string_view, 3> kinds{"STEP", "LINEAR", "CUBICSPLINE"};
  const JsonValue kind = sampler.member("interpolation"), output = sampler.member("output");
  const auto* found = std::ranges::find(kinds, kind.text("LINEAR"));
  if (found == kinds.end())
    kind.fail(fmt::format("is {}, and must be STEP, LINEAR or CUBICSPLINE", excerpt(kind.text())));
  interpolation_ = Interpolation(found - kinds.begin());

  const size_t columns = path == GltfPath::Weights ? 1 : width;
  const size_t per_key = (interpolation_ == Interpolation::Cubic ? 3 : 1) * width;
  if (const size_t given = file.width_of(output.whole(), 1, 16); given != columns) {
    output.fail(fmt::format("has elements of {} numbers, and a track of {} needs {}", given,
                            path_names[size_t(path)], columns));
  }
  values_ = file.values(output.whole(), columns, columns);
  if (values_.numbers.size() != times_.count * per_key) {
    output.fail(fmt::format("has {} elements, where its {} keys need {} each", values_.count, times_.count,
                            per_key / columns));
  }
  for (size_t i = 0; i < values_.numbers.size(); ++i) {
    if (!std::isfinite(values_.numbers[i])) output.fail(fmt::format("is not finite at key {}", i / per_key));
  }
  for (size_t key = 0; path == GltfPath::Rotation && key < times_.count; ++key) {
    if (dot4(value_of(key), value_of(key)) == 0)
      output.fail(fmt::format("is all zeros at key {}, which is no rotation", key));
    // Quantized ones are a little off. A spline's values must stay in scale with its tangents.
    if (interpolation_ != Interpolation::Cubic) make_unit(value_of(key));
  }
}

double* GltfTrack::value_of(size_t key) const {
  return &values_.numbers[(interpolation_ == Interpolation::Cubic ? 3 * key + 1 : key) * width_];
}

const double* GltfTrack::opening() const {
  const auto zeros = [&](size_t key) { return std::count(value_of(key), value_of(key) + width_, 0.0); };
  size_t best = 0;
  for (size_t key = 1; path_ == GltfPath::Scale && key < times_.count && zeros(best) > 0; ++key) {
    if (zeros(key) < zeros(best)) best = key;
  }
  return value_of(best);
}

GltfTrack::Blend GltfTrack::blend_at(size_t key, double time) const {
  const double span = times_.numbers[key + 1] - times_.numbers[key];
  const double t = std::clamp((time - times_.numbers[key]) / span, 0.0, 1.0), s = 1 - t;
  if (interpolation_ == Interpolation::Cubic) {
    return {key,
            {s * s * (1 + 2 * t), span * t * s * s, -span * t * t * s, t * t * (1 + 2 * s)},
            {-6 * t * s / span, s * (1 - 3 * t), t * (1 - 3 * s), 6 * t * s / span}};
  }
  const double cosine = path_ == GltfPath::Rotation ? dot4(value_of(key), value_of(key + 1)) : 1;
  // The shorter way round.
  const double sign = cosine < 0 ? -1 : 1;
  if (std::abs(cosine) > 1 - 1e-10) return {key, {s, 0, 0, sign * t}, {-1 / span, 0, 0, sign / span}};
  const double angle = std::acos(std::abs(cosine)), sine = std::sin(angle), pace = angle / (span * sine);
  return {key,
          {std::sin(s * angle) / sine, 0, 0, sign * std::sin(t * angle) / sine},
          {-pace * std::cos(s * angle), 0, 0, sign * pace * std::cos(t * angle)}};
}

double GltfTrack::mix(size_t key, const Factors& factors, size_t column) const {
  const double *from = value_of(key) + column, *to = value_of(key + 1) + column;
  const double ends = factors[0] * *from + factors[3] * *to;
  if (interpolation_ != Interpolation::Cubic) return ends;
  return ends + factors[1] * from[width_] + factors[2] * *(to - width_);
}

void GltfTrack::add_rate(const Blend& blend, double share, double* rate) const {
  if (path_ != GltfPath::Rotation) {
    for (size_t c = 0; c < width_; ++c) rate[c] += share * mix(blend.key, blend.rate, c);
    return;
  }
  double q[4], change[4];
  for (size_t c = 0; c < 4; ++c) {
    q[c] = mix(blend.key, blend.value, c);
    change[c] = mix(blend.key, blend.rate, c);
  }
  const Precise axis(q[0], q[1], q[2]), drift(change[0], change[1], change[2]);
  const Precise spin = drift * q[3] - axis * change[3] + cross(axis, drift);
  for (int c = 0; c < 3 && dot4(q, q) > 0; ++c) rate[c] += share * 2 * spin[c] / dot4(q, q);
}

void GltfTrack::sample(const GltfMoment& moment, double* value, double* rate) const {
  const Scratch<double>& times = times_.numbers;
  const auto is_between_keys = [&](size_t passed) {
    return interpolation_ != Interpolation::Step && passed > 0 && passed < times.size();
  };
  const size_t reached = std::ranges::upper_bound(times, moment.time + moment.slack) - times.begin();
  const size_t left = std::ranges::lower_bound(times, moment.arrival - moment.slack) - times.begin();
  std::copy_n(value_of(std::max<size_t>(reached, 1) - 1), width_, value);
  std::fill_n(rate, width_, 0.0);
  const bool is_on_key = left != reached || moment.arrival != moment.time;
  if (is_between_keys(reached)) {
    const Blend blend = blend_at(reached - 1, moment.time);
    for (size_t c = 0; !is_on_key && c < width_; ++c) value[c] = mix(blend.key, blend.value, c);
    add_rate(blend, is_on_key ? moment.leaving_share : 1, rate);
  }
  if (is_on_key && is_between_keys(left))
    add_rate(blend_at(left - 1, moment.arrival), moment.arriving_share, rate);
  if (path_ == GltfPath::Rotation) make_unit(value);
}

GltfClip::GltfClip(GltfFile& file, const std::string& name) {
  const JsonValue clip = find_clip(file, name), samplers = clip.member("samplers");
  std::map<size_t, GltfValues> times;
  for (const JsonValue& channel : clip.member("channels").items()) {
    const size_t index = channel.member("sampler").whole();
    if (index >= samplers.size())
      channel.fail(fmt::format("uses sampler {}, and its clip has {}", index, samplers.size()));
    const JsonValue sampler = samplers.item(index), input = sampler.member("input");
    const auto [entry, is_new] = times.try_emplace(input.whole());
    if (is_new) entry->second = read_times(file, input);
    const Scratch<double>& keys = entry->second.numbers;
    const bool is_first = times.size() == 1;
    start = is_first ? keys[0] : std::min(start, keys[0]);
    end = is_first ? keys[keys.size() - 1] : std::max(end, keys[keys.size() - 1]);

    const auto target = target_of(channel.member("target"));
    const auto* known = target ? std::ranges::find(path_names, target->second) : path_names.end();
    if (known == path_names.end()) {
      file.warn("tracks are left out that change neither a node's pose nor its morph weights");
      continue;
    }
    const auto [node, path] = std::pair(target->first, GltfPath(known - path_names.begin()));
    if (const size_t count = file.root.member("nodes").size(); node >= count)
      channel.fail(fmt::format("moves node {}, and there are {}", node, count));
    const size_t width = path == GltfPath::Weights    ? morph_target_count(file, file.node(node))
                         : path == GltfPath::Rotation ? 4
                                                      : 3;
    if (width == 0) {
      file.warn("tracks of morph weights are left out where their node has no morph targets");
      continue;
    }
    GltfTrackPtr& track = tracks_[{node, path}];
    if (track) file.warn("where two tracks of the clip change the same thing, the later one counts");
    track = std::make_shared<const GltfTrack>(file, sampler, entry->second, path, width);
  }
}

GltfTrackPtr GltfClip::track(size_t node, GltfPath path) const {
  const auto found = tracks_.find({node, path});
  return found != tracks_.end() ? found->second : nullptr;
}

}  // namespace scree::io
