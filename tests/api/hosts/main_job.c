/* main_job GRAPH LAST_FRAME FILE: writes the scene, and prints where its bodies end up. */
#include <scree/scree.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char** arguments) {
  scree_program* program = NULL;
  scree_instance* instance = NULL;
  scree_value* scene = NULL;
  scree_array at = {0};
  if (count != 4) return 2;
  const scree_named_path files[] = {{"scene", arguments[3]}, {0}};
  const int failed =
      scree_compile(arguments[1], NULL, NULL, &program) || scree_instance_new(program, NULL, &instance) ||
      scree_instance_write(instance, files, 1, (int32_t)strtol(arguments[2], NULL, 10), NULL) ||
      scree_instance_output(instance, "scene", &scene) ||
      scree_geometry_get(scene, "physics", NULL, "position", &at);
  if (failed) fprintf(stderr, "%s\n", scree_last_error()->text);
  scree_program_free(program);
  scree_instance_free(instance);
  for (ptrdiff_t i = 0; i < (ptrdiff_t)at.count; ++i) {
    for (int p = 0; p < 3; ++p)
      printf("%.9g\n", *(const float*)((const char*)at.data + i * at.stride + p * at.part_stride));
  }
  scree_value_free(scene);
  return failed;
}
