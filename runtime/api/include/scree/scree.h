/* Scree's C interface. The manual's page on embedding shows how its parts fit together.
 *
 * - A function that can fail returns a status, and scree_last_error says why. What it would have made is
 *   NULL, and the handles that it was given stay usable.
 * - Whatever comes back through a pointer to a non-const handle is the caller's to free, in any order.
 * - Programs and values may be read by many threads at once. An instance serves one thread at a time.
 * - A struct that starts with `size` may grow: zero it, set `size` to its sizeof, then set what you need.
 *   Zero is always the default, and a NULL pointer to options gives all the defaults.
 * - Structs that the library allocates may grow too, so lists of either kind hold pointers. The others never
 *   change: scree_array, scree_neighbors, scree_named_path, scree_vertex and scree_hit.
 * - Text is UTF-8. A list ends with NULL, or with an entry of zeros. A NULL list is an empty one.
 */
#ifndef SCREE_SCREE_H
#define SCREE_SCREE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define SCREE_API __attribute__((visibility("default")))
#else
#define SCREE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A compiled graph. It never changes, and any number of instances share it. */
typedef struct scree_program scree_program;
/* One running copy of a program: its inputs and the state of its simulations. */
typedef struct scree_instance scree_instance;
/* What travels along a link. It owns its arrays, which no instance will change. */
typedef struct scree_value scree_value;

/* The release, as in "0.1.0". */
SCREE_API const char* scree_version(void);

/* ---- Errors ---- */

typedef int32_t scree_status;
enum {
  SCREE_OK = 0,
  SCREE_FAILED = 1,  /* Something went wrong while running. */
  SCREE_INVALID = 2, /* The graph, an input or an argument is wrong. */
  SCREE_CANCELED = 3
};

/* No text in it is NULL. Lines and columns count from 1, and are 0 where there is no place. */
typedef struct scree_diagnostic {
  const char* text; /* All of it, as the command line prints it, but for the last line feed. */
  const char* message;
  const char* hint;
  const char* file;
  int32_t line, column;
  const struct scree_diagnostic* const* notes; /* The other places involved. Their text is their message. */
} scree_diagnostic;

typedef struct scree_error {
  const char* text; /* That of all the diagnostics. */
  const scree_diagnostic* const* diagnostics;
} scree_error;

/* The calling thread's last failure, valid until its next. Never NULL. */
SCREE_API const scree_error* scree_last_error(void);
/* For a callback: `return scree_fail("why", NULL);`. It may also return the status of a call that failed. */
SCREE_API scree_status scree_fail(const char* message, const char* hint);

/* ---- Values ---- */

/* Each type, and how one value of it lies in memory. */
typedef int32_t scree_type;
enum {
  SCREE_BOOL = 1,  /* int32_t, 0 or 1 */
  SCREE_INT,       /* int32_t */
  SCREE_FLOAT,     /* float */
  SCREE_VECTOR,    /* float[3] */
  SCREE_ROTATION,  /* float[4]: a unit quaternion x, y, z, w */
  SCREE_COLOR,     /* float[3]: linear RGB */
  SCREE_STRING,    /* char[] */
  SCREE_TRANSFORM, /* float[10]: a translation, a rotation and a scale */
  SCREE_PATH,      /* char[] */
  SCREE_GEOMETRY,
  SCREE_SHAPE,
  SCREE_SOFT_VOLUME,
  SCREE_NEIGHBORS,
  SCREE_GRAPH,
  SCREE_SDF
};

/* Copies `data`. With NULL, the value is zero, the identity or empty. */
SCREE_API scree_status scree_value_new(scree_type type, const void* data, scree_value** value);
/* Cheap: the two share their arrays. */
SCREE_API scree_status scree_value_copy(const scree_value* value, scree_value** copy);
SCREE_API void scree_value_free(scree_value* value);
/* `field` may be NULL. It is set if the value is one per element: see scree_geometry_evaluate. */
SCREE_API scree_status scree_value_type(const scree_value* value, scree_type* type, int32_t* field);
/* Stores the value as `type`, which is its own or a wider one. For a string or a path, `data` is the address
 * of a `const char*`, which is valid for as long as the value. */
SCREE_API scree_status scree_value_get(const scree_value* value, scree_type type, void* data);

/* Values in someone's memory. Part p of element i is the 32 bits at `i * stride + p * part_stride` bytes
 * from `data`. The library copies the arrays that it is given. Those that it gives are views, which are
 * valid until their value is freed or edited. */
typedef struct scree_array {
  scree_type type;
  size_t count;
  const void* data;
  ptrdiff_t stride;      /* In an array that is given, 0 means that the elements follow each other. */
  ptrdiff_t part_stride; /* Likewise for x, y and z. */
  /* Strings and instances are int32_t rows of this table, which holds `const char*` or
   * `const scree_value*`. A NULL mesh is no instance. With NULL `data`, element i is row i. */
  const void* const* table;
  size_t table_size;
} scree_array;

/* ---- Geometry ----
 * `component` is "points", "mesh", "physics", "curves", "matter", or NULL for the only one with elements.
 * `domain` is "point", "edge", "face", "corner", "curve", or NULL for "point".
 * An attribute goes by its bare name, or with its type as in "f@heat", or by one of these: */
#define SCREE_INSTANCE ".instance"    /* On points and bodies: the mesh that each shows. */
#define SCREE_CORNER_COUNT ".corners" /* On faces, whose corners follow each other. Read-only. */
#define SCREE_CORNER_POINT ".point"   /* On corners. Read-only. */
#define SCREE_POINT_COUNT ".points"   /* On curves, whose points follow each other. Read-only. */

/* `point1` and `point2` are the ends of the edges, or both NULL. */
SCREE_API scree_status scree_points_new(const scree_array* positions, const scree_array* point1,
                                        const scree_array* point2, scree_value** geometry);
/* Faces are wound counterclockwise. With NULL `corner_counts`, all are triangles. */
SCREE_API scree_status scree_mesh_new(const scree_array* positions, const scree_array* corner_counts,
                                      const scree_array* corner_points, scree_value** geometry);
/* Polylines, each of the next `point_counts` positions. NULL makes one of them all. The bool attribute
 * "closed" on a curve joins its ends. */
SCREE_API scree_status scree_curves_new(const scree_array* positions, const scree_array* point_counts,
                                        scree_value** geometry);
/* The number of elements, and the list of their attributes. Either pointer may be NULL. */
SCREE_API scree_status scree_geometry_describe(const scree_value* geometry, const char* component,
                                               const char* domain, size_t* count, const char* const** names);
/* A built-in attribute that is absent reads as its default. */
SCREE_API scree_status scree_geometry_get(const scree_value* geometry, const char* component,
                                          const char* domain, const char* name, scree_array* view);
/* Edits this handle alone. The array has a value for each element. */
SCREE_API scree_status scree_geometry_set(scree_value* geometry, const char* component, const char* domain,
                                          const char* name, const scree_array* array);
/* A field's value on each element. The view belongs to `geometry`. */
SCREE_API scree_status scree_geometry_evaluate(const scree_value* geometry, const char* component,
                                               const char* domain, const scree_value* field,
                                               scree_array* view);

/* Row i is indices[starts[i]] up to indices[starts[i + 1]]. */
typedef struct scree_neighbors {
  size_t row_count;
  const int64_t* starts;
  const int32_t* indices;
  size_t max_collisions; /* No row is longer. */
} scree_neighbors;

SCREE_API scree_status scree_neighbors_get(const scree_value* neighbors, scree_neighbors* view);
/* Stores a strength for each position. */
SCREE_API scree_status scree_soft_volume_sample(const scree_value* volume, const scree_array* positions,
                                                float* strengths);
/* Stores a signed distance for each position, and three floats of its normal. Either may be NULL. */
SCREE_API scree_status scree_sdf_sample(const scree_value* sdf, const scree_array* positions,
                                        float* distances, float* normals);

/* A search among plain arrays, with the rules of the node particle_collision. */
typedef struct scree_search {
  size_t size;
  size_t batches;      /* Each is searched by itself. */
  size_t dimensions;   /* From 1 to 8. */
  const float* points; /* batches x point_count x dimensions */
  size_t point_count;
  const float* queries; /* batches x query_count x dimensions. With NULL, the points are their own. */
  size_t query_count;
  float radius;
  int32_t max_collisions; /* The length of a row. */
  int32_t max_grid_dim;   /* By default there is no limit. */
  int32_t exclude_self;
  int32_t threads;
} scree_search;

/* Stores a row for each query, filled up with -1. With an `order`, the points are sorted by cell: it gets
 * each one's old index, and rows and indices follow the sorted points. `truncated` may be NULL too. It gets
 * the number of rows that had more neighbors, and kept the nearest. */
SCREE_API scree_status scree_find_neighbors(const scree_search* search, int64_t* rows, int64_t* order,
                                            size_t* truncated);

/* ---- Drawing ---- */

/* One mesh, and each place where it shows. */
typedef struct scree_batch {
  const scree_value* mesh;
  uint64_t key; /* Within a process, equal keys mean equal meshes, so what was uploaded can be used again. */
  const char* name;
  const char* component; /* Whose points show it; or "mesh" for the faces that are no instances. */
  size_t count;
  const float* matrices;  /* 4 x 4 each, column by column. One with a negative determinant mirrors. */
  const int32_t* indices; /* Among that component's points; -1 for "mesh". */
  const int32_t* ids;     /* Likewise. */
  const float* colors;    /* Linear RGB, which multiplies the mesh's. */
} scree_batch;

/* All that a geometry shows with faces. A body shows its instance, or else its shape. Valid until the
 * geometry is freed or edited. */
SCREE_API scree_status scree_geometry_batches(const scree_value* geometry,
                                              const scree_batch* const** batches);

typedef struct scree_vertex {
  float position[3], normal[3], uv[2], color[4];
} scree_vertex;

/* The triangles of one material. */
typedef struct scree_part {
  size_t first_index, index_count;
  const char* material; /* Its name; NULL for none. */
  float color[4];
  float metallic, roughness;
  float emission[3];
  const void* texture; /* The PNG or JPEG file that multiplies the color, or NULL. V is upwards in it. */
  size_t texture_size;
} scree_part;

typedef struct scree_triangles {
  const scree_vertex* vertices;
  size_t vertex_count;
  const uint32_t* indices; /* Three to a triangle, counterclockwise. */
  size_t index_count;
  const scree_part* const* parts;
} scree_triangles;

/* Of the faces that are no instances, as in a batch's mesh. Valid until the geometry is freed or edited. */
SCREE_API scree_status scree_geometry_triangles(const scree_value* geometry,
                                                const scree_triangles** triangles);

/* ---- Nodes of the host's own ---- */

typedef struct scree_socket {
  size_t size;
  const char* name;
  scree_type type;
  const char* default_text; /* As a graph would write it: "1", "[0, 0, 1]", "time". NULL for none. */
  const char* description;
  int32_t field; /* On an input of a node with `run`: it takes a field. */
} scree_socket;

/* Equal inputs must give equal outputs. Both functions are called on any thread, and on several at once. */
typedef struct scree_node {
  size_t size;
  const char* name;
  const char* description;
  const scree_socket* const* inputs;  /* One without a default is required. */
  const scree_socket* const* outputs; /* The first is the main one. */
  /* A node has one of these two. `field` computes `count` elements, each from its own inputs alone. Its
   * sockets are bools to colors, and each has an array of int32_t or float per part: a vector has three. */
  scree_status (*field)(void* user, size_t count, const void* const* inputs, void* const* outputs);
  /* `run` borrows a value per input and makes one per output, which the library frees, even on failure. */
  scree_status (*run)(void* user, const scree_value* const* inputs, scree_value** outputs);
  void* user;
} scree_node;

/* A plugin is a shared library that defines this, to give the list of its nodes. */
SCREE_API const scree_node* const* scree_plugin_nodes(void);

/* ---- Programs ---- */

/* Takes bytes, which it copies, in one piece or several. */
typedef scree_status (*scree_sink)(void* context, const void* bytes, size_t count);

/* Any value but a field, as bytes that every later release restores. */
SCREE_API scree_status scree_value_save(const scree_value* value, scree_sink sink, void* context);
SCREE_API scree_status scree_value_restore(const void* bytes, size_t count, scree_value** value);

typedef struct scree_named_path {
  const char* name;
  const char* path;
} scree_named_path;

/* Callbacks and their `user` must last while the program, its instances or their values are used. */
typedef struct scree_compile_options {
  size_t size;
  /* Asked, on any thread, for each file that the program or its instances read. It passes the contents to
   * the sink, or does not call it, which leaves the file to the disk. */
  scree_status (*resolve)(void* user, const char* path, scree_sink sink, void* context);
  void* user;
  const scree_node* const* nodes;
  const char* const* plugins;     /* Their paths. */
  const scree_named_path* graphs; /* For the inputs of type graph. */
} scree_compile_options;

/* One of a graph's inputs or outputs. An output has only the first three members. */
typedef struct scree_parameter {
  const char* name;
  scree_type type;
  int32_t field;
  int32_t required;
  const char* description;
  const char* default_text;         /* NULL if there is none. */
  const scree_value* default_value; /* NULL if there is none, or if it is computed. */
  double min, max;                  /* Infinite where there is no bound. */
  const char* const* choices;
  int32_t pieces; /* It takes a point for each object, which shows that object as its instance. */
} scree_parameter;

typedef struct scree_source {
  const char* path;
  const char* text;
} scree_source;

typedef struct scree_program_info {
  const char* description;
  int32_t start_frame, end_frame;
  double fps;
  const scree_parameter* const* inputs;
  const scree_parameter* const* outputs;
  const scree_source* const* sources; /* The graph, and then the groups that it read. */
} scree_program_info;

/* Compiles `text`, or if that is NULL the file. The graph's own paths are relative to `path`. */
SCREE_API scree_status scree_compile(const char* path, const char* text, const scree_compile_options* options,
                                     scree_program** program);
SCREE_API void scree_program_free(scree_program* program);
/* Valid for as long as the program. */
SCREE_API scree_status scree_program_describe(const scree_program* program, const scree_program_info** info);
/* The value that `--set input=text` would give. */
SCREE_API scree_status scree_program_parse(const scree_program* program, const char* input, const char* text,
                                           scree_value** value);

/* Every node, function and built-in attribute, as `scree nodes --json` prints them. The options' nodes and
 * plugins are among them. */
SCREE_API scree_status scree_catalog(const scree_compile_options* options, scree_sink sink, void* context);

/* ---- Instances ---- */

typedef struct scree_instance_options {
  size_t size;
  int32_t threads;            /* By default one per core. */
  int32_t profile;            /* Whether to time the nodes. */
  size_t max_memory;          /* Bytes of arrays; by default most of the machine's. */
  double timeout;             /* Seconds of running, summed over the calls since one last ran out of them. */
  const char* engine;         /* "jolt" or "bullet"; by default the best that runs here. */
  const char* const* outputs; /* The only ones to compute; by default all. */
  const char* bake;           /* A folder that keeps the simulations' frames. */
  int32_t replace_stale;      /* Whether a stale bake may be replaced. */
  /* Called as each frame is reached. Any status but SCREE_OK stops the evaluation. */
  scree_status (*progress)(void* user, int32_t frame);
  void* user;
  /* Bytes for results and frames that may be asked for again; by default none. They count against
   * `max_memory`, and are given up before it refuses anything. */
  size_t cache_budget;
} scree_instance_options;

SCREE_API scree_status scree_instance_new(const scree_program* program, const scree_instance_options* options,
                                          scree_instance** instance);
SCREE_API void scree_instance_free(scree_instance* instance);
/* Sets an input for all frames. A geometry input also takes a path. */
SCREE_API scree_status scree_instance_set(scree_instance* instance, const char* input,
                                          const scree_value* value);
/* Sets it for this frame and all later ones. The change is recorded, so a replay gives the same result.
 * Simulations that have not yet reached the frame carry on from where they are. */
SCREE_API scree_status scree_instance_set_from(scree_instance* instance, int32_t frame, const char* input,
                                               const scree_value* value);
/* Lets go of the changes that ended before this frame. Earlier frames are refused from then on, and so are
 * changes up to it, until the input is set for all frames. It may evaluate, and can be canceled. */
SCREE_API scree_status scree_instance_forget_before(scree_instance* instance, int32_t frame);
/* Goes on with an edited program. Inputs keep what was set on those of their names, and results stay unless
 * the edit or a changed file feeds them. The warnings and the profile start afresh. The nodes of the earlier
 * programs must last as long as the instance. */
SCREE_API scree_status scree_instance_update(scree_instance* instance, const scree_program* program);
/* Any frame, in any order, gives the same result as playing from the start. */
SCREE_API scree_status scree_instance_evaluate(scree_instance* instance, int32_t frame);
/* Of the frame that was last evaluated. While it is held, the next step copies the arrays that it edits. */
SCREE_API scree_status scree_instance_output(scree_instance* instance, const char* output,
                                             scree_value** value);
/* Stops the call that is evaluating, writing, saving or restoring, or else the next such call, with
 * SCREE_CANCELED. Safe on any thread, and in a signal handler. */
SCREE_API scree_status scree_instance_cancel(scree_instance* instance);
/* The state of the simulations and the recorded inputs, for an instance of the same graph. */
SCREE_API scree_status scree_instance_save(scree_instance* instance, scree_sink sink, void* context);
SCREE_API scree_status scree_instance_restore(scree_instance* instance, const void* bytes, size_t count);

typedef struct scree_hit {
  int32_t hit;
  int32_t body,
      id; /* Its index among the bodies, and its id. Both are -1 for a mesh, for cloth and for a miss. */
  float distance; /* Infinite for a miss. */
  float position[3], normal[3];
} scree_hit;

/* Stores where each ray first meets a geometry output of the frame that was last evaluated: its bodies, as
 * the node raycast_bodies does, or its faces. `length` may be infinite, and a `collision_mask` of -1 is all
 * groups. What it prepares is kept from call to call, and for the shapes from frame to frame. */
SCREE_API scree_status scree_instance_raycast(scree_instance* instance, const char* output,
                                              const scree_array* origins, const scree_array* directions,
                                              float length, int32_t collision_mask, scree_hit* hits);

typedef struct scree_cost {
  const char* node;
  const char* type;
  uint64_t runs;
  double seconds;
  uint64_t bytes_copied;
} scree_cost;

typedef struct scree_report {
  const scree_diagnostic* const* warnings; /* Each once, in the order they arose. */
  const scree_cost* const* profile;        /* The slowest node first. Empty without the option. */
  size_t peak_memory;                      /* Bytes of arrays. */
  /* Those that a new instance would have if it evaluated the present frame. */
  const scree_diagnostic* const* frame_warnings;
  size_t cached_bytes;
} scree_report;

/* Valid until the next report, or until the instance is freed. */
SCREE_API scree_status scree_instance_report(scree_instance* instance, const scree_report** report);

/* ---- Files ---- */

/* How pictures look. */
typedef struct scree_write_options {
  size_t size;
  int32_t width, height;
  const float* camera;  /* x, y, z. By default it is placed to frame the action. */
  const float* look_at; /* Likewise. */
  double fov;           /* Vertical, in degrees. */
  const char* color_by; /* An attribute. */
  /* In place of `camera` and `look_at`: three rows of four, from the camera's axes to the world's. The camera
   * has X to the right, Y down and Z ahead. */
  const double* pose;
  /* In place of `fov`: fx, fy, cx and cy in pixels. The middle of the top left pixel is at (0, 0). */
  const double* intrinsics;
  const char*
      layer; /* "color", "depth", "normals" or "ids". By default a PNG is a preview, and an EXR has all. */
  const char* id_by; /* The int attribute that the ids are; by default "id". */
} scree_write_options;

/* Room for what a camera sees, row by row from the top left. What is NULL is not computed. */
typedef struct scree_pixels {
  size_t size;
  uint8_t* color; /* sRGB, three to a pixel. */
  float* depth;   /* Along the camera's axis. Infinite where there is nothing. */
  float* normals; /* Three to a pixel, in the world's axes. */
  int32_t* ids;   /* -1 for nothing, and for what has none. */
} scree_pixels;

/* The options must have a width and a height. `warnings` is as for scree_value_write. */
SCREE_API scree_status scree_value_render(const scree_value* geometry, const scree_write_options* camera,
                                          const scree_pixels* pixels,
                                          const scree_diagnostic* const** warnings);

/* Writes a geometry in the format of the path's extension. `warnings` may be NULL. It gets a list, such as of
 * what the format cannot hold, which is valid until the calling thread next writes or renders a value. */
SCREE_API scree_status scree_value_write(const scree_value* geometry, const char* path,
                                         const scree_write_options* options,
                                         const scree_diagnostic* const** warnings);
/* Evaluates these frames and writes outputs, as `scree run -o name=path` does. A NULL name stands for the
 * main geometry output. */
SCREE_API scree_status scree_instance_write(scree_instance* instance, const scree_named_path* files,
                                            int32_t first_frame, int32_t last_frame,
                                            const scree_write_options* options);

#ifdef __cplusplus
}
#endif

#endif
