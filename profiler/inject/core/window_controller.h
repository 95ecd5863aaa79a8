// Decides when windows open and close, within the budget and only where that is safe. A window is
// a stretch of the run that is traced.
//
// The event source first attaches before the job has a kernel. After that it attaches and detaches
// only while the job's calls are held back and its GPUs are idle. Where that cannot be ensured, it
// stays attached and is only disabled between windows. Disabling waits for nothing, but gives back
// only part of the cost.
#pragma once

#include <unistd.h>

#include <chrono>
#include <functional>
#include <mutex>

#include "profiler/inject/core/ending_threads.h"
#include "profiler/inject/core/window_switch.h"

namespace sadvise::inject::core {

// Thread-safe. It must outlive every thread that has called WatchThisThread.
class WindowController {
 public:
  WindowController(EventSource& source, Collector& collector, Budget& budget)
      : source_(source), collector_(collector), budget_(budget) {}

  // Before the job's first kernel. Opens the first window, unless `load_source` fails: its error
  // then becomes a note. `on_exit` must lead to Stop, and is run at exit, perhaps several times.
  void Start(const std::function<Result<>()>& load_source, void (*on_exit)() noexcept);

  // These three are called by a thread of our own. Tick returns the time until the next Tick.
  std::chrono::milliseconds Tick();
  void Stop();
  // All but the descriptions of the devices.
  ProcessSummary Summarise();

  // The rest is called by the job's threads.

  // Whether a window should open or close. One load, so that it can be asked after every call.
  bool change_is_due() const { return schedule_.due(); }
  // As a call returns while a change is due. `after_wait` says that the call waited for the GPU.
  void ChangeIfSafe(bool after_wait);
  void OnTracedCall(std::uint64_t end_ns) {
    if (!schedule_.due() && budget_.ShouldClose(end_ns)) schedule_.MakeDue(end_ns);
  }
  // At a thread's first call. No window will open or close while that thread is ending.
  void WatchThisThread();

  // Before the job first allocates managed memory.
  void OnManagedMemory();
  bool saw_managed_memory() const { return switch_.counts_pages(); }
  // A source that is attached stays so, and one that is detached too. `reason` is for the report.
  void ForbidAttachingAndDetaching(const char* reason) {
    switch_.ForbidDetaching(reason);
    may_attach_ = false;
  }
  // Holds cannot make it safe to detach, so the source stays attached.
  void GiveUpHolding(const char* reason) {
    holding_helps_ = false;
    switch_.ForbidDetaching(reason);
  }
  // The source has seen a call that was neither counted nor could have been held back. From now on
  // it neither attaches nor detaches.
  void OnUnhookedCall();
  // The job starts a profiler of its own. Keeps what was recorded, and ends tracing for good.
  void StepAside(bool shares_our_library);

  // A forked child has our memory, perhaps with locks held, but neither our thread nor a GPU.
  bool InOriginalProcess() const { return getpid() == pid_; }

 private:
  bool NeedsHold() const;
  void GiveUpIfAHoldTimedOut();
  void OnThreadEnd();
  void PlanWindow(std::uint64_t now_ns);
  void ChangeWithoutHoldIfOverdue(std::uint64_t now_ns);
  void StopCostlyPaging();

  const pid_t pid_ = getpid();
  EventSource& source_;
  Collector& collector_;
  Budget& budget_;
  HoldSchedule schedule_;
  Notes notes_;
  EndingThreads ending_threads_;
  std::atomic<bool> holding_helps_ = true;
  std::atomic<bool> may_attach_ = true;

  // Held around operations on the source. The job's threads never wait for it long.
  std::timed_mutex control_;
  WindowSwitch switch_{source_, collector_, budget_, schedule_, notes_};
  std::uint64_t last_flush_ns_ = 0;
};

}  // namespace sadvise::inject::core
