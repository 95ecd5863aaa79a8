// Finds the moments at which CUPTI can attach and detach without hanging the job.
//
// Both wait for every kernel, with the job's calls blocked. If a kernel were waiting for one of
// those calls, that would never end. So we hold back the calls first, where we can let them go
// again, and ask the driver whether all work has ended, which does not wait. Only then is it safe,
// and it stays so, since nothing new can start.
#pragma once

#include <cuda.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "profiler/inject/core/event_source.h"
#include "profiler/inject/cupti/driver_hooks.h"

namespace sadvise::inject::cupti {

// At most one in a process. Thread-safe, but only one thread may hold at a time.
class Gate {
 public:
  // Far more than any hold takes, unless the holder needs a lock of a thread that it holds back.
  static constexpr std::chrono::seconds kLongestHold{10};

  // Before the driver is hooked.
  explicit Gate(void* driver_library, std::chrono::microseconds longest_hold = kLongestHold);

  // Whether the driver can tell that a context is idle: from CUDA 12.5 on.
  bool CanHold() const { return bound_; }

  // Around each of the job's calls. Enter waits while another thread holds. Leave is false inside
  // another call, or a hold.
  void Enter(CallingThread& thread) {
    if (thread.depth++ > 0) return;
    // A thread adds to `entered_` before it reads `held_`, and a holder sets `held_` before it
    // reads `entered_`. So at least one of them sees the other.
    ++entered_;
    if (held_) AwaitRelease();
  }
  bool Leave(CallingThread& thread, const CallTraits& call, const Arguments& arguments,
             int result) {
    if (call.effect >= CallEffect::kBeginsCapture)
      TrackCapturesAndContexts(call, arguments, result);
    if (--thread.depth > 0) return false;
    --entered_;
    return true;
  }
  bool AnyCapture() const { return captures_ != 0; }
  bool AnyThreadEntered() const { return entered_ > 0; }

  // Holds back the job's calls, and waits up to `longest_wait_ns` for its devices to be idle.
  // Whatever the result, Release must follow.
  core::HoldResult Hold(std::uint64_t longest_wait_ns);
  void Release();
  // Whether a thread has ever ended a hold because it lasted too long.
  bool timed_out() const { return timed_out_; }

 private:
  void AwaitRelease();
  void TrackCapturesAndContexts(const CallTraits& call, const Arguments& arguments, int result);
  std::optional<std::vector<CUcontext>> Contexts();
  bool BecomesIdle(CUcontext context, std::uint64_t deadline_ns) const;

  const pid_t pid_ = getpid();
  const std::chrono::microseconds longest_hold_;
  std::atomic<bool> held_ = false;
  std::atomic<bool> timed_out_ = false;
  std::atomic<int> entered_ = 0;
  std::atomic<int> captures_ = 0;

  std::mutex contexts_mutex_;
  std::multiset<CUcontext> created_;  // an address can be used again before we hear that it is free
  std::map<CUdevice, CUcontext> primaries_;  // active or not

  bool bound_ = false;
  decltype(&cuDeviceGetCount) device_count_ = nullptr;
  decltype(&cuDevicePrimaryCtxGetState) primary_state_ = nullptr;
  CUresult (*push_)(CUcontext) = nullptr;
  CUresult (*pop_)(CUcontext*) = nullptr;
  CUresult (*create_event_)(CUevent*, unsigned) = nullptr;
  CUresult (*record_all_work_)(CUcontext, CUevent) = nullptr;
  CUresult (*query_event_)(CUevent) = nullptr;
  CUresult (*destroy_event_)(CUevent) = nullptr;
};

}  // namespace sadvise::inject::cupti
