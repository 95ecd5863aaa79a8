#include <algorithm>

#include "advisor/model/curves.h"
#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr Wordings kPinningRemedy{
    .cuda =
        "Allocate those host buffers with cudaMallocHost: the GPU then reads and writes them "
        "directly, without a stop on the way.",
    .pytorch =
        "Give DataLoader pin_memory=True, or call .pin_memory() once on each host tensor: the GPU "
        "then reads them directly.",
    .cupy =
        "Allocate those NumPy arrays with cupyx.empty_pinned: the GPU then reads and writes them "
        "directly.",
    .jax = "Keep those arrays in memory of the kind pinned_host: the GPU then reads them directly.",
    .openmp =
        "Allocate the mapped arrays with a pinned allocator (omp_atk_pinned): the GPU then reads "
        "and writes them directly.",
    .openacc =
        "Compile with -gpu=mem:separate:pinnedalloc: the GPU then reads and writes the host's "
        "arrays directly."};

// Of large pinned copies, which show what the run's own link gives. Those the other way will do.
std::optional<double> PinnedBytesPerSecond(const Trace& trace, Direction direction) {
  constexpr std::uint64_t kLinkFillingBytes = 1 << 20;
  std::array<EventTotals, 2> large;
  for (const CopyGroup& group : trace.copies) {
    if (group.direction <= Direction::kD2h && group.host_memory == HostMemory::kPinned &&
        group.tally.bytes >= group.tally.count * kLinkFillingBytes)
      large.at(group.direction == direction ? 0 : 1) += group.tally;
  }
  const EventTotals& known = large.at(large[0].ns > 0 ? 0 : 1);
  if (known.ns == 0 || known.bytes == 0) return std::nullopt;
  return static_cast<double>(known.bytes) / Seconds(known.ns);
}

// The share of a copy's time that pinning saves. The run's own rates outrank the profile's.
double GainOfPinning(const FindingContext& context, const CopyLoad& load) {
  const auto calibrated = [&](HostMemory memory) {
    return CopySeconds(context.gpu, load.direction, memory, load.mean_bytes);
  };
  double seconds = load.seconds / load.count;
  for (const CopyGroup& group : context.trace.copies) {
    if (group.direction == load.direction && group.host_memory == load.host_memory &&
        group.size_class == load.size_class)
      seconds = std::max(seconds, Seconds(group.tally.ns) / static_cast<double>(group.tally.count));
  }
  const double gain = 1 - calibrated(HostMemory::kPinned) / calibrated(HostMemory::kPageable);
  // Latency rules a small copy, and the link's rate says nothing of that.
  if (calibrated(HostMemory::kPinned) < 2 * LatencySeconds(context.gpu)) return gain;
  if (const auto rate = PinnedBytesPerSecond(context.trace, load.direction))
    return 1 - (LatencySeconds(context.gpu) + load.mean_bytes / *rate) / seconds;
  return std::min(gain, 1 - calibrated(HostMemory::kPinned) / seconds);
}

std::optional<Finding> PinPageableCopies(const FindingContext& context, RemainingTime& remaining) {
  Finding finding{.place = context.PlaceOf(CallKind::kCopy),
                  .remedy = kPinningRemedy.For(context.framework)};
  double count = 0;
  double bytes = 0;
  const bool staged = remaining.host.staging > 0;
  finding.saving_seconds = Take(remaining.host.staging, 1);
  for (CopyLoad& load : remaining.loads) {
    if (staged && load.IsPinnedUpload()) {
      count += load.count;
      bytes += load.count * load.mean_bytes;
    }
    if (load.host_memory != HostMemory::kPageable || load.count <= 0 || load.seconds <= 0) continue;
    // A buffer is pinned once, and an imported trace is only a sample of the run.
    const double pinning = context.run.imported
                               ? 0
                               : 1e-6 * context.gpu.costs.pinning_us * load.mean_bytes / (1 << 20);
    const double saved =
        TakeUpTo(load.seconds, load.seconds * GainOfPinning(context, load) - pinning);
    if (saved <= 0) continue;
    finding.saving_seconds += saved;
    load.host_memory = HostMemory::kPinned;
    count += load.count;
    bytes += load.count * load.mean_bytes;
  }
  finding.evidence = Format("{} copies, {} in all, use ordinary host memory",
                            FormatCount(static_cast<std::uint64_t>(count)), FormatBytes(bytes));
  return finding;
}

}  // namespace

const FindingRule kPageableCopies{
    .name = "pageable_copies",
    .short_name = "copies of unpinned memory",
    .option = SavingOption::kBatch,
    .pessimistic_share = 0.75,  // the host may have to copy into the pinned buffer
    .find = PinPageableCopies};

}  // namespace sadvise::model
