#include <algorithm>
#include <cmath>

#include "advisor/model/core_use.h"
#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

// Of the time that threads ran. A job's helper threads always queue a little.
constexpr double kLeastQueuedShare = 0.4;

// With a core for each thread, the host's work shrinks by the share of it that was spent queued.
std::optional<Finding> FindQueuedThreads(const FindingContext& context, RemainingTime& remaining) {
  const Resources& had = context.run.resources;
  const double cores = static_cast<double>(had.cores) / std::max(had.nodes, 1U);
  StackTime crowded;
  double seconds = 0;
  std::string place;
  for (HostCause& cause : remaining.causes) {
    const double running = Seconds(cause.time.cpu_ns);
    const double queued = Seconds(cause.time.queued_ns);
    if (!FillsCores(cause, cores) || !cause.recurs || queued <= kLeastQueuedShare * running)
      continue;
    crowded += cause.time;
    seconds += Take(cause.seconds, queued / (queued + running));
    if (place.empty()) place = cause.place;
  }
  if (crowded.ns == 0) return std::nullopt;
  const double wanted =
      std::ceil(Seconds(crowded.cpu_ns + crowded.queued_ns) / Seconds(crowded.ns));
  return Finding{
      .saving_seconds = remaining.TakeFromHost(seconds),
      .evidence = Format("The GPU waits while about {:.0f} threads share {}", wanted,
                         FormatCores(static_cast<std::uint32_t>(cores))),
      .place = place,
      .remedy =
          Format("Ask for {:.0f} cores on each node: --cpus-per-task={:.0f}, if it runs one task.",
                 wanted, wanted)};
}

}  // namespace

const FindingRule kTooFewCores{.name = "too_few_cores",
                               .short_name = "too few cores for the GPU",
                               .needs = Signal::kSampler,
                               .option = SavingOption::kGpu,
                               .find = FindQueuedThreads};

}  // namespace sadvise::model
