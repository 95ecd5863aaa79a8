#include <algorithm>

#include "advisor/model/finding.h"
#include "advisor/model/quantities.h"
#include "profiler/format/result.h"
#include "profiler/format/units.h"

namespace sadvise {
namespace {

constexpr std::uint64_t kFewestLaunches = 1000;

constexpr Wordings kGraphRemedy{
    .cuda = "Capture many steps in a CUDA graph and launch that, or fuse the kernels.",
    .pytorch =
        "Use torch.compile(mode=\"reduce-overhead\") or torch.cuda.graph, or a larger batch.",
    .cupy = "Fuse the steps with cupy.fuse, or capture them with Stream.begin_capture().",
    .jax = "Put the whole loop under one jax.jit, with lax.scan or lax.fori_loop.",
    .openmp = "Join the loops into fewer target regions.",
    .openacc = "Join the loops into fewer compute constructs, and give them async."};

}  // namespace

Finding UseGraphs(const Situation& situation, Ledger& ledger) {
  const Trace& trace = situation.trace;
  const std::uint64_t launches =
      trace.kernels.count - std::min(trace.graph_kernels.count, trace.kernels.count);
  Finding finding{.kind = "launch_bound",
                  .place = situation.PlaceOf(CallKind::kLaunch),
                  .remedy = kGraphRemedy.For(situation.framework)};
  if (launches < kFewestLaunches) return finding;
  const auto count = static_cast<double>(launches);
  const double mean_seconds = Seconds(trace.kernels.ns - trace.graph_kernels.ns) / count;
  const double pauses =
      count * std::max(0.0, 1e-6 * situation.gpu.costs.graph_kernel_us - mean_seconds);
  const double share =
      count / (count + static_cast<double>(CallTotal(trace, CallKind::kGraphLaunch).count));
  finding.saving_seconds =
      TakeUpTo(ledger.launch, share * ledger.launch - pauses) + Take(ledger.host.dispatch, share);
  finding.evidence = Format("The GPU waits for the host to launch {} kernels of about {}",
                            SayCount(launches), SayDuration(mean_seconds));
  return finding;
}

}  // namespace sadvise
