/* A plugin with a field function and a geometry node: scree run pond.yaml --plugin ripple.so */
#include <math.h>
#include <scree/scree.h>

/* The inputs are x, y, z, wavelength and phase. */
static scree_status ripple(void* user, size_t count, const void* const* inputs, void* const* outputs) {
  const float *x = inputs[0], *y = inputs[1], *wavelength = inputs[3], *phase = inputs[4];
  float* height = outputs[0];
  (void)user;
  for (size_t i = 0; i < count; ++i) {
    if (wavelength[i] <= 0) return scree_fail("the wavelength must be positive", NULL);
    height[i] = cosf(6.2831853F * (hypotf(x[i], y[i]) / wavelength[i] - phase[i]));
  }
  return SCREE_OK;
}

/* A view is an array like any other, so a longer stride thins it out. */
static scree_status every_nth(void* user, const scree_value* const* inputs, scree_value** outputs) {
  int32_t n = 0;
  scree_array positions;
  scree_status status = scree_value_get(inputs[1], SCREE_INT, &n);
  (void)user;
  if (status == SCREE_OK) status = scree_geometry_get(inputs[0], NULL, NULL, "position", &positions);
  if (status != SCREE_OK) return status;
  if (n < 1) return scree_fail("'n' must be at least 1", "1 keeps every point");
  positions.count = (positions.count + n - 1) / n;
  positions.stride *= n;
  return scree_points_new(&positions, NULL, NULL, &outputs[0]);
}

#define SOCKET(...) (&(const scree_socket){.size = sizeof(scree_socket), __VA_ARGS__})

static const scree_node ripple_node = {
    .size = sizeof(scree_node),
    .name = "ripple",
    .description = "Rings about the Z axis.",
    .inputs =
        (const scree_socket* const[]){SOCKET("position", SCREE_VECTOR, "position", "Where to measure."),
                                      SOCKET("wavelength", SCREE_FLOAT, "1", "From ring to ring."),
                                      SOCKET("phase", SCREE_FLOAT, "time", "How many rings have gone by."),
                                      NULL},
    .outputs = (const scree_socket* const[]){SOCKET("height", SCREE_FLOAT, NULL, "From -1 to 1."), NULL},
    .field = ripple,
};

static const scree_node every_nth_node = {
    .size = sizeof(scree_node),
    .name = "every_nth",
    .description = "Points at every nth position of a geometry.",
    .inputs =
        (const scree_socket* const[]){SOCKET("geometry", SCREE_GEOMETRY, NULL, "Points, a mesh or bodies."),
                                      SOCKET("n", SCREE_INT, "2", "The step."), NULL},
    .outputs = (const scree_socket* const[]){SOCKET("points", SCREE_GEOMETRY, NULL, "The new points."), NULL},
    .run = every_nth,
};

const scree_node* const* scree_plugin_nodes(void) {
  static const scree_node* const nodes[] = {&ripple_node, &every_nth_node, NULL};
  return nodes;
}
