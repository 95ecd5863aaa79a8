#include "common/reduce/gap_filler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/reduce/counted_copies.h"
#include "common/reduce/reducer.h"

namespace sadvise::reduce {
namespace {

// Measured on an H100 and an H200 with CUPTI 13.0, on loops of empty launches, 1 KiB copies and
// graph replays. Calls that lie further apart cost up to 5 µs, but then that is a small share.
constexpr double kNsPerCall = 1550;
constexpr double kNsPerGraphKernel = 550;
constexpr double kNsPerMigration = 4600;  // of managed memory, which the host pays in its faults
constexpr double kNsPerUntracedLaunch = 4000;
constexpr double kNsBetweenKernels = 1200;  // that are queued on one stream of an H100
constexpr double kShortestKernelNs = 900;

// NVML's busy time is too long by up to this much for each kernel or copy.
constexpr double kMostExtraBusyNs = 3000;
// It lags, and on an H200 sees 0.1 s in every 0.2 s: bursts can fall either way.
constexpr double kNvmlLagNs = 300e6;
constexpr double kNvmlError = 0.1;
constexpr double kNvmlErrorInBursts = 0.4;

double ToDouble(std::uint64_t value) { return static_cast<double>(value); }
std::uint64_t Rounded(double value) {
  return static_cast<std::uint64_t>(std::llround(std::max(value, 0.0)));
}

Trace TakeKernels(Trace& from) {
  return {.kernels = std::exchange(from.kernels, {}),
          .graph_kernels = std::exchange(from.graph_kernels, {}),
          .collectives = std::exchange(from.collectives, {}),
          .split = {.kernel_ns = std::exchange(from.split.kernel_ns, 0)},
          .grids = std::exchange(from.grids, {}),
          .devices = std::exchange(from.devices, {}),
          .top_kernels = std::exchange(from.top_kernels, {}),
          .narrow_ns = std::exchange(from.narrow_ns, {})};
}

Trace TakeCopies(Trace& from) {
  Trace copies{.split = {.copy_ns = std::exchange(from.split.copy_ns, 0)},
               .copies = std::exchange(from.copies, {}),
               .calls = {{CallKind::kCopy, CallTotal(from, CallKind::kCopy)}},
               .repeats = std::exchange(from.repeats, {})};
  std::erase_if(from.calls, [](const CallGroup& group) { return group.kind == CallKind::kCopy; });
  return copies;
}

void ScaleKernelTimes(Trace& trace, double factor) {
  const auto scale = [&](std::uint64_t& ns) { ns = Rounded(ToDouble(ns) * factor); };
  for (EventTotals* totals : {&trace.kernels, &trace.graph_kernels, &trace.collectives})
    scale(totals->ns);
  scale(trace.split.kernel_ns);
  if (trace.narrow_ns) scale(*trace.narrow_ns);
  for (GridGroup& group : trace.grids) scale(group.tally.ns);
  for (DeviceGroup& group : trace.devices) scale(group.tally.ns);
  for (KernelGroup& group : trace.top_kernels) scale(group.tally.ns);
}

// Gives each call the mean time of the calls in its bin, so that it does not matter where in the
// job's cycle the window fell.
double KernelNsByCalls(const PerBin& calls, const TracedWindow& window,
                       const TracedWindow& others) {
  double ns = 0;
  double unknown = 0;
  for (std::size_t bin = 0; bin < bins::kCopyRow * bins::kColumns; ++bin) {
    const TracedWindow& seen = window.calls[bin] > 0 ? window : others;
    if (seen.calls[bin] == 0) {
      unknown += ToDouble(calls[bin]);
    } else {
      ns += ToDouble(calls[bin]) * ToDouble(seen.kernel_ns[bin]) / ToDouble(seen.calls[bin]);
    }
  }
  return ns + unknown * ToDouble(window.trace.kernels.ns) / ToDouble(window.trace.kernels.count);
}

// The time for which kernels ran, corrected where NVML clearly disagrees.
double CheckedKernelNs(const Trace& filled, const Activity& untraced) {
  const double ns = ToDouble(std::min(filled.split.kernel_ns, untraced.span_ns));
  if (!untraced.busy_ns) return ns;
  const double busy_ns = ToDouble(*untraced.busy_ns);
  const double tolerance_ns =
      kNvmlLagNs + busy_ns * (untraced.idle_periods > 1 ? kNvmlErrorInBursts : kNvmlError);
  if (ns > busy_ns + tolerance_ns)
    return std::max(busy_ns, ToDouble(filled.kernels.count) * kShortestKernelNs);
  EventTotals others = filled.memsets;
  for (const CopyGroup& group : filled.copies) others += group.tally;
  const double events = ToDouble(filled.kernels.count + others.count);
  const double left_ns = busy_ns - ToDouble(others.ns);
  const bool too_short = ns < left_ns - events * kMostExtraBusyNs - tolerance_ns;
  return too_short && !untraced.shared ? left_ns - events * kNsBetweenKernels : ns;
}

// A window seldom holds its share of the longest pauses. They get the time that is left.
void FitLongPauses(Trace& filled, const Activity& untraced) {
  double left_ns = ToDouble(untraced.span_ns);
  double long_ns = 0;
  for (const CallGroup& group : filled.calls) left_ns -= ToDouble(group.tally.ns);
  for (const PauseGroup& group : filled.pauses) {
    const bool is_long = group.length == PauseLength::kVeryLong;
    is_long ? long_ns += ToDouble(group.tally.ns) : left_ns -= ToDouble(group.tally.ns);
  }
  const double idle_ns = ToDouble(untraced.span_ns - untraced.active_ns);
  left_ns = std::max(left_ns, idle_ns);
  for (PauseGroup& group : filled.pauses) {
    if (group.length == PauseLength::kVeryLong && long_ns > left_ns)
      group.tally.ns = Rounded(ToDouble(group.tally.ns) * left_ns / long_ns);
  }
  if (untraced.idle_periods == 0 || left_ns <= long_ns) return;
  const PauseGroup idle{CallKind::kWait,
                        CallKind::kLaunch,
                        PauseLength::kVeryLong,
                        {untraced.idle_periods, 0, Rounded(left_ns - long_ns)}};
  Accumulate(filled, {.pauses = {idle}});
}

Trace Finished(Trace filled, const Activity& untraced, const TracedWindow& window = {}) {
  UseCountedCopies(filled, untraced, window);
  FitLongPauses(filled, untraced);
  filled.span_ns = untraced.span_ns;
  filled.dropped = 0;
  FitInto(filled.split, untraced.span_ns);
  return filled;
}

}  // namespace

void TracedWindow::Add(const TracedWindow& other) {
  Accumulate(trace, other.trace);
  AddTo(calls, other.calls);
  AddTo(kernel_ns, other.kernel_ns);
  AddTo(copied, other.copied);
}

double TracingCostNs(const Trace& window) {
  return CostInCallsNs(window) +
         ToDouble(window.unified.h2d.count + window.unified.d2h.count) * kNsPerMigration;
}

double CostInCallsNs(const Trace& window) {
  double cost_ns = ToDouble(window.graph_kernels.count) * kNsPerGraphKernel;
  for (const CallGroup& calls : window.calls) {
    if (calls.kind != CallKind::kWait) cost_ns += ToDouble(calls.tally.count) * kNsPerCall;
  }
  return cost_ns;
}

Trace FillFromWindow(const Activity& untraced, const TracedWindow& window,
                     const TracedWindow& others) {
  const double weight = ToDouble(Total(untraced.calls)) / ToDouble(Total(window.calls));
  const auto weight_of = [&](std::size_t first_row, std::size_t last_row) {
    const std::uint64_t traced = Total(window.calls, first_row, last_row);
    return traced > 0 ? ToDouble(Total(untraced.calls, first_row, last_row)) / ToDouble(traced)
                      : weight;
  };
  // A graph may hold any number of kernels, and copies that have no call of their own.
  const bool graphs = window.trace.graph_kernels.count * 2 > window.trace.kernels.count;
  Trace rest = window.trace;
  rest.split.setup_ns -= std::exchange(rest.loading_ns, 0);  // code is loaded only once
  Trace filled;
  Accumulate(filled, TakeKernels(rest), weight_of(graphs ? bins::kGraphRow : 0, bins::kGraphRow));
  if (Total(window.kernel_ns) > 0 && filled.kernels.ns > 0) {
    ScaleKernelTimes(filled,
                     KernelNsByCalls(untraced.calls, window, others) / ToDouble(filled.kernels.ns));
  }
  Accumulate(filled, TakeCopies(rest), graphs ? weight : weight_of(bins::kCopyRow, bins::kCopyRow));
  Accumulate(filled, rest, weight);
  if (filled.split.kernel_ns > 0)
    ScaleKernelTimes(filled, CheckedKernelNs(filled, untraced) / ToDouble(filled.split.kernel_ns));
  return Finished(std::move(filled), untraced, window);
}

Trace FillWithoutWindow(const Activity& untraced) {
  const std::uint64_t launches = Total(untraced.calls, 0, bins::kGraphRow);
  if (launches + Total(untraced.calls, bins::kTimeRow) == 0) return Finished({}, untraced);
  const double busy_ns = ToDouble(untraced.busy_ns.value_or(untraced.active_ns));
  const double kernel_ns = std::max(busy_ns - ToDouble(launches) * kNsBetweenKernels,
                                    ToDouble(launches) * kShortestKernelNs);
  Trace filled{.kernels = {launches, 0, Rounded(kernel_ns)}};
  filled.split.kernel_ns = filled.kernels.ns;
  const std::uint64_t launch_ns = Rounded(ToDouble(launches) * kNsPerUntracedLaunch);
  filled.calls = {{CallKind::kLaunch, {launches, 0, launch_ns}}};
  filled.split.launch_ns =
      Rounded(ToDouble(launch_ns) * (1 - busy_ns / ToDouble(untraced.span_ns)));

  // The time is shared out by blocks. That of graphs is left with no grid.
  std::uint64_t all_blocks = Total(untraced.calls, bins::kGraphRow, bins::kGraphRow)
                             << bins::kGridRows;
  for (std::uint32_t row = 1; row < bins::kGridRows; ++row) {
    const std::uint64_t count = Total(untraced.calls, row, row);
    const std::uint64_t blocks = count * ((std::uint64_t{3} << row) / 4);  // the row's middle
    if (count > 0) filled.grids.push_back({row, blocks, {count, 0, 0}});
    all_blocks += blocks;
  }
  filled.narrow_ns = 0;
  for (GridGroup& grid : filled.grids) {
    grid.tally.ns = Rounded(kernel_ns * ToDouble(grid.blocks) / ToDouble(all_blocks));
    if (grid.blocks <= kNarrowBlocks * grid.tally.count) *filled.narrow_ns += grid.tally.ns;
  }
  return Finished(std::move(filled), untraced);
}

}  // namespace sadvise::reduce
