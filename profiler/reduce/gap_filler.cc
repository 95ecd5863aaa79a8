#include "profiler/reduce/gap_filler.h"

#include <algorithm>
#include <cmath>

#include "profiler/reduce/reducer.h"

namespace sadvise {
namespace {

// Measured on an H100 and an H200 with CUPTI 13.0, on loops of empty launches, 1 KiB copies and
// graph replays. Calls that lie further apart cost up to 5 µs, but then that is a small share.
constexpr double kNsPerCall = 1550;
constexpr double kNsPerGraphKernel = 550;
constexpr double kNsPerMigration = 4600;  // of managed memory, which the host pays in its faults
constexpr double kNsPerUntracedLaunch = 4000;

// NVML reports on its last sample period, which it documents as a sixth of a second or more.
constexpr std::uint64_t kNvmlPeriodNs = 1'000'000'000 / 6;

// Rates closer than this are one phase, and noise would decide where the boundary goes.
constexpr double kDistinctRates = 1.5;

double Real(std::uint64_t value) { return static_cast<double>(value); }

double UntracedNs(const Trace& window) {
  const double span_ns = Real(window.span_ns);
  double cost_ns = TracingCostNs(window);
  if (window.graph_kernels.count * 2 > window.kernels.count) {
    // Untraced, a whole graph is launched as quickly as one kernel.
    const Tally graphs = CallTotal(window, CallKind::kGraphLaunch);
    const double launches = Real(graphs.count + CallTotal(window, CallKind::kLaunch).count);
    if (graphs.count * 10 < window.graph_kernels.count) {
      cost_ns = std::max(cost_ns, Real(window.split.launch_ns) - launches * kNsPerUntracedLaunch);
    }
  }
  // The host's overhead hides behind kernels, so only time without one can shrink.
  return std::max({span_ns - cost_ns, Real(window.split.kernel_ns), span_ns / 3, 1.0});
}

// Graph replays leave the launch counter alone.
double Counted(const Trace& window) {
  return Real(window.kernels.count) - Real(window.graph_kernels.count);
}

bool CounterDescribes(const Trace& window) {
  return window.kernels.count > 0 && window.graph_kernels.count * 10 < window.kernels.count;
}

bool AreDistinct(double one, double other) {
  return std::max(one, other) > kDistinctRates * std::min(one, other);
}

// NVML gives whole per cents. On an H100 it read a steady 5 or 6 for kernels that filled 4.
bool KernelsShowInNvml(const Trace& window) { return window.split.kernel_ns * 50 > window.span_ns; }

}  // namespace

void Gap::AddReading(unsigned busy_percent, std::uint64_t ns) {
  // The first zero comes only when a whole period has been idle.
  if (busy_percent == 0) idle_ns += ns + (ends_idle ? 0 : kNvmlPeriodNs);
  if (busy_percent >= 100) saturated_ns += ns;
  ends_idle = busy_percent == 0;
}

double TracingCostNs(const Trace& window) {
  return CostInCallsNs(window) +
         Real(window.unified.h2d.count + window.unified.d2h.count) * kNsPerMigration;
}

double CostInCallsNs(const Trace& window) {
  double cost_ns = Real(window.graph_kernels.count) * kNsPerGraphKernel;
  for (const CallGroup& calls : window.calls) {
    if (calls.kind != CallKind::kWait) cost_ns += Real(calls.tally.count) * kNsPerCall;
  }
  return cost_ns;
}

FilledGap FillGap(const Trace& before, const Gap& gap, const Trace* after) {
  const Trace& next = after != nullptr ? *after : before;
  double active_ns = Real(gap.span_ns);
  if (KernelsShowInNvml(before) && KernelsShowInNvml(next)) {
    active_ns -= Real(std::min(gap.idle_ns, gap.span_ns));
  }
  // How many times each window fits in the gap, and the launches that this would make.
  const double fit_before = active_ns / UntracedNs(before);
  const double fit_next = active_ns / UntracedNs(next);
  const double all_before = fit_before * Counted(before);
  const double all_next = fit_next * Counted(next);

  double share_before =
      gap.old_phase_ns ? std::min(1.0, Real(*gap.old_phase_ns) / Real(gap.span_ns)) : 0.5;
  double scale = after != nullptr ? 1 : gap.pace;
  double pace = 1;
  const double launches = Real(gap.launches.value_or(0));
  // Launches among graphs give the pace only if they go on steadily.
  const bool steady =
      launches > 0 && !AreDistinct(all_before, all_next) && !AreDistinct(launches, all_next);
  if (gap.launches && active_ns > 0 &&
      (steady || (CounterDescribes(before) && CounterDescribes(next)))) {
    if (AreDistinct(all_before, all_next)) {
      share_before = std::clamp((launches - all_next) / (all_before - all_next), 0.0, 1.0);
    } else {
      pace = std::clamp(launches / all_next, 1 / kDistinctRates, kDistinctRates);
    }
    scale = launches / std::lerp(all_next, all_before, share_before);
    const double kernel_ns = std::lerp(fit_next * Real(next.split.kernel_ns),
                                       fit_before * Real(before.split.kernel_ns), share_before);
    // More launches than the gap has time for: they were other, shorter kernels.
    if (kernel_ns > 0) scale = std::min(scale, 1.05 * Real(gap.span_ns) / kernel_ns);
  }

  Trace filled;
  Accumulate(filled, before, scale * share_before * fit_before);
  Accumulate(filled, next, scale * (1 - share_before) * fit_next);
  filled.span_ns = gap.span_ns;
  filled.dropped = 0;
  // NVML rounds up, and counts the pauses inside a graph: it overrules only a gross difference.
  if (filled.split.kernel_ns * 2 < gap.saturated_ns && filled.graph_kernels.count == 0) {
    filled.kernels.ns += gap.saturated_ns - filled.split.kernel_ns;
    filled.split.kernel_ns = gap.saturated_ns;
  }
  FitInto(filled.split, gap.span_ns);
  return {std::move(filled), pace};
}

}  // namespace sadvise
