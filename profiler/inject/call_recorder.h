// Turns CUPTI's callbacks on the driver's calls into events.
#pragma once

#include <cupti.h>

#include "profiler/inject/collector.h"

namespace sadvise::inject {

// Thread-safe.
class CallRecorder {
 public:
  CallRecorder(Collector& collector, CopyWatch& copies, SiteSampler& sites, Budget& budget)
      : collector_(collector), copies_(copies), sites_(sites), budget_(budget) {}

  // Calls that began before `now_ns` are no longer recorded.
  void Restart(std::uint64_t now_ns) { since_ns_ = now_ns; }
  // From the hooks, on the thread that makes a call.
  void BeforeCall(CallingThread& thread, const CallTraits& call, const Arguments& arguments,
                  bool any_capture) {
    if (!call.GivesWork()) return;
    thread.captures &= any_capture;  // another thread may have ended its capture
    thread.bin = BinOf(call, arguments);
    if (!thread.captures) collector_.Count(thread.bin);
  }
  void AfterCall(CallingThread& thread, const CallTraits& call, const Arguments& arguments,
                 int result) {
    if (call.direction && result == CUDA_SUCCESS && !thread.captures)
      collector_.CountCopy(*call.direction, arguments[2]);
    if (call.effect == CallEffect::kEndsCapture) thread.captures = false;
    if (call.effect == CallEffect::kBeginsCapture && result == CUDA_SUCCESS) thread.captures = true;
  }

  // The end of the call, if it has ended well and was recorded.
  std::optional<std::uint64_t> OnCallback(const CallTraits& call, const CUpti_CallbackData& data);

 private:
  Collector& collector_;
  CopyWatch& copies_;
  SiteSampler& sites_;
  Budget& budget_;
  std::atomic<std::uint64_t> since_ns_ = 0;
};

}  // namespace sadvise::inject
