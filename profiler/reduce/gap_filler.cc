#include "profiler/reduce/gap_filler.h"

#include <algorithm>
#include <cmath>

#include "profiler/reduce/reducer.h"
#include "profiler/reduce/rests.h"

namespace sadvise {
namespace {

// Measured on an H100 and an H200 with CUPTI 13.0, on loops of empty launches, 1 KiB copies and
// graph replays. Calls that lie further apart cost up to 5 µs, but then that is a small share.
constexpr double kNsPerCall = 1550;
constexpr double kNsPerGraphKernel = 550;
constexpr double kNsPerMigration = 4600;  // of managed memory, which the host pays in its faults
constexpr double kNsPerUntracedLaunch = 4000;
constexpr double kNsBetweenKernels = 1200;  // that are queued on one stream of an H100

// Rates closer than this are one phase, and noise would decide where the boundary goes.
constexpr double kDistinctRates = 1.5;

double Real(std::uint64_t value) { return static_cast<double>(value); }

// Graph replays leave the launch counter alone.
double Counted(const Trace& window) {
  return Real(window.kernels.count) - Real(window.graph_kernels.count);
}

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
  // The host's overhead hides behind the device's work, so only the rest of the time can shrink.
  const double device_ns = Real(window.split.kernel_ns) + Counted(window) * kNsBetweenKernels;
  return std::max({span_ns - cost_ns, std::min(device_ns, span_ns), span_ns / 3, 1.0});
}

bool CounterDescribes(const Trace& window) {
  return window.kernels.count > 0 && window.graph_kernels.count * 10 < window.kernels.count;
}

bool AreDistinct(double one, double other) {
  return std::max(one, other) > kDistinctRates * std::min(one, other);
}

// A pause between calls is no rest while queued kernels run.
std::uint64_t RestNs(const Sample& sample) {
  const Trace& window = sample.trace;
  const std::uint64_t idle_ns = window.span_ns - std::min(window.split.kernel_ns, window.span_ns);
  return sample.rest_ns <= idle_ns ? sample.rest_ns : RestNsOf(idle_ns);
}

// NVML gives whole per cents. On an H100 it read a steady 5 or 6 for kernels that filled 4.
bool ShowsInNvml(const Sample& sample) {
  const std::uint64_t rest_ns = RestNs(sample);
  // A burst is spread over at least one of its views.
  const std::uint64_t seen_ns = sample.trace.span_ns - rest_ns + std::min(rest_ns, kNvmlViewNs);
  return sample.trace.split.kernel_ns * 50 > seen_ns;
}

// Work that NVML can see goes without its rests: NVML tells those of the gap.
Trace AtWork(const Sample& sample) {
  Trace window = sample.trace;
  if (!ShowsInNvml(sample)) return window;
  std::uint64_t rest_ns = RestNs(sample);
  window.span_ns -= rest_ns;
  for (PauseGroup& group : window.pauses) {
    if (group.length != PauseLength::kVeryLong) continue;
    const std::uint64_t taken_ns = std::min(rest_ns, group.tally.ns);
    group.tally.ns -= taken_ns;
    rest_ns -= taken_ns;
  }
  return window;
}

// The share of the gap that was like the window before it, as far as NVML can tell.
double ShareBefore(const Sample& earlier, const Gap& gap, const Sample& later) {
  const auto share = [&](std::uint64_t ns) { return std::min(1.0, Real(ns) / Real(gap.span_ns)); };
  if (gap.old_phase_ns) return share(*gap.old_phase_ns);
  if (gap.rests.ns > 0 && ShowsInNvml(earlier) != ShowsInNvml(later)) {
    return ShowsInNvml(earlier) ? 1 - share(gap.rests.ns) : share(gap.rests.ns);
  }
  return 0.5;
}

}  // namespace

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

FilledGap FillGap(const Sample& earlier, const Gap& gap, const Sample* after) {
  const Sample& later = after != nullptr ? *after : earlier;
  const Trace before = AtWork(earlier);
  const Trace next = AtWork(later);
  const std::uint64_t rest_ns = std::min(gap.rests.ns, gap.span_ns);
  const bool both_show = ShowsInNvml(earlier) && ShowsInNvml(later);
  const double active_ns = Real(gap.span_ns - (both_show ? rest_ns : 0));
  // How many times each window fits in the gap, and the launches that this would make.
  const double fit_before = active_ns / UntracedNs(before);
  const double fit_next = active_ns / UntracedNs(next);
  const double all_before = fit_before * Counted(before);
  const double all_next = fit_next * Counted(next);

  double share_before = ShareBefore(earlier, gap, later);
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
  if (both_show && rest_ns > 0) {
    const PauseGroup rests{
        CallKind::kWait, CallKind::kLaunch, PauseLength::kVeryLong, {gap.rests.count, 0, rest_ns}};
    Accumulate(filled, {.pauses = {rests}});
  }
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
