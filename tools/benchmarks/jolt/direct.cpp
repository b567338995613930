#include "tools/benchmarks/jolt/direct.hpp"

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "core/base/hash.hpp"

namespace scree::bench {
namespace {

struct Registration {
  Registration() {
    if (JPH::Factory::sInstance != nullptr) return;
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory();
    JPH::RegisterTypes();
  }
};

/// Layer 0 has the floor, and layer 1 the boxes.
struct TwoLayers final : JPH::BroadPhaseLayerInterface {
  JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(layer != 0);
  }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
  const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer) const override { return "layer"; }
#endif
};

JPH::Vec3 vec3(Vector v) { return {v.x, v.y, v.z}; }
Vector vector(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

}  // namespace

struct DirectJolt::Private {
  Private(size_t most_boxes, int threads)
      : scratch((16U << 20U) + 8000 * most_boxes),
        jobs(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads - 1),
        read(most_boxes + 1) {}

  std::span<const JPH::BodyID> awake() const {
    return {physics.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody),
            physics.GetNumActiveBodies(JPH::EBodyType::RigidBody)};
  }
  JPH::Body& body(JPH::BodyID id) const { return *physics.GetBodyLockInterfaceNoLock().TryGetBody(id); }

  Registration registration;
  JPH::TempAllocatorImpl scratch;
  JPH::JobSystemThreadPool jobs;
  TwoLayers layers;
  JPH::ObjectVsBroadPhaseLayerFilter any_layer;
  JPH::ObjectLayerPairFilter any_pair;
  JPH::PhysicsSystem physics;
  JPH::RefConst<JPH::Shape> cube = new JPH::BoxShape(JPH::Vec3::sReplicate(0.5F));
  std::deque<JPH::BodyID> ids;
  JPH::BodyID cloth;
  std::vector<uint32_t> cloth_numbers;
  /// By the body's index.
  std::vector<Box> read;
};

DirectJolt::DirectJolt(size_t most_boxes, int threads)
    : private_(std::make_unique<Private>(most_boxes, threads)) {
  JPH::PhysicsSystem& physics = private_->physics;
  physics.Init(most_boxes + 1, 0, 24 * most_boxes, 6 * most_boxes, private_->layers, private_->any_layer,
               private_->any_pair);
  JPH::PhysicsSettings settings;
  settings.mPenetrationSlop = 0.001F;
  settings.mNumVelocitySteps = 12;
  settings.mMinVelocityForRestitution = 0.2F;
  physics.SetPhysicsSettings(settings);
  physics.SetGravity({0, 0, -9.81F});
  JPH::BodyCreationSettings floor(new JPH::PlaneShape(JPH::Plane(JPH::Vec3::sAxisZ(), 0), nullptr, 10000),
                                  JPH::Vec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0);
  floor.mFriction = 0.5F;
  physics.GetBodyInterfaceNoLock().CreateAndAddBody(floor, JPH::EActivation::DontActivate);
}

DirectJolt::~DirectJolt() = default;

void DirectJolt::add(std::span<const Box> boxes) {
  JPH::BodyInterface& bodies = private_->physics.GetBodyInterfaceNoLock();
  std::vector<JPH::BodyID> added, awake;
  for (const Box& box : boxes) {
    const Rotation r = box.rotation;
    JPH::BodyCreationSettings settings(private_->cube, vec3(box.position), JPH::Quat(r.x, r.y, r.z, r.w),
                                       JPH::EMotionType::Dynamic, 1);
    settings.mMotionQuality = JPH::EMotionQuality::LinearCast;
    settings.mApplyGyroscopicForce = true;
    settings.mAllowSleeping = false;
    settings.mFriction = 0.5F;
    settings.mLinearDamping = settings.mAngularDamping = 0;
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = 1;
    added.push_back(bodies.CreateBody(settings)->GetID());
    private_->read[added.back().GetIndex()] = box;
    private_->ids.push_back(added.back());
    if (!box.asleep) awake.push_back(added.back());
  }
  const int count = int(added.size());
  bodies.AddBodiesFinalize(added.data(), count, bodies.AddBodiesPrepare(added.data(), count),
                           JPH::EActivation::DontActivate);
  bodies.ActivateBodies(awake.data(), int(awake.size()));
}

void DirectJolt::add_ball_and_cloth(Vector ball, std::span<const Vector> points,
                                    std::span<const int32_t> triangles, float area, int iterations) {
  JPH::BodyInterface& bodies = private_->physics.GetBodyInterfaceNoLock();
  JPH::BodyCreationSettings round(new JPH::SphereShape(0.5F), vec3(ball), JPH::Quat::sIdentity(),
                                  JPH::EMotionType::Static, 0);
  round.mFriction = 0.5F;
  bodies.CreateAndAddBody(round, JPH::EActivation::DontActivate);

  using Shared = JPH::SoftBodySharedSettings;
  const JPH::Ref<Shared> shared = new Shared;
  // Jolt solves edges in the order of their points. Row by row, a sheet of this size flies apart.
  std::vector<uint32_t>& numbers = private_->cloth_numbers;
  numbers.resize(points.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::sort(numbers, {}, mix_bits);
  shared->mVertices.resize(points.size());
  for (size_t i = 0; const auto [x, y, z] : points)
    shared->mVertices[numbers[i++]] =
        Shared::Vertex({x, y, z}, {0, 0, 0}, float(points.size()) / (0.2F * area));
  for (size_t i = 0; i < triangles.size(); i += 3)
    shared->AddFace(
        Shared::Face(numbers[triangles[i]], numbers[triangles[i + 1]], numbers[triangles[i + 2]]));
  const Shared::VertexAttributes compliances(0, 0, 1 / 2e-5F);
  shared->CreateConstraints(&compliances, 1, Shared::EBendType::Dihedral);
  shared->Optimize();
  JPH::SoftBodyCreationSettings settings(shared, JPH::Vec3::sZero(), JPH::Quat::sIdentity(), 1);
  settings.mNumIterations = iterations;
  settings.mFriction = 0.5F;
  settings.mLinearDamping = 0;
  settings.mVertexRadius = 0.0025F;
  settings.mUpdatePosition = settings.mAllowSleeping = false;
  private_->cloth = bodies.CreateAndAddSoftBody(settings, JPH::EActivation::Activate);
}

std::vector<Vector> DirectJolt::cloth() const {
  std::vector<Vector> points;
  const auto* motion = static_cast<const JPH::SoftBodyMotionProperties*>(
      private_->body(private_->cloth).GetMotionProperties());
  for (const uint32_t number : private_->cloth_numbers)
    points.push_back(vector(motion->GetVertex(number).mPosition));
  return points;
}

void DirectJolt::remove_oldest(size_t count) {
  std::deque<JPH::BodyID>& ids = private_->ids;
  std::vector<JPH::BodyID> oldest(ids.begin(), ids.begin() + ptrdiff_t(count));
  ids.erase(ids.begin(), ids.begin() + ptrdiff_t(count));
  private_->physics.GetBodyInterfaceNoLock().RemoveBodies(oldest.data(), int(count));
  private_->physics.GetBodyInterfaceNoLock().DestroyBodies(oldest.data(), int(count));
}

void DirectJolt::pull(float stiffness, float drag) {
  for (const JPH::BodyID id : private_->awake()) {
    JPH::Body& body = private_->body(id);
    body.AddForce(body.GetCenterOfMassPosition() * JPH::Vec3(-stiffness, -stiffness, 0) -
                  body.GetLinearVelocity() * drag);
  }
}

void DirectJolt::step() {
  private_->physics.Update(1 / 60.0F, 1, &private_->scratch, &private_->jobs);
  for (const JPH::BodyID id : private_->awake()) {
    const JPH::Body& body = private_->body(id);
    const JPH::Quat q = body.GetRotation();
    private_->read[id.GetIndex()] = {vector(body.GetCenterOfMassPosition()),
                                     {q.GetX(), q.GetY(), q.GetZ(), q.GetW()},
                                     vector(body.GetLinearVelocity()),
                                     vector(body.GetAngularVelocity())};
  }
}

std::vector<DirectJolt::Box> DirectJolt::boxes() const {
  std::vector<Box> all;
  for (const JPH::BodyID id : private_->ids) all.push_back(private_->read[id.GetIndex()]);
  return all;
}

}  // namespace scree::bench
