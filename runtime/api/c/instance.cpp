// Running programs.
#include "runtime/exec/instance.hpp"

#include "core/physics/rigid/engines.hpp"
#include "runtime/api/c/pictures.hpp"
#include "runtime/api/c/program.hpp"
#include "runtime/api/c/rays.hpp"
#include "runtime/api/destinations.hpp"

namespace scree::c {

struct InstanceReport {
  explicit InstanceReport(Instance& instance)
      : warnings(instance.warnings()), frame_warnings(instance.frame_warnings()) {
    for (const auto& [label, type, cost] : instance.profile()) {
      profile.add({texts.keep(label), texts.keep(type), cost.calls,
                   std::chrono::duration<double>(cost.time).count(), cost.bytes_copied});
    }
    report = {warnings.data(), profile.data(), peak_bytes(*instance.execution().pool()),
              frame_warnings.data(), instance.cached_bytes()};
  }

  DiagnosticList warnings, frame_warnings;
  Texts texts;
  List<scree_cost> profile;
  scree_report report{};
};

}  // namespace scree::c

using namespace scree;
using namespace scree::c;

struct scree_instance {
  Instance instance;
  std::atomic<bool> busy = false;
  std::optional<InstanceReport> report;
  /// By output.
  std::map<std::string, RayTargets> targets;
};

namespace {

InstanceOptions options_from(const scree_instance_options& asked, const scree_program& program) {
  if (asked.threads < 0) fail("'threads' cannot be negative");
  if (!(asked.timeout >= 0)) fail("'timeout' must be a number of seconds, or 0 for no limit");
  if (!text_or_empty(asked.engine).empty()) resolve_engine(asked.engine);
  InstanceOptions options;
  options.run = {.threads = asked.threads,
                 .max_memory = asked.max_memory,
                 .timeout = asked.timeout,
                 .engine = text_or_empty(asked.engine),
                 .resolver = program.resolver};
  options.outputs = texts_of(asked.outputs);
  options.profile = asked.profile != 0;
  options.bake = {text_or_empty(asked.bake), asked.replace_stale != 0};
  options.cache_budget = asked.cache_budget;
  options.follows_files = true;
  return options;
}

/// Refuses a second thread, and a callback that calls back.
scree_status using_instance(scree_instance* handle, FunctionRef<void(Instance&)> work) {
  return guarded([&] {
    if (given(handle, "instance")->busy.exchange(true)) {
      throw Error("the instance is in use by another call",
                  "give each thread an instance of its own, and leave it alone in its callbacks");
    }
    const struct Release {
      std::atomic<bool>& busy;
      ~Release() { busy = false; }
    } release{handle->busy};
    work(handle->instance);
  });
}

/// One request to cancel stops one call, whether it comes before that call or during it.
scree_status cancelable(scree_instance* handle, FunctionRef<void(Instance&)> work) {
  return using_instance(handle, [&](Instance& instance) {
    try {
      instance.execution().check();
      work(instance);
    } catch (const Canceled&) {
      instance.execution().resume();
      throw;
    }
  });
}

}  // namespace

scree_status scree_instance_new(const scree_program* program, const scree_instance_options* options,
                                scree_instance** instance) {
  return guarded([&] {
    scree_instance*& made = result(instance, "instance");
    given(program, "program");
    const scree_instance_options asked = grown(options, "scree_instance_options");
    std::unique_ptr<scree_instance> handle(
        new scree_instance{Instance(program->program, options_from(asked, *program))});
    if (asked.progress != nullptr) {
      handle->instance.on_frame = [progress = asked.progress, user = asked.user](int frame) {
        call_host("the progress callback", [&] { return progress(user, frame); });
      };
    }
    made = handle.release();
  });
}

void scree_instance_free(scree_instance* instance) { delete instance; }

scree_status scree_instance_set(scree_instance* instance, const char* input, const scree_value* value) {
  return using_instance(
      instance, [&](Instance& self) { self.set_input(given(input, "input"), given(value, "value")->value); });
}

scree_status scree_instance_set_from(scree_instance* instance, int32_t frame, const char* input,
                                     const scree_value* value) {
  return using_instance(instance, [&](Instance& self) {
    self.set_input_from(frame, given(input, "input"), given(value, "value")->value);
  });
}

scree_status scree_instance_forget_before(scree_instance* instance, int32_t frame) {
  return cancelable(instance, [&](Instance& self) { self.forget_before(frame); });
}

scree_status scree_instance_update(scree_instance* instance, const scree_program* program) {
  return using_instance(instance, [&](Instance& self) {
    given(program, "program");
    self.update(program->program, {.resolver = program->resolver});
  });
}

scree_status scree_instance_evaluate(scree_instance* instance, int32_t frame) {
  return cancelable(instance, [&](Instance& self) { self.evaluate(frame); });
}

scree_status scree_instance_output(scree_instance* instance, const char* output, scree_value** value) {
  if (value != nullptr) *value = nullptr;
  return using_instance(instance, [&](Instance& self) {
    scree_value*& made = result(value, "value");
    made = new scree_value(self.output(given(output, "output")), self.execution().options().threads);
  });
}

scree_status scree_instance_cancel(scree_instance* instance) {
  return guarded([&] { given(instance, "instance")->instance.execution().cancel(); });
}

scree_status scree_instance_save(scree_instance* instance, scree_sink sink, void* context) {
  return cancelable(instance, [&](Instance& self) {
    given(sink, "sink");
    const std::string bytes = self.save();
    as_part_of_run(self.execution(), [&] { pour_into(sink, context, bytes); });
  });
}

scree_status scree_instance_restore(scree_instance* instance, const void* bytes, size_t count) {
  return cancelable(instance, [&](Instance& self) {
    self.restore({static_cast<const char*>(given(bytes, "bytes")), count});
  });
}

scree_status scree_instance_raycast(scree_instance* instance, const char* output, const scree_array* origins,
                                    const scree_array* directions, float length, int32_t collision_mask,
                                    scree_hit* hits) {
  return using_instance(instance, [&](Instance& self) {
    const scree_value shown(self.output(given(output, "output")), self.execution().options().threads);
    const Value geometry = value_as(&shown, "output", Type::Geometry);
    // Apart from the instance's run, so that no request to cancel that one is spent here.
    run_for(shown, [&] {
      RayTargets& targets = instance->targets[output];
      targets.follow(geometry.geometry());
      targets.cast(array_from(origins, "origins", Type::Vector),
                   array_from(directions, "directions", Type::Vector), length, Word(collision_mask), hits);
    });
  });
}

scree_status scree_instance_report(scree_instance* instance, const scree_report** report) {
  if (report != nullptr) *report = nullptr;
  return using_instance(instance, [&](Instance& self) {
    const scree_report*& found = result(report, "report");
    found = &instance->report.emplace(self).report;
  });
}

scree_status scree_instance_write(scree_instance* instance, const scree_named_path* files,
                                  int32_t first_frame, int32_t last_frame,
                                  const scree_write_options* options) {
  return cancelable(instance, [&](Instance& self) {
    if (last_frame < first_frame) fail("the frames {} to {} end before they start", first_frame, last_frame);
    Destinations destinations(self.program(), preview_from(options));
    for (const scree_named_path* each = files; each != nullptr && each->path != nullptr; ++each)
      destinations.add(text_or_empty(each->name), each->path);
    destinations.write(self, first_frame, last_frame);
  });
}
