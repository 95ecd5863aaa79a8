#include "profiler/inject/core/collector.h"

#include <algorithm>
#include <utility>

namespace sadvise::inject::core {
namespace {

// 10 MiB: over half a second of calls at the driver's top rate.
constexpr std::size_t kMaxQueuedCalls = std::size_t{1} << 18;
constexpr std::size_t kMaxListedWindows = 32;
// What a loop of empty launches lost between windows, on an H100.
constexpr std::uint64_t kNsPerCountedCall = 140;

std::uint64_t Since(std::uint64_t start_ns, std::uint64_t now_ns) {
  return std::max(now_ns, start_ns) - start_ns;
}

// Where calls cannot be counted, this much busy time is counted as one call.
constexpr std::uint64_t kBusyNsPerCall = 100'000;
// A longer step means that the process was stopped, and the reading says nothing of that time.
constexpr std::uint64_t kLongestStepNs = 1'000'000'000;

reduce::PerBin TimeAsCalls(std::uint64_t ns) {
  reduce::PerBin calls{};
  calls[reduce::bins::Of(reduce::bins::kTimeRow, 0)] = ns / kBusyNsPerCall;
  return calls;
}

}  // namespace

void Collector::RememberBin(std::uint32_t id, std::size_t bin) {
  bin_of_call_[id % bin_of_call_.size()].store(static_cast<std::uint16_t>(bin),
                                               std::memory_order_relaxed);
}

void Collector::AddCall(const reduce::CallEvent& call) {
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
  calls_being_reduced_.clear();
  {
    const std::lock_guard lock(calls_mutex_);
    calls_.swap(calls_being_reduced_);
    dropped = std::exchange(dropped_calls_, 0);
  }
  if (!open_) return;
  open_->reducer.CountDropped(dropped);
  for (const reduce::CallEvent& call : calls_being_reduced_) open_->reducer.Add(call);
}

void Collector::AddRecords(const RecordBatch& records, std::uint64_t dropped) {
  const std::lock_guard lock(mutex_);
  if (!open_) {
    // Any others, such as an old CUPTI gives of graphs, are dropped: their calls were counted.
    paging_between_windows_ += records.CountPagingRecords();
    return;
  }
  ReduceCallsLocked();  // so that calls and records reach the time split in step
  open_->reducer.CountDropped(dropped);
  for (std::size_t index = 0; index < records.size(); ++index) {
    records.Reduce(index, open_->reducer, facts_);
    open_->kernel_ns[bin_of_call_[facts_.call % bin_of_call_.size()]] += facts_.kernel_ns;
  }
  budget_.SpendOnRecords(std::exchange(facts_.graph_kernels, 0),
                         std::exchange(facts_.migrations, 0));
}

void Collector::OpenWindow(std::uint64_t now_ns) {
  const std::lock_guard lock(mutex_);
  if (last_windows_.empty() || now_ns != last_windows_.back().end_unix_ns) {
    EndStepLocked(now_ns);
    if (++windows_ > kMaxListedWindows) last_windows_.erase(last_windows_.begin());
    last_windows_.push_back({now_ns, now_ns});
  }
  const bool full = budget_.mode() == TraceMode::kFull;
  open_.reset(new Window{now_ns, reduce::Reducer(full ? reduce::Reducer::kLongTimeline
                                                      : reduce::Reducer::kShortTimeline)});
  budget_.StartWindow(now_ns);
}

void Collector::CountForWindowLocked() {
  reduce::AddTo(open_->calls, counter_.Take());
  reduce::AddTo(open_->copied, counter_.TakeCopies());
}

reduce::TracedWindow Collector::SnapshotLocked(std::uint64_t now_ns) {
  ReduceCallsLocked();
  last_windows_.back().end_unix_ns = now_ns;
  Trace window = open_->reducer.Snapshot(Since(open_->start_ns, now_ns));
  if (window.streams > 0) timeline_ = open_->reducer.RecentTimeline();
  details_.AddTo(window);
  KeepTop(window);
  if (open_->counts) CountForWindowLocked();
  if (counts_complete_) return {std::move(window), open_->calls, open_->kernel_ns, open_->copied};
  const auto cost_ns = static_cast<std::uint64_t>(reduce::TracingCostNs(window));
  const std::uint64_t untraced_ns =
      std::max(window.span_ns - std::min(cost_ns, window.span_ns / 2), window.split.kernel_ns);
  return {std::move(window), TimeAsCalls(untraced_ns)};
}

void Collector::StopCountingForWindow() {
  const std::lock_guard lock(mutex_);
  CountForWindowLocked();
  open_->counts = false;
}

void Collector::CloseWindow(std::uint64_t now_ns) {
  const std::lock_guard lock(mutex_);
  if (!open_) return;
  const reduce::TracedWindow sample = SnapshotLocked(now_ns);
  details_.Restart();
  Accumulate(observed_, sample.trace);
  phases_.AddWindow(sample);
  last_end_ns_ = now_ns;
  open_.reset();
}

void Collector::EndStepLocked(std::uint64_t now_ns) {
  if (open_ || last_end_ns_ == 0 || now_ns <= last_end_ns_) return;
  reduce::Activity step{.start_ns = last_end_ns_,
                        .end_ns = now_ns,
                        .span_ns = now_ns - last_end_ns_,
                        .calls = counter_.Take(),
                        .shared = reading_.shared || facts_.several_devices};
  const std::uint64_t awake_ns = std::min(step.span_ns, kLongestStepNs);
  if (!counts_complete_) step.calls = TimeAsCalls(reading_.busy_percent == 0U ? 0 : awake_ns);
  if (counts_complete_) step.copied = counter_.TakeCopies();
  if (reading_.in_call || reduce::Total(step.calls) > 0) step.active_ns = awake_ns;
  if (reading_.busy_percent && !facts_.several_devices)
    step.busy_ns = awake_ns * std::min(*reading_.busy_percent, 100U) / 100;
  phases_.AddStep(step);
  last_end_ns_ = now_ns;
}

void Collector::AddReading(const GpuReading& reading, std::uint64_t now_ns) {
  const std::lock_guard lock(mutex_);
  reading_ = reading;
  EndStepLocked(now_ns);
}

void Collector::EndStep(std::uint64_t now_ns) {
  const std::lock_guard lock(mutex_);
  EndStepLocked(now_ns);
}

bool Collector::PhaseNeedsWindow(std::uint64_t least_ns) const {
  const std::lock_guard lock(mutex_);
  return phases_.NeedsWindow(least_ns);
}

std::optional<std::uint32_t> Collector::device() const {
  const std::lock_guard lock(mutex_);
  return facts_.device;
}

void Collector::Summarise(std::uint64_t now_ns, ProcessSummary& summary) {
  std::unique_lock lock(mutex_);
  summary.windows = windows_;
  summary.observed = observed_;
  reduce::Phases phases = phases_;
  if (open_) {
    const reduce::TracedWindow window = SnapshotLocked(now_ns);
    Accumulate(summary.observed, window.trace);
    phases.AddWindow(window);
  }
  summary.timeline = timeline_;
  summary.last_windows = last_windows_;
  lock.unlock();
  reduce::Phases::Estimate gaps = std::move(phases).Fill();
  summary.phases = std::move(gaps.phases);
  summary.blind_ns = gaps.unexplained_ns;
  if (gaps.trace.span_ns > 0) {
    Accumulate(gaps.trace, summary.observed);
    KeepTopSites(gaps.trace);
    summary.estimated = std::move(gaps.trace);
  }
  KeepTopSites(summary.observed);
  summary.overhead_ns =
      budget_.timed_ns() + static_cast<std::uint64_t>(reduce::TracingCostNs(summary.observed));
  for (const Phase& phase : summary.phases) summary.overhead_ns += phase.calls * kNsPerCountedCall;
}

}  // namespace sadvise::inject::core
