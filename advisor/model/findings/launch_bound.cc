#include <algorithm>

#include "advisor/model/finding_rules.h"
#include "advisor/model/wall_split.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

// A trace is a sample of a loop, so their share of the time counts. Fewer are no loop.
constexpr std::uint64_t kFewestLaunches = 50;

constexpr Wordings kGraphRemedy{
    .cuda = "Capture many steps in a CUDA graph and launch that, or fuse the kernels.",
    .pytorch =
        "Use torch.compile(mode=\"reduce-overhead\") or torch.cuda.graph, or a larger batch.",
    .cupy = "Fuse the steps with cupy.fuse, or capture them with Stream.begin_capture().",
    .jax = "Put the whole loop under one jax.jit, with lax.scan or lax.fori_loop.",
    .openmp = "Join the loops into fewer target regions.",
    .openacc = "Join the loops into fewer compute constructs, and give them async."};

constexpr const char* kMoreSteps = "Capture many steps in each graph, in place of one.";
constexpr Wordings kLongerGraphRemedy{
    .cuda = kMoreSteps,
    .pytorch = "Capture many steps in each graph, or use a larger batch.",
    .cupy = kMoreSteps,
    .jax = kGraphRemedy.jax,
    .openmp = kMoreSteps,
    .openacc = kMoreSteps};

// An imported trace counts the launches under each stack. Samples only tell the time.
void BlameTheOptimizer(const RemainingTime& remaining, std::uint64_t launches, Finding& finding) {
  const CauseTotal optimizer = remaining.TotalOf(HostActivity::kOptimizer);
  std::uint64_t own_launches = 0;
  for (const HostCause& cause : remaining.causes)
    own_launches += cause.activity == HostActivity::kOptimizer ? cause.time.launches : 0;
  const double others = remaining.TotalOf(HostActivity::kGpuWork).seconds;
  if (own_launches > 0 ? 2 * own_launches <= launches : optimizer.seconds <= others) return;
  finding.place = optimizer.largest.place;
  finding.remedy =
      "Most are the optimizer's, one for each parameter. Give the optimizer fused=True, or else "
      "foreach=True.";
}

// Of a GPU that NVML mostly saw busy while it worked, the time for which it idled meanwhile. The
// rest of the time in launches went on waiting for room in a full queue. Tracing slows each launch,
// and the idle time that this causes is not the job's.
std::optional<double> IdleSecondsOfBusyGpu(const Run& run) {
  constexpr double kMostlyBusy = 0.7;
  constexpr double kLagSeconds = 0.5;  // of NVML's reading, as the work begins and ends
  if (run.usage.gpus.size() != 1 || run.ranks.size() != 1) return std::nullopt;
  const BusySeries& series = run.usage.gpus.front().busy;
  std::vector<std::uint8_t> steps = series.percent;
  std::erase(steps, 0);
  const auto edge = static_cast<std::size_t>(kLagSeconds / series.step_seconds);
  double working = 0;
  double busy = 0;
  for (std::size_t step = edge; step + edge < steps.size(); ++step) {
    working += series.step_seconds;
    busy += series.step_seconds * steps[step] / 100;
  }
  if (working == 0) return std::nullopt;
  const double counted_share = working / (series.step_seconds * static_cast<double>(steps.size()));
  working = std::max(busy, working - counted_share * TracingSecondsInCalls(run));
  return busy > kMostlyBusy * working ? std::optional(working - busy) : std::nullopt;
}

// A graph that is launched very often is a launch like any other: more steps belong in it.
std::optional<Finding> UseGraphs(const FindingContext& context, RemainingTime& remaining) {
  const Trace& trace = context.trace;
  const std::uint64_t singles =
      trace.kernels.count - std::min(trace.graph_kernels.count, trace.kernels.count);
  const std::uint64_t graphs = CallTotal(trace, CallKind::kGraphLaunch).count;
  const bool of_graphs = graphs > singles;
  Finding finding{.place = context.PlaceOf(of_graphs ? CallKind::kGraphLaunch : CallKind::kLaunch),
                  .remedy = (of_graphs ? kLongerGraphRemedy : kGraphRemedy).For(context.framework)};
  const std::uint64_t launches = std::max(singles, graphs);
  if (launches < kFewestLaunches) return std::nullopt;
  if (!of_graphs) BlameTheOptimizer(remaining, launches, finding);
  const double busy = Seconds(trace.kernels.ns);
  const double pauses = std::max(
      0.0,
      1e-6 * context.gpu.costs.graph_kernel_us * static_cast<double>(trace.kernels.count) - busy);
  // Tracing slows the launch of a graph by more than an untraced one takes.
  const double launching =
      of_graphs
          ? std::min(remaining.launch, 1e-6 * static_cast<double>(graphs) * context.gpu.launch_us)
          : remaining.launch;
  const double share = static_cast<double>(launches) / static_cast<double>(singles + graphs);
  const double most = IdleSecondsOfBusyGpu(context.run).value_or(context.run.WallSeconds());
  finding.saving_seconds = TakeUpTo(remaining.launch, std::min(share * launching - pauses, most));
  finding.saving_seconds +=
      TakeUpTo(remaining.host.dispatch,
               std::min(share * remaining.host.dispatch, most - finding.saving_seconds));
  const double in_graphs = Seconds(trace.graph_kernels.ns);
  // A collective's time is mostly a wait for other ranks.
  const double in_singles = std::max(0.0, busy - in_graphs - Seconds(trace.collectives.ns));
  finding.evidence =
      Format("The GPU waits for the host to launch {} {} of about {}", FormatCount(launches),
             of_graphs ? "graphs" : "kernels",
             FormatDuration((of_graphs ? in_graphs : in_singles) / static_cast<double>(launches)));
  return finding;
}

}  // namespace

const FindingRule kLaunchBound{.name = "launch_bound",
                               .short_name = "too many short kernels",
                               .option = SavingOption::kBatch,
                               .pessimistic_share = 0.75,  // not all of a loop can be captured
                               .find = UseGraphs};

}  // namespace sadvise::model
