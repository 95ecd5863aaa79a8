// How a window opens and closes: the steps to take with the event source, in their order.
// WindowController decides when.
#pragma once

#include <atomic>

#include "profiler/inject/core/collector.h"
#include "profiler/inject/core/event_source.h"
#include "profiler/inject/core/hold_schedule.h"
#include "profiler/inject/core/notes.h"

namespace sadvise::inject::core {

enum class SourceState : std::uint8_t {
  kTracing,   // a window is open
  kDetached,  // between windows
  kDisabled,  // between windows, but still attached
  kFailed,    // attached, but it could not be enabled; no window opens again
  kEnded,     // not ours to touch; also before the start, and while a window opens
};

// The caller runs one operation at a time, except where a comment allows any thread.
class WindowSwitch {
 public:
  WindowSwitch(EventSource& source, Collector& collector, const Budget& budget,
               HoldSchedule& schedule, Notes& notes)
      : source_(source),
        collector_(collector),
        budget_(budget),
        schedule_(schedule),
        notes_(notes) {}

  // Before the job's first kernel. `on_exit` is registered with atexit as windows open and close.
  void OpenFirst(void (*on_exit)() noexcept);
  // Closes the open window, or opens one. If that attaches or detaches the source, the caller must
  // be holding back the calls of an idle job.
  void Toggle(std::uint64_t now_ns);
  // Leaves the source to the job's own profiler. `was` is what End returned.
  void HandOver(SourceState was, bool shares_our_library);

  // The next moment at which a window may open on schedule.
  std::uint64_t next_opening_ns() const { return next_opening_ns_; }
  void PlanNextOpening(std::uint64_t now_ns) { next_opening_ns_ = budget_.NextOpening(now_ns); }

  // The rest is for any thread.
  SourceState state() const { return state_; }
  // No window opens again. Returns the state before.
  SourceState End() { return state_.exchange(SourceState::kEnded); }

  // From now on the source is only disabled between windows. `reason` goes into the report.
  void ForbidDetaching(const char* reason) { reason_to_stay_ = reason; }
  bool may_detach() const { return reason_to_stay_ == nullptr; }
  bool was_ever_disabled() const { return was_ever_disabled_; }

  // Later windows count the pages of managed memory. True the first time.
  bool StartCountingPages() { return !counts_pages_.exchange(true); }
  bool counts_pages() const { return counts_pages_; }

 private:
  void Attach();
  void Enable();
  void Open();
  void Close(std::uint64_t now_ns);
  void StayFirstAtExit();

  EventSource& source_;
  Collector& collector_;
  const Budget& budget_;
  HoldSchedule& schedule_;
  Notes& notes_;
  void (*on_exit_)() noexcept = nullptr;

  std::atomic<SourceState> state_ = SourceState::kEnded;
  std::atomic<const char*> reason_to_stay_ = nullptr;  // attached
  std::atomic<bool> was_ever_disabled_ = false;
  std::atomic<bool> counts_pages_ = false;
  std::uint64_t window_start_ns_ = 0;
  std::uint64_t next_opening_ns_ = 0;
  std::uint64_t changes_ = 0;
};

}  // namespace sadvise::inject::core
