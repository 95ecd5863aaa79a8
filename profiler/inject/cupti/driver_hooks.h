// Hooks in front of the CUDA driver's functions. They stay for the life of the process, whether
// CUPTI is attached or not.
#pragma once

#include "common/interpose/cuda_hooks.h"
#include "profiler/inject/cupti/call_catalog.h"

namespace sadvise::inject::cupti {

using interpose::Arguments;
using interpose::Word;

// What the hooks keep for each thread. It is looked up once in a call: before glibc 2.39, a
// library's thread-local variables are slow to reach once another library has been loaded.
struct CallingThread {
  int depth = 0;          // how many hooked calls and holds it is inside
  std::size_t bin = 0;    // of the call under way
  bool captures = false;  // its calls build a graph, and give the device nothing yet
  bool has_called = false;
};
CallingThread& ThisThread();

// Called on the job's threads.
class DriverListener {
 public:
  // Around each call that the catalog marks as gated.
  virtual void BeforeCall(CallingThread& thread, const CallTraits& call,
                          const Arguments& arguments) noexcept = 0;
  virtual void AfterCall(CallingThread& thread, const CallTraits& call, const Arguments& arguments,
                         int result) noexcept = 0;
  // Another profiler is about to take the driver's callbacks, which only one can have. Every CUPTI
  // does so as it starts, wherever it comes from, and also if it is linked statically.
  virtual void BeforeOtherProfiler() noexcept = 0;

 protected:
  ~DriverListener() = default;
};

// Once, inside cuInit. False if memory could not be changed. Even if true, a caller that already
// has a function's address on its heap bypasses the hooks. So does `our_cupti`.
bool HookDriver(void* driver_library, const interpose::LoadedModule& our_cupti,
                DriverListener& listener);

// Takes the driver's callbacks from our CUPTI, which must have detached for good. No documented
// call does this.
void FreeDriverCallbacks();

}  // namespace sadvise::inject::cupti
