/* Linked into a host, it uses the host's own Embree, Bullet or Jolt as a program with those would. Its
 * allocators abort, so a call of Scree's that reaches the host's library ends the test. */
#include <stdio.h>
#include <stdlib.h>

static void require(int good, const char* fault) {
  if (good) return;
  fprintf(stderr, "%s\n", fault);
  abort();
}

#if defined(EMBREE)
#include <embree4/rtcore.h>

static void check_embree(void) {
  RTCDevice device = rtcNewDevice(NULL);
  require(rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_VERSION_MAJOR) == 4, "Scree's Embree answered");
  rtcReleaseDevice(device);
}

__attribute__((constructor)) static void use_embree(void) {
  check_embree();
  atexit(check_embree);
}

#else
static void refuse(void) { require(0, "Scree called the host's allocator"); }

#if defined(BULLET)
void set_allocator(void (*)(void), void (*)(void)) __asm__("_Z23btAlignedAllocSetCustomPFPvmEPFvS_E");

__attribute__((constructor)) static void use_bullet(void) { set_allocator(refuse, refuse); }

#elif defined(JOLT)
extern void (*jolt_allocate)(void) __asm__("_ZN3JPH8AllocateE");
extern void (*jolt_free)(void) __asm__("_ZN3JPH4FreeE");
extern void* jolt_factory __asm__("_ZN3JPH7Factory9sInstanceE");

__attribute__((constructor)) static void use_jolt(void) { jolt_allocate = jolt_free = refuse; }

__attribute__((destructor)) static void check_jolt(void) {
  require(jolt_allocate == refuse && jolt_factory == NULL, "Scree set up the host's Jolt");
}
#endif
#endif
