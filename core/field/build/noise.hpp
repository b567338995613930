// Seeded noise and random numbers. The values are part of the graph format: tests pin them.
#pragma once

#include "core/field/field.hpp"

namespace scree::field {

/// Uses most of [-1, 1] and never leaves it. It swings about once per unit of position or of time.
Field<float> noise(const Field<Vector>& position, const Field<float>& time, const Field<int32_t>& seed);
/// Three independent noises.
Field<Vector> noise_vector(const Field<Vector>& position, const Field<float>& time,
                           const Field<int32_t>& seed);
/// A swirling flow without divergence, whose speed is about 1.
Field<Vector> curl_noise(const Field<Vector>& position, const Field<float>& time, const Field<int32_t>& seed);

/// Octaves of `noise`, each with twice the frequency and half the weight of the last, in [-1, 1]. The first
/// is `noise` itself. Their number is kept from 1 to 24.
Field<float> fractal_noise(const Field<Vector>& position, const Field<int32_t>& octaves,
                           const Field<int32_t>& seed);

/// Each unit cube holds one site, at a random place. This is a number in [0, 1) that belongs to the nearest
/// site.
Field<float> cell_noise(const Field<Vector>& position, const Field<int32_t>& seed);
/// The distance to that site.
Field<float> cell_distance(const Field<Vector>& position, const Field<int32_t>& seed);

/// Uniform in [0, 1). Each key, seed and stream gives an independent value.
Field<float> random(const Field<int32_t>& key, const Field<int32_t>& seed, int32_t stream);

}  // namespace scree::field
