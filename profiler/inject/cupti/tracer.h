// Traces the CUDA work of this process. It puts the parts together, and passes each of the job's
// calls on to those that need to know of it.
#pragma once

#include "profiler/inject/core/window_controller.h"
#include "profiler/inject/cupti/cupti_source.h"

namespace sadvise::inject::cupti {

// Thread-safe.
class Tracer final : DriverListener {
 public:
  Tracer(TraceMode mode, bool stress);

  // Inside cuInit. `on_later_client` must call OnLaterClient. `on_exit` must lead to Stop, and is
  // run at exit, perhaps several times.
  void Start(void (*on_later_client)() noexcept, void (*on_exit)() noexcept);
  // The job starts a CUPTI client of its own. Keeps what was recorded, and never uses CUPTI again.
  void OnLaterClient();

  // These three are called by a thread of our own. Tick returns the time until the next Tick.
  std::chrono::milliseconds Tick() { return windows_.Tick(); }
  void Stop() { windows_.Stop(); }
  ProcessSummary Summarise();

 private:
  void BeforeCall(CallingThread& thread, const CallTraits& call,
                  const Arguments& arguments) noexcept override;
  void AfterCall(CallingThread& thread, const CallTraits& call, const Arguments& arguments,
                 int result) noexcept override;
  void BeforeOtherProfiler() noexcept override;
  static void CUPTIAPI OnCallback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                  const void* data);

  core::Budget budget_;
  Driver driver_;
  Gate gate_{driver_.library()};
  CuptiCallDetails details_{driver_, budget_};
  core::Collector collector_{details_, budget_};
  CallRecorder recorder_{collector_, details_, budget_};
  CuptiSource source_{driver_, gate_, collector_, recorder_};
  core::WindowController windows_{source_, collector_, budget_};
  std::vector<Device> devices_;  // that have been described
};

}  // namespace sadvise::inject::cupti
