#include "core/physics/rigid/jolt/jolt.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemWithBarrier.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/RegisterTypes.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <cstring>

#include "core/base/error.hpp"
#include "core/physics/rigid/jolt/listener.hpp"
#include "core/physics/rigid/patches.hpp"

namespace scree::physics::jolt {
namespace {

constexpr int velocity_steps = 12;
/// With fewer awake bodies, handing out the jobs takes longer than doing them.
#ifndef SCREE_THREAD_SANITIZER
constexpr uint32_t least_bodies_for_threads = 128;
#else
// It cannot see how Jolt's library orders its jobs, so it would take our callbacks for races.
constexpr uint32_t least_bodies_for_threads = UINT32_MAX;
#endif

}  // namespace

/// Runs Jolt's jobs in the caller's TBB arena. The thread that waits for them does whichever are left.
class TbbJobs final : public JPH::JobSystemWithBarrier {
 public:
  TbbJobs() : JobSystemWithBarrier(1) {}

  void run_on(int threads, tbb::task_group& group) {
    threads_ = threads;
    group_ = &group;
  }

  int GetMaxConcurrency() const override { return threads_; }
  JobHandle CreateJob(const char* name, JPH::ColorArg color, const JobFunction& work,
                      JPH::uint32 dependencies) override {
    auto* job = new Job(name, color, this, work, dependencies);
    JobHandle handle(job);
    if (dependencies == 0) QueueJob(job);
    return handle;
  }

 private:
  void QueueJob(Job* job) override {
    if (threads_ == 1) return;
    group_->run([held = JobHandle(job)] { held.GetPtr()->Execute(); });
  }
  void QueueJobs(Job** jobs, JPH::uint count) override {
    for (Job* job : std::span(jobs, count)) QueueJob(job);
  }
  void FreeJob(Job* job) override { delete job; }

  int threads_ = 1;
  tbb::task_group* group_ = nullptr;
};

class Layers final : public JPH::BroadPhaseLayerInterface,
                     public JPH::ObjectVsBroadPhaseLayerFilter,
                     public JPH::ObjectLayerPairFilter {
 public:
  explicit Layers(Limits& limits) : limits_(limits) {}

  using JPH::ObjectLayerPairFilter::ShouldCollide;
  /// Jolt asks for each few bodies. An update cannot be broken off, but it soon ends once it finds no pairs.
  bool ShouldCollide(JPH::ObjectLayer, JPH::BroadPhaseLayer) const override { return !limits_.must_stop(); }
  JPH::uint GetNumBroadPhaseLayers() const override { return 3; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(static_cast<JPH::BroadPhaseLayer::Type>(layer));
  }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
  const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer) const override { return "bodies"; }
#endif

 private:
  Limits& limits_;
};

struct System::Helpers {
  Helpers(JPH::uint scratch_bytes, const JPH::PhysicsSystem& system, Limits& limits)
      : limits(limits), scratch(scratch_bytes), layers(limits), listener(system) {}

  Limits& limits;
  JPH::TempAllocatorImplWithMallocFallback scratch;
  TbbJobs jobs;
  Layers layers;
  Listener listener;
};

System::System(Capacity capacity, Limits& limits)
    : capacity(capacity), physics_(std::make_unique<JPH::PhysicsSystem>()) {
  // Pages that a step does not reach cost nothing.
  const uint64_t scratch = 1000ULL * capacity.contacts + 200ULL * capacity.bodies + (1U << 20U);
  helpers_ = std::make_unique<Helpers>(static_cast<JPH::uint>(std::min<uint64_t>(scratch, 1U << 31U)),
                                       *physics_, limits);
  // When the cache of pairs fills up depends on the threads, so the contacts must fill up well before it.
  const auto pairs = static_cast<JPH::uint>(
      std::min<uint64_t>(8ULL * capacity.contacts, JPH::PhysicsSystem::cMaxBodyPairsLimit));
  physics_->Init(capacity.bodies, 0, pairs, capacity.contacts, helpers_->layers, helpers_->layers,
                 helpers_->layers);
  physics_->SetSimCollideBodyVsBody(
      [this, &limits](const JPH::Body& first, const JPH::Body& second, JPH::Mat44Arg first_pose,
                      JPH::Mat44Arg second_pose, JPH::CollideShapeSettings& settings,
                      JPH::CollideShapeCollector& collector, const JPH::ShapeFilter&) {
        // Reading the clock for every pair would show.
        thread_local uint32_t calls = 0;
        if (calls % 64 == 0 && limits.must_stop()) return;
        ++calls;
        collide_bodies(*physics_, first, second, first_pose, second_pose, settings, collector);
      });
}

System::~System() = default;

bool System::update(const Substep& substep, float fineness, const Cares& cares, std::vector<Touch>* touches) {
  JPH::PhysicsSettings settings;
  settings.mSpeculativeContactDistance = cares.reach;
  settings.mPenetrationSlop = 0.001F * fineness;
  settings.mBodyPairCacheMaxDeltaPositionSq *= fineness * fineness;
  settings.mContactPointPreserveLambdaMaxDistSq *= fineness * fineness;
  settings.mContactNormalCosMaxDeltaRotation = same_normal;
  settings.mNumVelocitySteps = substep.iterations > 0 ? substep.iterations : velocity_steps;
  settings.mMinVelocityForRestitution = least_bounce_speed;
  settings.mConstraintWarmStart = substep.warm;
  settings.mAllowSleeping = false;
  physics_->SetPhysicsSettings(settings);
  physics_->SetGravity(to_jolt(substep.gravity));
  physics_->SetContactListener(
      helpers_->listener.begin(substep, cares, touches != nullptr) ? &helpers_->listener : nullptr);

  tbb::task_group_context context(
      tbb::task_group_context::isolated,
      tbb::task_group_context::default_traits | tbb::task_group_context::fp_settings);
  tbb::task_group group(context);
  const bool is_small = physics_->GetNumActiveBodies(JPH::EBodyType::RigidBody) < least_bodies_for_threads;
  helpers_->jobs.run_on(is_small ? 1 : tbb::this_task_arena::max_concurrency(), group);
  // A job of another world would heed the cancellation of this thread's task.
  const JPH::EPhysicsUpdateError fault = tbb::this_task_arena::isolate([&] {
    const auto result = physics_->Update(substep.duration, 1, &helpers_->scratch, &helpers_->jobs);
    group.wait();
    return result;
  });
  helpers_->limits.check();
  if (touches != nullptr) helpers_->listener.move_touches_to(*touches);
  return fault == JPH::EPhysicsUpdateError::None;
}

void System::read_pushes(std::vector<Push>& pushes) const { helpers_->listener.read_pushes(pushes); }

void Recorder::WriteBytes(const void* data, size_t size) {
  if (written_ + size > out_->size()) out_->resize(written_ + size + std::min<size_t>(written_, 1U << 16U));
  char* to = out_->data() + written_;
  written_ += size;
  // Nearly all are of these sizes, which copy without a call.
  switch (size) {
    case 4: return void(std::memcpy(to, data, 4));
    case 12: return void(std::memcpy(to, data, 12));
    default: std::memcpy(to, data, size);
  }
}

void Recorder::ReadBytes(void* data, size_t size) {
  failed_ = failed_ || size > in_.size();
  if (failed_) return void(std::memset(data, 0, size));
  std::memcpy(data, in_.data(), size);
  in_.remove_prefix(size);
}

void register_types() {
  [[maybe_unused]] static const bool done = [] {
    if (!JPH::VerifyJoltVersionID()) {
      throw Error("Jolt's library is not the one that Scree was built for",
                  "install Scree again, or choose the engine bullet");
    }
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory();
    JPH::RegisterTypes();
    return true;
  }();
}

}  // namespace scree::physics::jolt
