#include "profiler/inject/cupti/tracer.h"

#include <algorithm>
#include <utility>

#include "common/base/barrier.h"
#include "profiler/inject/core/process_clock.h"

namespace sadvise::inject::cupti {

Tracer::Tracer(TraceMode mode, bool stress) : budget_(mode, core::ProcessNs(), stress) {}

void Tracer::Start(void (*on_later_client)() noexcept, void (*on_exit)() noexcept) {
  const auto load = [&] {
    Result<> loaded = source_.Load({this, OnCallback, this, on_later_client});
    if (loaded && !gate_.CanHold()) windows_.GiveUpHolding("the driver is older than CUDA 12.5");
    return loaded;
  };
  windows_.Start(load, on_exit);
}

// BeforeCall and AfterCall run around every hooked call, also between windows. In the usual case
// they take no lock, read no clock and do not call the event source.
void Tracer::BeforeCall(CallingThread& thread, const CallTraits& call,
                        const Arguments& arguments) noexcept {
  if (!std::exchange(thread.has_called, true)) Contained([this] { windows_.WatchThisThread(); });
  if (call.effect == CallEffect::kAllocatesManaged && !windows_.saw_managed_memory() &&
      windows_.InOriginalProcess()) {
    Contained([this] { windows_.OnManagedMemory(); });
  }
  if (call.effect == CallEffect::kMakesGraph && !source_.session().CanDetachFromGraphs())
    windows_.ForbidAttachingAndDetaching("a CUPTI older than 12.6 would spoil the job's graphs");
  gate_.Enter(thread);
  recorder_.BeforeCall(thread, call, arguments, gate_.AnyCapture());
}

void Tracer::AfterCall(CallingThread& thread, const CallTraits& call, const Arguments& arguments,
                       int result) noexcept {
  recorder_.AfterCall(thread, call, arguments, result);
  if (gate_.Leave(thread, call, arguments, result) && windows_.change_is_due() &&
      result == CUDA_SUCCESS && (call.SubmitsWork() || call.Synchronises())) {
    Contained([&] { windows_.ChangeIfSafe(call.Synchronises()); });
  }
}

void Tracer::OnCallback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                        const void* data) {
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API) return;
  Contained([&] {
    Tracer& tracer = *static_cast<Tracer*>(self);
    const CallTraits& call = tracer.source_.session().Traits(id);
    const auto end_ns =
        tracer.recorder_.OnCallback(call, *static_cast<const CUpti_CallbackData*>(data));
    if (!end_ns) return;
    if (call.SubmitsWork() && ThisThread().depth == 0) tracer.windows_.OnUnhookedCall();
    tracer.windows_.OnTracedCall(*end_ns);
  });
}

void Tracer::OnLaterClient() {
  const CuptiApi& api = source_.session().api();
  windows_.StepAside(/*shares_our_library=*/api.jobs_library == api.library);
}

void Tracer::BeforeOtherProfiler() noexcept {
  if (windows_.InOriginalProcess())
    Contained([this] { windows_.StepAside(/*shares_our_library=*/false); });
}

ProcessSummary Tracer::Summarise() {
  ProcessSummary summary = windows_.Summarise();
  for (const DeviceGroup& used : summary.observed.devices) {
    const auto is_used = [&](const Device& device) { return device.id == used.device; };
    if (std::ranges::any_of(devices_, is_used)) continue;
    if (const auto device = driver_.Describe(used.device)) devices_.push_back(*device);
  }
  summary.devices = devices_;
  return summary;
}

}  // namespace sadvise::inject::cupti
