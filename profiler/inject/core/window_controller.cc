#include "profiler/inject/core/window_controller.h"

#include <algorithm>
#include <cerrno>
#include <memory>

#include "common/base/barrier.h"
#include "profiler/inject/core/process_clock.h"

namespace sadvise::inject::core {
namespace {

using namespace std::chrono_literals;
using enum SourceState;

constexpr std::uint64_t kFlushPeriodNs = 500'000'000;
// If no hold has found the GPU idle for this long, and the budget is overrun, we stop trying.
constexpr std::uint64_t kLongestWaitToDetachNs = 5'000'000'000;
constexpr std::uint64_t kLongestWaitToSwitchNs = 400'000'000;
constexpr std::uint64_t kMostPagingRecordsPerTick = 100;  // which cost 0.4 % of a tick
// A phase gets a window on credit once it has lasted both this time and this part of the run.
constexpr std::uint64_t kShortestPhaseNs = 350'000'000;
constexpr std::uint64_t kPartsOfTheRun = 25;

}  // namespace

void WindowController::Start(const std::function<Result<>()>& load_source,
                             void (*on_exit)() noexcept) {
  const std::lock_guard lock(control_);
  if (const auto loaded = load_source(); !loaded) return notes_.Add(loaded.error().message);
  switch_.OpenFirst(on_exit);
  budget_.SpendSince(budget_.start_ns());
}

// To register this destructor, glibc takes the loader's lock. A pthread key would avoid that, but
// its destructor may run after the source's own, and is not run by exit.
void WindowController::WatchThisThread() {
  constexpr auto kAtEnd = [](WindowController* self) {
    Contained([self] { self->OnThreadEnd(); });
  };
  thread_local const std::unique_ptr<WindowController, decltype(kAtEnd)> until_the_thread_ends(
      this);
}

void WindowController::OnThreadEnd() {
  if (!InOriginalProcess()) return;
  ending_threads_.AddThisThread();
  const std::unique_lock wait_for_a_change_under_way(control_, 2s);
}

// Counting pages costs every process a thread, so it waits for the first managed allocation.
void WindowController::OnManagedMemory() {
  switch_.ForbidDetaching("the job uses managed memory");
  const std::unique_lock lock(control_, 100ms);
  if (!switch_.StartCountingPages() || !lock || switch_.state() != kTracing) return;
  if (!source_.EnablePaging()) notes_.Add("The movements of managed memory could not be counted.");
}

void WindowController::OnUnhookedCall() {
  may_attach_ = false;  // the source may be detaching at this very moment
  GiveUpHolding("some of the job's calls go round sadvise");
  collector_.MarkCountsIncomplete();
}

bool WindowController::NeedsHold() const {
  const SourceState state = switch_.state();
  return state == kDetached ? may_attach_.load() : state < kFailed && holding_helps_;
}

void WindowController::ChangeIfSafe(bool after_wait) {
  const auto longest_wait_ns = schedule_.LongestWaitNs(after_wait, ProcessNs());
  if (!longest_wait_ns || !NeedsHold()) return;
  const std::unique_lock lock(control_, std::try_to_lock);
  if (!lock || !schedule_.due() || ending_threads_.Any()) return;
  constexpr auto kRelease = [](EventSource* source) { source->ReleaseCalls(); };
  const std::unique_ptr<EventSource, decltype(kRelease)> release(&source_);
  const HoldResult found = source_.HoldCalls(*longest_wait_ns);
  const std::uint64_t now_ns = ProcessNs();  // while the GPU is at work, the job loses nothing
  GiveUpIfAHoldTimedOut();
  if (found == HoldResult::kCapturing || !NeedsHold()) return;
  if (found == HoldResult::kBusy) return schedule_.Failed(*longest_wait_ns, now_ns);
  switch_.Toggle(now_ns);
  budget_.SpendSince(now_ns);
  GiveUpIfAHoldTimedOut();
}

// The source then needed something of a thread that was held back, such as a lock. That could
// happen at every hold, and each time the job's calls would end up running beside the change.
void WindowController::GiveUpIfAHoldTimedOut() {
  if (!source_.AHoldTimedOut()) return;
  may_attach_ = false;
  GiveUpHolding("an earlier try had stalled the job");
  if (switch_.state() == kDetached) schedule_.Done();
  notes_.Add(
      Format("The job stalled once as {} attached or detached, so sadvise did neither again.",
             source_.Name()));
}

void WindowController::PlanWindow(std::uint64_t now_ns) {
  const std::uint64_t least_ns =
      std::max(kShortestPhaseNs, (now_ns - budget_.start_ns()) / kPartsOfTheRun);
  bool opens = collector_.PhaseNeedsWindow(least_ns) && budget_.AffordsWindowOnCredit(now_ns);
  if (now_ns >= switch_.next_opening_ns()) {
    opens |= budget_.AffordsWindow(now_ns);
    switch_.PlanNextOpening(now_ns);
  }
  if (opens && (switch_.state() == kDisabled || may_attach_)) schedule_.MakeDue(now_ns);
}

// Enabling and disabling are safe at any moment. An idle one is only better, because no kernel then
// lies across the window's edge.
void WindowController::ChangeWithoutHoldIfOverdue(std::uint64_t now_ns) {
  const std::uint64_t overdue_ns = schedule_.OverdueNs(now_ns);
  if (switch_.state() == kTracing && switch_.may_detach() && overdue_ns > kLongestWaitToDetachNs &&
      budget_.Overrun(now_ns)) {
    GiveUpHolding("the GPU was never idle");
  }
  if (switch_.state() == kDetached || switch_.may_detach() || !schedule_.due() ||
      (holding_helps_ && overdue_ns < kLongestWaitToSwitchNs)) {
    return;
  }
  switch_.Toggle(now_ns);
}

// Counting pages costs nothing while none moves, and to stop it then would take seconds.
void WindowController::StopCostlyPaging() {
  if (!source_.CountsPages()) return;
  source_.FlushCompleted();
  if (collector_.TakePagingBetweenWindows() > kMostPagingRecordsPerTick) source_.DisablePaging();
}

std::chrono::milliseconds WindowController::Tick() {
  collector_.ReduceCalls();
  if (switch_.state() != kTracing) {
    const GpuReading reading = source_.ReadGpu(collector_.device());
    collector_.AddReading(reading, ProcessNs());
  }
  const std::lock_guard lock(control_);
  const std::uint64_t now_ns = ProcessNs();
  if (switch_.state() == kDisabled) StopCostlyPaging();
  if (switch_.state() == kDetached || switch_.state() == kDisabled) PlanWindow(now_ns);
  if (switch_.state() < kFailed && !ending_threads_.Any()) ChangeWithoutHoldIfOverdue(ProcessNs());
  if (switch_.state() == kTracing && now_ns - last_flush_ns_ >= kFlushPeriodNs) {
    source_.FlushCompleted();
    last_flush_ns_ = now_ns;
  }
  return budget_.stress() ? 3ms : 100ms;
}

void WindowController::StepAside(bool shares_our_library) {
  const std::unique_lock lock(control_, 5s);
  const SourceState was = switch_.End();
  if (was == kEnded) return;
  notes_.Add(kSteppedAside);
  schedule_.Done();
  if (lock) switch_.HandOver(was, shares_our_library);
}

void WindowController::Stop() {
  const std::lock_guard lock(control_);
  if (switch_.End() == kTracing) source_.FlushAll();
  collector_.EndStep(ProcessNs());
}

ProcessSummary WindowController::Summarise() {
  ProcessSummary summary;
  summary.pid = static_cast<std::uint32_t>(getpid());
  summary.program = program_invocation_short_name;
  summary.start_unix_ns = budget_.start_ns();
  summary.end_unix_ns = ProcessNs();
  collector_.Summarise(summary.end_unix_ns, summary);
  if (summary.windows == 0) summary.blind_ns = summary.end_unix_ns - summary.start_unix_ns;
  if (summary.windows > 0 && !switch_.was_ever_disabled() && budget_.Overrun(summary.end_unix_ns)) {
    summary.notes.emplace_back("Tracing overran its budget: it found no safe moment to stop.");
  }
  notes_.AppendTo(summary.notes);
  return summary;
}

}  // namespace sadvise::inject::core
