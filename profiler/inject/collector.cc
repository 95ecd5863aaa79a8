#include "profiler/inject/collector.h"

#include <utility>

namespace sadvise {
namespace {

// 10 MiB: over half a second of calls at the driver's top rate.
constexpr std::size_t kMaxQueuedCalls = std::size_t{1} << 18;
constexpr std::size_t kMaxListedWindows = 32;

std::uint64_t Since(std::uint64_t start_ns, std::uint64_t now_ns) {
  return std::max(now_ns, start_ns) - start_ns;
}

// A kernel that waits for another overlaps all of it. cuDNN's side streams overlap under 1 % of
// the kernel time of ResNet-50.
bool KernelsRunSideBySide(const Trace& window) {
  const std::uint64_t covered_ns = window.split.kernel_ns;
  return window.streams > 1 && window.kernels.ns > covered_ns + covered_ns / 20;
}

}  // namespace

void Collector::AddCall(const CallEvent& call) {
  const std::lock_guard lock(calls_mutex_);
  if (calls_.size() < kMaxQueuedCalls) {
    calls_.push_back(call);
  } else {
    ++dropped_calls_;
  }
}

void Collector::ReduceCalls() {
  const std::lock_guard lock(mutex_);
  ReduceCallsLocked();
}

void Collector::ReduceCallsLocked() {
  std::uint64_t dropped = 0;
  calls_in_hand_.clear();
  {
    const std::lock_guard lock(calls_mutex_);
    calls_.swap(calls_in_hand_);
    dropped = std::exchange(dropped_calls_, 0);
  }
  if (!open_) return;
  open_->reducer.CountDropped(dropped);
  for (const CallEvent& call : calls_in_hand_) {
    open_->reducer.Add(call);
    open_->rests.Add(call.time);
  }
}

void Collector::AddRecords(std::span<const CUpti_Activity* const> records, std::uint64_t dropped) {
  const std::lock_guard lock(mutex_);
  if (!open_) {
    observed_.dropped += records.size() + dropped;
    return;
  }
  ReduceCallsLocked();  // so that calls and records reach the time split in step
  RecordFacts& facts = open_->facts;
  open_->reducer.CountDropped(dropped);
  for (const CUpti_Activity* record : records) ReduceRecord(*record, open_->reducer, facts);
  budget_.SpendOnRecords(std::exchange(facts.graph_kernels, 0), std::exchange(facts.migrations, 0));
  seen_.several_contexts |= facts.several_contexts;
  seen_.collectives |= facts.collectives;
}

void Collector::OpenWindow(std::uint64_t now_ns) {
  const std::lock_guard lock(mutex_);
  const bool full = budget_.mode() == TraceMode::kFull;
  open_.reset(new Window{now_ns,
                         Reducer(full ? Reducer::kLongTimeline : Reducer::kShortTimeline),
                         {now_ns, rests_.total().count > 0}});
  if (now_ns != last_end_ns_) {
    if (++windows_ > kMaxListedWindows) last_windows_.erase(last_windows_.begin());
    last_windows_.push_back({now_ns, now_ns});
  }
  budget_.StartWindow(now_ns);
}

Trace Collector::SnapshotLocked(std::uint64_t now_ns) {
  ReduceCallsLocked();
  last_windows_.back().end_unix_ns = now_ns;
  Trace window = open_->reducer.Snapshot(Since(open_->start_ns, now_ns));
  if (window.streams > 0) timeline_ = open_->reducer.RecentTimeline();
  window.repeats = copies_.Groups();
  window.sites = sites_.Groups();
  KeepTop(window);
  return window;
}

Sample Collector::AsSample(Trace window, std::uint64_t now_ns) const {
  window.span_ns -= std::min(budget_.timed_in_window_ns(), window.span_ns / 2);
  return {std::move(window), open_->rests.NsUntil(now_ns)};
}

FilledGap Collector::FillGapLocked(std::uint64_t now_ns, const Sample* after) const {
  Gap gap = gap_;
  gap.rests = rests_.total();
  gap.span_ns = Since(last_end_ns_, open_ ? open_->start_ns : now_ns);
  if (last_end_ns_ == 0 || gap.span_ns == 0) return {};
  if (open_ && !seen_.several_contexts && last_launch_ >= 0 &&
      open_->facts.last_launch > last_launch_ && open_->facts.first_launch > last_launch_) {
    gap.launches = open_->facts.first_launch - last_launch_ - 1;
  }
  return FillGap(last_, gap, after);
}

void Collector::CloseWindow(std::uint64_t now_ns) {
  const std::lock_guard lock(mutex_);
  if (!open_) return;
  Trace window = SnapshotLocked(now_ns);
  copies_.Restart();
  sites_.Restart();
  Accumulate(observed_, window);
  seen_.overlapping_streams |= KernelsRunSideBySide(window);
  Sample sample = AsSample(std::move(window), now_ns);
  const FilledGap filled = FillGapLocked(now_ns, &sample);
  Accumulate(filled_, filled.trace);
  seen_.device = open_->facts.device ? open_->facts.device : seen_.device;
  last_ = std::move(sample);
  last_launch_ = open_->facts.last_launch;
  last_end_ns_ = now_ns;
  gap_ = {.pace = filled.pace};
  rests_ = {};
  open_.reset();
}

void Collector::AddUtilization(unsigned percent, std::uint64_t ns) {
  const std::lock_guard lock(mutex_);
  rests_.Add(percent, ns);
  if (percent >= 100) gap_.saturated_ns += ns;
}

void Collector::MarkNewPhase(std::uint64_t start_ns) {
  const std::lock_guard lock(mutex_);
  gap_.old_phase_ns = Since(last_end_ns_, start_ns);
}

Collector::Seen Collector::seen() const {
  const std::lock_guard lock(mutex_);
  return seen_;
}

void Collector::Summarise(std::uint64_t now_ns, ProcessSummary& summary) {
  const std::lock_guard lock(mutex_);
  summary.windows = windows_;
  summary.observed = observed_;
  Trace whole = filled_;
  if (open_) {
    Trace window = SnapshotLocked(now_ns);
    Accumulate(summary.observed, window);
    const Sample sample = AsSample(std::move(window), now_ns);
    Accumulate(whole, FillGapLocked(now_ns, &sample).trace);
  } else {
    Accumulate(whole, FillGapLocked(now_ns, nullptr).trace);
  }
  if (whole.span_ns > 0) {
    Accumulate(whole, summary.observed);
    KeepTopSites(whole);
    summary.estimated = std::move(whole);
  }
  KeepTopSites(summary.observed);
  summary.timeline = timeline_;
  summary.last_windows = last_windows_;
  summary.overhead_ns =
      budget_.timed_ns() + static_cast<std::uint64_t>(TracingCostNs(summary.observed));
}

}  // namespace sadvise
