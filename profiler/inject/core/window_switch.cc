#include "profiler/inject/core/window_switch.h"

#include <bit>
#include <cstdlib>

#include "profiler/inject/core/process_clock.h"

namespace sadvise::inject::core {
namespace {

using enum SourceState;

// A longer window may hold an earlier phase, so the gap after it must not be estimated from it.
constexpr std::uint64_t kLongestSampleNs = 2'000'000'000;

}  // namespace

void WindowSwitch::OpenFirst(void (*on_exit)() noexcept) {
  on_exit_ = on_exit;
  Attach();
}

void WindowSwitch::Toggle(std::uint64_t now_ns) { state_ == kTracing ? Close(now_ns) : Open(); }

void WindowSwitch::Attach() {
  state_ = kEnded;
  if (const auto attached = source_.Attach(); !attached)
    return notes_.Add(attached.error().message);
  Enable();
}

void WindowSwitch::Enable() {
  state_ = kEnded;
  if (const auto enabled = source_.Enable(); !enabled) {
    source_.Unsubscribe();
    state_ = kFailed;
    return notes_.Add(enabled.error().message);
  }
  if (counts_pages_) source_.EnablePaging();
  window_start_ns_ = window_start_ns_ == 0 ? budget_.start_ns() : ProcessNs();
  source_.RecordCallsFrom(window_start_ns_);
  collector_.OpenWindow(window_start_ns_);
  schedule_.Done();
  state_ = kTracing;
}

void WindowSwitch::Open() {
  if (state_ == kDetached) {
    Attach();
  } else {
    source_.FlushAll();  // the pages that were counted in the gap do not belong to this window
    Enable();
  }
  StayFirstAtExit();
}

void WindowSwitch::Close(std::uint64_t now_ns) {
  source_.FlushCompleted();
  // The first window holds the job's warm-up. Like a long one, it is followed by a short one.
  if (window_start_ns_ == budget_.start_ns() || now_ns - window_start_ns_ > kLongestSampleNs) {
    collector_.CloseWindow(now_ns);
    collector_.OpenWindow(window_start_ns_ = now_ns);
    return schedule_.Done();
  }
  collector_.StopCountingForWindow();
  const char* reason_to_stay = reason_to_stay_;
  if (reason_to_stay == nullptr) {
    source_.Detach();
  } else {
    source_.Disable();
    was_ever_disabled_ = true;
    notes_.Add(
        Format("Tracing overran its budget, perhaps by several per cent of the run: {} could "
               "only be switched off between windows, not detached, as {}.",
               source_.Name(), reason_to_stay));
  }
  StayFirstAtExit();
  collector_.CloseWindow(now_ns);
  PlanNextOpening(now_ns);
  schedule_.Done();
  state_ = reason_to_stay == nullptr ? kDetached : kDisabled;
}

// Another copy of the library cannot start until ours has detached. That copy is about to wait for
// the GPU with the job's calls blocked, so detaching first adds no risk, even if the GPU is busy.
void WindowSwitch::HandOver(SourceState was, bool shares_our_library) {
  if (shares_our_library) {
    if (was == kTracing || was == kDisabled) source_.Unsubscribe();
  } else {
    source_.HoldCalls(HoldSchedule::kLongestDrainNs);
    if (was == kDisabled) static_cast<void>(source_.Enable());
    if (was != kDetached) source_.Detach();
    source_.MakeWayForOtherCopy();
    source_.ReleaseCalls();
  }
  collector_.CloseWindow(ProcessNs());
}

// Exit handlers run newest first, and the driver and the source add theirs as they go. Ours must
// run before those, to stop any further attaching. No handler can be withdrawn, so ours is added
// again ever more rarely.
void WindowSwitch::StayFirstAtExit() {
  if (std::has_single_bit(++changes_)) std::atexit(on_exit_);
}

}  // namespace sadvise::inject::core
