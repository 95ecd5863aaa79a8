#include <algorithm>

#include "advisor/model/curves.h"
#include "advisor/model/finding_rules.h"
#include "advisor/model/kernel_names.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr double kSmallFill = 0.25;
constexpr std::uint64_t kFewestKernels = 16;
// A shorter kernel is mostly latency, as in the small steps of any long chain.
constexpr double kLongKernelSeconds = 20e-6;

constexpr Wordings kGridRemedy{
    .cuda =
        "If they do not depend on each other, launch them as one grid, or call the library's "
        "batched form.",
    .pytorch = "Use a larger batch, or torch.vmap over the independent cases.",
    .cupy =
        "If they do not depend on each other, stack their arrays along a new axis and work on all "
        "at once.",
    .jax = "Use a larger batch, or jax.vmap over the independent cases.",
    .openmp = "Move the outer loop into the target region, with teams distribute and collapse.",
    .openacc = "Move the outer loop into the compute construct, with gang and collapse."};

// A kernel this long has work enough for the whole device, however seldom it runs.
constexpr double kVeryLongKernelSeconds = 10e-3;
constexpr const char* kWiderRemedy =
    "Spread its work over more threads: one for each element, in blocks of 256, or a grid-stride "
    "loop over a few blocks for each multiprocessor.";

double MeanSeconds(const EventTotals& kernels) {
  return Seconds(kernels.ns) / static_cast<double>(kernels.count);
}

std::string LongestSmallKernel(const Trace& trace, std::uint32_t multiprocessors) {
  for (const KernelGroup& kernel : trace.top_kernels) {
    const auto room = static_cast<double>(kernel.tally.count * multiprocessors);
    if (static_cast<double>(kernel.blocks) < kSmallFill * room && !IsCollective(kernel.name))
      return "kernel " + FunctionName(kernel.name);
  }
  return "";
}

// Only the time for which no wide kernel ran can be saved, and narrow kernels that run side by
// side fill the device together. `idle_seconds` is the part of `small` that left it empty.
double ExposedSeconds(const Trace& trace, const EventTotals& small, double idle_seconds) {
  if (!trace.narrow_ns) {
    const double alone = std::min(1.0, Seconds(trace.split.kernel_ns) / Seconds(trace.kernels.ns));
    return alone * alone * idle_seconds;
  }
  const double exposed = Seconds(*trace.narrow_ns);
  double narrow = 0;
  for (const GridGroup& grid : trace.grids)
    narrow += grid.blocks <= kNarrowBlocks * grid.tally.count ? Seconds(grid.tally.ns) : 0;
  narrow = std::max({narrow, exposed, Seconds(small.ns)});
  if (exposed <= 0) return 0;
  const double side_by_side =
      std::max(1.0, (narrow - (Seconds(trace.split.kernel_ns) - exposed)) / exposed);
  const double fill = 1 - idle_seconds / Seconds(small.ns);
  return exposed * Seconds(small.ns) / narrow * std::max(0.0, 1 - fill * side_by_side);
}

std::optional<Finding> WidenSmallGrids(const FindingContext& context, RemainingTime& remaining) {
  const Trace& trace = context.trace;
  const std::uint32_t multiprocessors = MultiprocessorsOf(context.run, context.gpu);
  Finding finding{.place = LongestSmallKernel(trace, multiprocessors),
                  .remedy = kGridRemedy.For(context.framework)};
  if (trace.kernels.ns == 0) return std::nullopt;
  // Kernels that are sent less than a byte a thread go on from what is on the device: a chain.
  double threads = 0;
  for (const GridGroup& grid : trace.grids)
    threads += Fill(grid, multiprocessors) < kSmallFill ? static_cast<double>(grid.threads) : 0;
  const bool short_ones_too =
      remaining.merged_upload_bytes > threads || context.scenario == Scenario::kOptimistic;
  GridGroup small;
  double idle_seconds = 0;
  for (const GridGroup& grid : trace.grids) {
    const double fill = Fill(grid, multiprocessors);
    const bool very_long = MeanSeconds(grid.tally) >= kVeryLongKernelSeconds;
    const bool joinable = grid.tally.count >= kFewestKernels &&
                          (MeanSeconds(grid.tally) >= kLongKernelSeconds || short_ones_too);
    if (fill >= kSmallFill || !(very_long || joinable)) continue;
    small.tally += grid.tally;
    small.blocks += grid.blocks;
    small.threads += grid.threads;
    const double joined = very_long ? 0 : 1.0 / static_cast<double>(grid.tally.count);
    idle_seconds += Seconds(grid.tally.ns) * (1 - std::max(fill, joined));
  }
  if (small.tally.count == 0 || small.tally.ns == 0) return std::nullopt;
  finding.saving_seconds =
      TakeUpTo(remaining.kernel, ExposedSeconds(trace, small.tally, idle_seconds));
  const std::uint64_t blocks = std::max<std::uint64_t>(1, small.blocks / small.tally.count);
  if (small.tally.count >= kFewestKernels) {
    finding.evidence = Format("{} kernels use about {} of the GPU's {} multiprocessors",
                              FormatCount(small.tally.count), blocks, multiprocessors);
    return finding;
  }
  finding.evidence = Format(
      "A kernel of {} has a grid of <<<{}, {}>>>, and so uses {} of the GPU's {} multiprocessors",
      FormatDuration(MeanSeconds(small.tally)), blocks,
      small.threads / std::max<std::uint64_t>(small.blocks, 1), blocks, multiprocessors);
  finding.remedy = kWiderRemedy;
  return finding;
}

}  // namespace

const FindingRule kSmallGrids{.name = "small_grids",
                              .short_name = "kernels too small for the GPU",
                              .option = SavingOption::kBatch,
                              .pessimistic_share = 0,  // the kernels may depend on each other
                              .find = WidenSmallGrids};

}  // namespace sadvise::model
