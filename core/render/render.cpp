// Neighboring pixels send their rays to the sun and the sky in different directions, in a pattern that
// repeats. Averaging over one repeat of it, on the same surface, gives each the benefit of all those rays,
// and no noise.
#include "core/render/render.hpp"

#include <numbers>

#include "core/base/parallel.hpp"
#include "core/io/conventions.hpp"

namespace scree::io {
namespace {

/// In pixels: the side of the pattern and of a tile, and the margin that averaging needs around a tile.
constexpr int period = 4, tile = 96, margin = period / 2, padded = tile + 2 * margin;

constexpr Vector background{0.83F, 0.85F, 0.88F};
constexpr Vector sunlight{0.74F, 0.69F, 0.60F}, skylight{0.52F, 0.56F, 0.64F};
/// The tangent of the sun's angular radius.
constexpr float sun_size = 0.11F;

struct Sample {
  Hit hit;
  /// How much of each is in view.
  struct Light {
    float sun = 1, sky = 1;
  } light;
};

std::pair<Vector, Vector> axes_around(Vector normal) {
  const Vector first =
      normalize(cross(normal, std::abs(normal.x) < 0.7F ? Vector{1, 0, 0} : Vector{0, 1, 0}));
  return {first, cross(normal, first)};
}

class Renderer {
 public:
  Renderer(const Stage& stage, int width, int height, int rays)
      : stage_(stage),
        camera_(stage.camera()),
        width_(width),
        height_(height),
        rays_(rays),
        pixel_(2 * camera_.slope / float(height)),
        sky_reach_(0.15F * length(camera_.subject.size())) {
    const Vector level = cross({0, 0, 1}, camera_.right);
    sun_ = normalize(camera_.right * -0.62F - level * 0.42F + Vector{0, 0, 1});
    const auto [first, second] = axes_around(sun_);
    // A sunflower's spiral covers a disk evenly.
    const int count = period * period * rays;
    for (int i = 0; i < count; ++i) {
      const float area = (float(i) + 0.5F) / float(count), angle = float(i) * 2.3999632F;
      const Vector on_disk = Vector{std::cos(angle), std::sin(angle), 0} * std::sqrt(area);
      to_sky_.push_back({on_disk.x, on_disk.y, std::sqrt(1 - area)});
      to_sun_.push_back(normalize(sun_ + (first * on_disk.x + second * on_disk.y) * sun_size));
    }
  }

  void render_tile(int left, int top, Picture& picture) const {
    const int columns = std::min(tile, width_ - left) + 2 * margin,
              rows = std::min(tile, height_ - top) + 2 * margin;
    const Scratch<Sample> samples(size_t(padded) * padded);
    bool is_all_lit = true;
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < columns; ++x) {
        const Sample& sample = samples[y * padded + x] = trace(left + x - margin, top + y - margin);
        is_all_lit = is_all_lit && sample.light.sun == 1 && sample.light.sky == 1;
      }
    }
    if (!is_all_lit) {
      average(samples, 1, 0, columns, rows);
      average(samples, padded, margin, columns, rows);
    }
    for (int y = margin; y < rows - margin; ++y) {
      for (int x = margin; x < columns - margin; ++x) {
        const Vector color = resolve(&samples[y * padded + x], left + x - margin, top + y - margin);
        picture.at(left + x - margin, top + y - margin) = {to_byte(color.x), to_byte(color.y),
                                                           to_byte(color.z)};
      }
    }
  }

 private:
  static Vector encode(Vector linear) {
    constexpr int steps = 4096;
    static const std::vector<float> table = [] {
      std::vector<float> values;
      for (int i = 0; i <= steps; ++i) values.push_back(to_srgb(float(i) / steps));
      return values;
    }();
    const auto channel = [](float value) { return table[int(saturate(value) * steps)]; };
    return {channel(linear.x), channel(linear.y), channel(linear.z)};
  }

  Hit look(float x, float y) const { return stage_.look(camera_.through(x, y, width_, height_)); }

  bool is_same_surface(const Hit& hit, const Hit& other, float least_cosine) const {
    return other.kind == hit.kind && dot(other.normal, hit.normal) > least_cosine &&
           std::abs(dot(other.position - hit.position, hit.flat_normal)) < 2 * pixel_ * hit.distance;
  }

  bool is_edge_between(const Hit& hit, const Hit& other) const {
    if (hit.kind == Hit::Kind::Nothing) return other.kind != hit.kind;
    const Vector change = std::bit_cast<Vector>(hit.color) - std::bit_cast<Vector>(other.color);
    return !is_same_surface(hit, other, 0.97F) ||
           (hit.kind == Hit::Kind::Surface && dot(change, change) > 1e-3F);
  }

  /// The pixel's color as displayed. One on an edge looks four more times, and each look borrows the light of
  /// a neighbor on its surface.
  Vector resolve(const Sample* sample, int x, int y) const {
    constexpr int around[] = {0, -1, 1, -padded, padded};
    const auto is_edge = [&](int offset) { return is_edge_between(sample->hit, sample[offset].hit); };
    if (std::none_of(around + 1, std::end(around), is_edge)) return encode(shade(*sample));
    Vector sum;
    // A turned grid smooths edges near the horizontal and the vertical best.
    for (const auto& [dx, dy] :
         {std::pair(0.375F, 0.125F), {0.875F, 0.375F}, {0.125F, 0.625F}, {0.625F, 0.875F}}) {
      const Hit hit = look(float(x) + dx, float(y) + dy);
      const int* lender = std::ranges::find_if(
          around, [&](int offset) { return is_same_surface(hit, sample[offset].hit, 0.7F); });
      // Averaged as displayed: in linear light, an edge against the bright background stays jagged.
      sum = sum + encode(shade({hit, sample[lender != std::end(around) ? *lender : 0].light}));
    }
    return sum / 4;
  }

  Sample trace(int x, int y) const {
    Sample sample{look(float(x) + 0.5F, float(y) + 0.5F)};
    const Hit& hit = sample.hit;
    if (hit.kind == Hit::Kind::Nothing || hit.kind == Hit::Kind::Line) return sample;

    const Vector origin =
        hit.position + hit.flat_normal * (2e-4F * hit.distance + 1e-6F * length(hit.position));
    const auto [first, second] = axes_around(hit.flat_normal);
    const int slot = ((y + period) % period * period + (x + period) % period) * 7 % (period * period);
    for (int i = 0; i < rays_; ++i) {
      const Vector local = to_sky_[slot + i * period * period], sun = to_sun_[slot + i * period * period];
      const Vector sky = first * local.x + second * local.y + hit.flat_normal * local.z;
      if (dot(sun, hit.flat_normal) <= 0 || stage_.is_blocked(origin, sun, Bounds::far))
        sample.light.sun -= 1 / float(rays_);
      if (stage_.is_blocked(origin, sky, sky_reach_)) sample.light.sky -= 1 / float(rays_);
    }
    return sample;
  }

  /// Along one axis, for all samples but those in the side margins and in the first and last `skipped` rows.
  void average(const Scratch<Sample>& samples, int step, int skipped, int columns, int rows) const {
    const Scratch<Sample::Light> averaged(samples.size());
    const auto for_each = [&](auto visit) {
      for (int y = skipped; y < rows - skipped; ++y) {
        for (int i = y * padded + margin; i < y * padded + columns - margin; ++i) visit(i);
      }
    };
    for_each([&](int i) {
      const Hit& hit = samples[i].hit;

      float total = 0, sun = 0, sky = 0;
      for (int offset = -margin; offset <= margin; ++offset) {
        const Sample& other = samples[i + offset * step];

        // The two ends are the same place in the pattern.
        const float weight = offset != 0 && !is_same_surface(hit, other.hit, 0.3F) ? 0
                             : std::abs(offset) == margin                          ? 0.5F
                                                                                   : 1;
        total += weight, sun += weight * other.light.sun, sky += weight * other.light.sky;
      }
      averaged[i] = {sun / total, sky / total};
    });
    for_each([&](int i) { samples[i].light = averaged[i]; });
  }

  Vector shade(const Sample& sample) const {
    const auto& [hit, light] = sample;
    const Vector color{saturate(hit.color.r), saturate(hit.color.g), saturate(hit.color.b)};
    if (hit.kind == Hit::Kind::Nothing) return background;
    if (hit.kind == Hit::Kind::Line) return color;
    // Light that has bounced keeps crevices from going black.
    const float sky = 0.22F + 0.78F * light.sky;
    if (hit.kind == Hit::Kind::Floor)
      return background * color *
             (Vector{0.46F, 0.43F, 0.38F} * light.sun + Vector{0.54F, 0.57F, 0.62F} * sky);
    const Vector halfway = normalize(sun_ + normalize(camera_.position - hit.position));
    float gloss = saturate(dot(halfway, hit.normal));
    for (int i = 0; i < 5; ++i) gloss *= gloss;
    // White would vanish into the background.
    const Vector albedo = color * (1 - 0.35F * std::min({color.x, color.y, color.z}));
    const float from_sky = sky * (0.8F + 0.2F * hit.normal.z - 0.08F * dot(hit.normal, camera_.right));
    return albedo * (sunlight * (light.sun * saturate(dot(hit.normal, sun_))) + skylight * from_sky) +
           sunlight * (0.1F * gloss * light.sun);
  }

  const Stage& stage_;
  const Camera& camera_;
  int width_, height_, rays_;
  /// The size of a pixel one meter ahead.
  float pixel_;
  float sky_reach_;
  Vector sun_;
  /// Around Z, and in the world.
  std::vector<Vector> to_sky_, to_sun_;
};

}  // namespace

Picture render(const Stage& stage, int width, int height, int rays) {
  require_memory(size_t(width) * height * 4 * sizeof(Pixel));
  Picture picture(width, height);
  const Renderer renderer(stage, width, height, rays);
  const size_t columns = range_count(width, tile), rows = range_count(height, tile);
  parallel_for(columns * rows, 1, [&](size_t index, size_t) {
    renderer.render_tile(int(index % columns) * tile, int(index / columns) * tile, picture);
  });
  return picture;
}

}  // namespace scree::io
