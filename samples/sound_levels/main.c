/* Sets sound levels from soft volumes, as a listener walks out of a hall: sound_levels rooms.yaml */
#include <scree/scree.h>
#include <stdio.h>
#include <stdlib.h>

static void check(scree_status status) {
  if (status == SCREE_OK) return;
  fprintf(stderr, "%s\n", scree_last_error()->text);
  exit(status);
}

/* Stands in for the mixer. */
static void set_level(const char* sound, const float* ear, float level) {
  printf("%s at x = %g: %.2f\n", sound, ear[0], level);
}

int main(int count, char** arguments) {
  scree_program* program;
  const scree_program_info* info;
  scree_instance* instance;
  check(scree_compile(count > 1 ? arguments[1] : "rooms.yaml", NULL, NULL, &program));
  check(scree_program_describe(program, &info));
  check(scree_instance_new(program, &(scree_instance_options){sizeof(scree_instance_options), .threads = 1},
                           &instance));
  check(scree_instance_evaluate(instance, info->start_frame));

  for (const scree_parameter* const* sound = info->outputs; *sound != NULL; ++sound) {
    scree_value* volume;
    check(scree_instance_output(instance, (*sound)->name, &volume));
    for (int step = 0; step <= 4; ++step) {
      const float ear[3] = {2.0F * (float)step, 0, 1.6F};
      float level;
      check(scree_soft_volume_sample(volume, &(scree_array){SCREE_VECTOR, .count = 1, .data = ear}, &level));
      set_level((*sound)->name, ear, level);
    }
    scree_value_free(volume);
  }

  scree_instance_free(instance);
  scree_program_free(program);
  return 0;
}
