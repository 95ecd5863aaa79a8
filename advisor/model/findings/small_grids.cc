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

std::string LongestSmallKernel(const Trace& trace, std::uint32_t multiprocessors) {
  for (const KernelGroup& kernel : trace.top_kernels) {
    const auto room = static_cast<double>(kernel.tally.count * multiprocessors);
    if (static_cast<double>(kernel.blocks) < kSmallFill * room && !IsCollective(kernel.name))
      return "kernel " + FunctionName(kernel.name);
  }
  return "";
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
  EventTotals small;
  std::uint64_t blocks = 0;
  double idle_seconds = 0;
  for (const GridGroup& grid : trace.grids) {
    const double fill = Fill(grid, multiprocessors);
    const bool is_long =
        Seconds(grid.tally.ns) >= kLongKernelSeconds * static_cast<double>(grid.tally.count);
    if (fill >= kSmallFill || grid.tally.count < kFewestKernels || !(is_long || short_ones_too))
      continue;
    small += grid.tally;
    blocks += grid.blocks;
    idle_seconds +=
        Seconds(grid.tally.ns) * (1 - std::max(fill, 1.0 / static_cast<double>(grid.tally.count)));
  }
  if (small.count == 0) return std::nullopt;
  // Kernels that run side by side fill the device together.
  const double alone = std::min(1.0, Seconds(trace.split.kernel_ns) / Seconds(trace.kernels.ns));
  finding.saving_seconds = Take(remaining.kernel, alone * idle_seconds / Seconds(trace.kernels.ns));
  finding.evidence =
      Format("{} kernels use about {} of the GPU's {} multiprocessors", FormatCount(small.count),
             std::max<std::uint64_t>(1, blocks / small.count), multiprocessors);
  return finding;
}

}  // namespace

const FindingRule kSmallGrids{.name = "small_grids",
                              .short_name = "kernels too small for the GPU",
                              .option = SavingOption::kBatch,
                              .pessimistic_share = 0,  // the kernels may depend on each other
                              .find = WidenSmallGrids};

}  // namespace sadvise::model
