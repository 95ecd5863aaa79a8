// Traces this process within its budget, and only where that is safe.
//
// Detaching and attaching both wait for the device, with the job's CUDA calls held up. If a kernel
// were waiting for one of those calls, the job would hang. So we detach only where the device is
// known to be idle, and attach again only to a job that has shown no sign of such kernels.
// Where we cannot detach, CUPTI is only switched off between windows. That waits for nothing, but
// gives back only part of the cost.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "profiler/inject/cupti_session.h"
#include "profiler/inject/ending_threads.h"
#include "profiler/inject/phase_watch.h"
#include "profiler/node/nvml.h"

namespace sadvise {

// Thread-safe.
class Tracer {
 public:
  Tracer(TraceMode mode, bool stress);

  // Inside cuInit. `on_other_client` must call StepAside. `on_exit` must lead to Stop, and is run
  // at exit, perhaps several times.
  void Start(void (*on_other_client)() noexcept, void (*on_exit)() noexcept);
  // Again and again from a thread of our own. Returns the time to wait before the next call.
  std::chrono::milliseconds Tick();
  // Keeps what was recorded and never touches CUPTI again.
  void StepAside();
  // At exit.
  void Stop();

  ProcessSummary Summarise();

 private:
  enum class State : std::uint8_t { kAttached, kDetached, kSwitchedOff, kEnded };

  static constexpr std::uint64_t kNever = UINT64_MAX;

  static void CUPTIAPI OnCallback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                  const void* data);
  void OnEnter(const CallTraits& call);
  void OnExit(const CallTraits& call, const CUpti_CallbackData& data);
  void OnManagedMemory();
  void OnThreadEnd();
  void Attach();
  void Enable();
  void StayFirstAtExit() const;
  bool OthersAreQuiet() const { return calls_under_way_ == 0 && open_captures_ == 0; }
  bool AwaitIdleDevice(std::uint64_t patience_ns, std::uint64_t& busy_until_ns);
  void DetachIfSafe(std::uint64_t called_ns, std::uint64_t patience_ns);
  void EndWindow(std::uint64_t now_ns, const char* obstacle);
  void TickBetweenWindows(std::uint64_t now_ns);
  const char* ObstacleToDetaching() const;
  const char* ObstacleToAttaching() const;
  void Note(const std::string& note);
  void GoBlind(const std::string& why);

  const std::uint64_t start_ns_;
  const pid_t pid_;
  void (*on_exit_)() noexcept = nullptr;
  EndingThreads ending_threads_;
  Driver driver_;
  Budget budget_;
  CopyWatch copies_{driver_, budget_};
  SiteSampler sites_{budget_};
  Collector collector_{copies_, sites_, budget_};
  std::optional<CuptiSession> session_;

  std::atomic<State> state_ = State::kEnded;
  std::atomic<std::uint64_t> attached_ns_ = 0;
  std::atomic<int> calls_under_way_ = 0;
  std::atomic<int> open_captures_ = 0;
  std::atomic<bool> waits_on_host_ = false;
  std::atomic<bool> managed_memory_ = false;
  std::atomic<std::uint64_t> next_try_ns_ = 0;

  // Held around operations on CUPTI. A callback only ever tries it.
  std::timed_mutex control_;
  std::uint64_t window_start_ns_ = 0;
  std::atomic<std::uint64_t> detachments_ = 0;
  std::atomic<bool> was_switched_off_ = false;
  std::uint64_t failing_since_ns_ = kNever;  // the first of the tries that found no idle device
  std::uint64_t last_flush_ns_ = 0;
  std::uint64_t last_tick_ns_ = 0;
  std::uint64_t next_opening_ns_ = 0;
  std::optional<NvmlDevice> nvml_;
  PhaseWatch phases_;
  bool opened_early_ = false;  // the last window, for a new phase

  std::mutex notes_mutex_;
  std::set<std::string> notes_;
  std::optional<std::uint64_t> blind_since_ns_;
  std::vector<Device> devices_;  // of the thread that summarises
};

}  // namespace sadvise
