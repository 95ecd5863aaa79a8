// Counts the job's calls at all times, and turns CUPTI's callbacks on them into events during a
// window.
#pragma once

#include <cupti.h>

#include "profiler/inject/core/collector.h"
#include "profiler/inject/cupti/call_bins.h"
#include "profiler/inject/cupti/repeated_copies.h"
#include "profiler/inject/cupti/site_sampler.h"

namespace sadvise::inject::cupti {

struct CuptiCallDetails final : core::CallDetails {
  CuptiCallDetails(const Driver& driver, core::Budget& budget)
      : copies(driver, budget), sites(budget) {}

  void AddTo(Trace& window) const override {
    window.repeats = copies.Groups();
    window.sites = sites.Groups();
  }
  void Restart() override {
    copies.Restart();
    sites.Restart();
  }

  RepeatedCopies copies;
  SiteSampler sites;
};

// Thread-safe.
class CallRecorder {
 public:
  CallRecorder(core::Collector& collector, CuptiCallDetails& details, core::Budget& budget)
      : collector_(collector), copies_(details.copies), sites_(details.sites), budget_(budget) {}

  // Calls that began before `now_ns` are no longer recorded.
  void Restart(std::uint64_t now_ns) { since_ns_ = now_ns; }
  // From the hooks, on the thread that makes a call.
  void BeforeCall(CallingThread& thread, const CallTraits& call, const Arguments& arguments,
                  bool any_capture) {
    if (!call.SubmitsWork()) return;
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

  // The time at which the call ended, if it succeeded and was recorded.
  std::optional<std::uint64_t> OnCallback(const CallTraits& call, const CUpti_CallbackData& data);

 private:
  core::Collector& collector_;
  RepeatedCopies& copies_;
  SiteSampler& sites_;
  core::Budget& budget_;
  std::atomic<std::uint64_t> since_ns_ = 0;
};

}  // namespace sadvise::inject::cupti
