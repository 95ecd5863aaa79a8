// CUPTI, the CUDA driver and NVML as an event source for the window logic.
#pragma once

#include <optional>

#include "profiler/inject/core/event_source.h"
#include "profiler/inject/cupti/call_recorder.h"
#include "profiler/inject/cupti/cupti_session.h"
#include "profiler/inject/cupti/gate.h"
#include "profiler/inject/cupti/utilisation_reader.h"

namespace sadvise::inject::cupti {

class CuptiSource final : public core::EventSource {
 public:
  // Who is told what the job does.
  struct Listeners {
    DriverListener* hooked_calls = nullptr;
    CUpti_CallbackFunc traced_calls = nullptr;  // only during a window
    void* argument = nullptr;                   // of `traced_calls`
    void (*on_later_client)() noexcept = nullptr;
  };

  CuptiSource(const Driver& driver, Gate& gate, core::Collector& collector, CallRecorder& recorder)
      : driver_(driver), gate_(gate), collector_(collector), recorder_(recorder) {}

  // Once, inside cuInit: finds CUPTI, and puts the hooks in front of the driver.
  Result<> Load(const Listeners& listeners);
  // There is one by the time that a listener is called.
  const CuptiSession& session() const { return *session_; }

  std::string_view Name() const override { return "CUPTI"; }
  core::HoldResult HoldCalls(std::uint64_t longest_wait_ns) override {
    return gate_.Hold(longest_wait_ns);
  }
  void ReleaseCalls() override { gate_.Release(); }
  bool AHoldTimedOut() const override { return gate_.timed_out(); }
  Result<> Attach() override {
    return session_->Subscribe(listeners_.traced_calls, listeners_.argument);
  }
  void Detach() override { session_->Finalize(); }
  Result<> Enable() override { return session_->Enable(); }
  void Disable() override { session_->Disable(); }
  void Unsubscribe() override { session_->Unsubscribe(); }
  void MakeWayForOtherCopy() override { FreeDriverCallbacks(); }
  void RecordCallsFrom(std::uint64_t start_ns) override { recorder_.Restart(start_ns); }
  void FlushCompleted() override { session_->FlushCompleted(); }
  void FlushAll() override { session_->FlushAll(); }
  bool EnablePaging() override { return session_->EnablePaging(); }
  void DisablePaging() override { session_->DisablePaging(); }
  bool CountsPages() const override { return session_->counts_pages(); }
  core::GpuReading ReadGpu(std::optional<std::uint32_t> device) override;

 private:
  const Driver& driver_;
  Gate& gate_;
  core::Collector& collector_;
  CallRecorder& recorder_;
  Listeners listeners_;
  std::optional<CuptiSession> session_;
  UtilisationReader utilisation_;
};

}  // namespace sadvise::inject::cupti
