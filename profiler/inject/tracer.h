// Traces this process within its budget, and only where that is safe.
//
// CUPTI first attaches inside cuInit, before there is a kernel. After that it attaches and detaches
// only while the gate holds the job's calls and the devices are idle. Where the gate cannot work,
// CUPTI stays attached and is only switched off between windows. That waits for nothing, but gives
// back only part of the cost.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "profiler/inject/call_recorder.h"
#include "profiler/inject/cupti_session.h"
#include "profiler/inject/device_watch.h"
#include "profiler/inject/ending_threads.h"
#include "profiler/inject/gate.h"
#include "profiler/inject/hold_schedule.h"

namespace sadvise::inject {

// Thread-safe.
class Tracer final : DriverListener {
 public:
  Tracer(TraceMode mode, bool stress);

  // Inside cuInit. `on_other_client` must call OnOtherClient. `on_exit` must lead to Stop, and is
  // run at exit, perhaps several times.
  void Start(void (*on_other_client)() noexcept, void (*on_exit)() noexcept);
  // Again and again from a thread of our own. Returns the time to wait before the next call.
  std::chrono::milliseconds Tick();
  // Keeps what was recorded and never touches CUPTI again.
  void OnOtherClient();
  // At exit, from the thread that ticks.
  void Stop();

  ProcessSummary Summarise();

 private:
  enum class State : std::uint8_t { kAttached, kDetached, kSwitchedOff, kFailed, kEnded };

  void BeforeCall(CallingThread& thread, const CallTraits& call,
                  const Arguments& arguments) noexcept override;
  void AfterCall(CallingThread& thread, const CallTraits& call, const Arguments& arguments,
                 int result) noexcept override;
  void BeforeTool() noexcept override;
  static void CUPTIAPI OnCallback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                  const void* data);
  void OnManagedMemory();
  void WatchThreadEnd();
  void OnThreadEnd();

  void Attach();
  void Enable();
  bool NeedsHold() const;
  void ChangeIfSafe(const CallTraits& call);
  void BeginWindow();
  void EndWindow(std::uint64_t now_ns);
  void PlanWindow(std::uint64_t now_ns);
  void SwitchIfOverdue(std::uint64_t now_ns);
  void GiveUpHolding(const char* why);
  void StopCostlyPaging();
  void StepAside(bool shares_our_cupti);
  void StayFirstAtExit();
  void Note(const std::string& note);

  const std::uint64_t start_ns_;
  const pid_t pid_;
  void (*on_exit_)() noexcept = nullptr;
  EndingThreads ending_threads_;
  Driver driver_;
  Gate gate_{driver_.library()};
  Budget budget_;
  CopyWatch copies_{driver_, budget_};
  SiteSampler sites_{budget_};
  Collector collector_{copies_, sites_, budget_};
  CallRecorder recorder_{collector_, copies_, sites_, budget_};
  std::optional<CuptiSession> session_;
  HoldSchedule schedule_;

  std::atomic<State> state_ = State::kEnded;
  std::atomic<const char*> obstacle_ = nullptr;  // to detaching; it stays once there is one
  std::atomic<bool> holds_help_ = true;
  std::atomic<bool> may_attach_ = true;
  std::atomic<bool> was_switched_off_ = false;
  std::atomic<bool> managed_memory_ = false;

  // Held around operations on CUPTI. The job's threads never wait for it long.
  std::timed_mutex control_;
  std::uint64_t window_start_ns_ = 0;
  std::uint64_t changes_ = 0;
  std::uint64_t last_flush_ns_ = 0;
  std::uint64_t next_opening_ns_ = 0;

  std::mutex notes_mutex_;
  std::set<std::string> notes_;
  // Of the thread that ticks and summarises.
  DeviceWatch device_watch_;
  std::vector<Device> devices_;
};

}  // namespace sadvise::inject
