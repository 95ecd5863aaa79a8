#include <algorithm>

#include "advisor/model/curves.h"
#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

constexpr double kFewestToMerge = 100;
// Of a merged copy's time.
constexpr double kTolerableLatency = 0.1;

constexpr Wordings kMergingRemedy{
    .cuda = "Pack them into one buffer, and copy that",
    .pytorch =
        "Stack them before .to(), and gather results on the GPU rather than calling .item() on "
        "each",
    .cupy = "Stack them before cupy.asarray, and gather results on the GPU before .get()",
    .jax = "Stack them before jax.device_put, and fetch results together",
    .openmp = "Map one contiguous array section in their place",
    .openacc = "Update one contiguous array section in their place"};

// The device's memory moves this much in a small part of the time that a call takes.
constexpr double kSmallOnDeviceBytes = 256 << 10;
constexpr const char* kOnDeviceRemedy =
    "They stay on the GPU: let one kernel make them all, or capture them in a CUDA graph.";

constexpr const char* kPerStepRemedy =
    "Kernels run between these downloads. If the values are only logged, gather them on the GPU "
    "and "
    "fetch them at the end. If the host decides by them, test only every 100 steps, or decide on "
    "the GPU.";

// A value that a kernel has yet to compute cannot be packed with the one before it.
bool AreOneForEachStep(const Trace& trace, const CopyLoad& load) {
  constexpr double kMostInAStep = 10;
  const EventTotals after_work = PauseTotal(trace, [](const PauseGroup& group) {
    return group.after == CallKind::kCopy &&
           (Launches(group.before) || group.before == CallKind::kWait);
  });
  const auto steps = static_cast<double>(std::min(after_work.count, trace.kernels.count));
  return load.direction == Direction::kD2h && steps * kMostInAStep >= load.count;
}

// The smallest copy that spends little of its time on the link's latency.
double BytesThatPay(const GpuProfile& gpu, const CopyLoad& load) {
  double bytes = std::max(load.mean_bytes, 1.0);
  while (LatencySeconds(gpu) >
         kTolerableLatency * CopySeconds(gpu, load.direction, load.host_memory, bytes)) {
    bytes *= 2;
  }
  return bytes;
}

std::optional<Finding> MergeSmallCopies(const FindingContext& context, RemainingTime& remaining) {
  Finding finding{.place = context.PlaceOf(CallKind::kCopy)};
  double most_seconds = 0;
  double all_count = 0;
  double all_bytes = 0;
  for (CopyLoad& load : remaining.loads) {
    if (load.direction == Direction::kD2d && load.count >= kFewestToMerge &&
        load.mean_bytes < kSmallOnDeviceBytes) {
      const double saved = Take(load.seconds, 1 - 1 / kFewestToMerge);
      finding.saving_seconds += saved;
      all_count += load.count;
      all_bytes += load.count * load.mean_bytes;
      if (saved > most_seconds) finding.remedy = kOnDeviceRemedy;
      most_seconds = std::max(most_seconds, saved);
    }
    if (!load.CrossesTheLink() || load.count < kFewestToMerge || load.mean_bytes <= 0) continue;
    const auto seconds = [&](double bytes) {
      return CopySeconds(context.gpu, load.direction, load.host_memory, bytes);
    };
    if (seconds(load.mean_bytes) > 2 * LatencySeconds(context.gpu)) continue;
    const bool per_step = AreOneForEachStep(context.trace, load);
    const double together = std::min(load.count, BytesThatPay(context.gpu, load) / load.mean_bytes);
    const double saved = Take(load.seconds, 1 - seconds(together * load.mean_bytes) / together /
                                                    seconds(load.mean_bytes));
    finding.saving_seconds += saved;
    all_count += load.count;
    all_bytes += load.count * load.mean_bytes;
    load.count /= together;
    load.mean_bytes *= together;
    if (load.direction == Direction::kH2d)
      remaining.merged_upload_bytes += load.count * load.mean_bytes;
    if (saved <= most_seconds) continue;
    most_seconds = saved;
    finding.remedy =
        per_step ? kPerStepRemedy
                 : Format("{}: {} at a time ({}) pays.", kMergingRemedy.For(context.framework),
                          FormatCount(static_cast<std::uint64_t>(together)),
                          FormatBytes(load.mean_bytes));
  }
  if (all_count == 0) return std::nullopt;
  finding.evidence = Format("{} copies of about {} spend their time starting, not moving data",
                            FormatCount(static_cast<std::uint64_t>(all_count)),
                            FormatBytes(all_bytes / all_count));
  return finding;
}

}  // namespace

const FindingRule kSmallCopies{
    .name = "small_copies",
    .short_name = "many small copies",
    .option = SavingOption::kBatch,
    .pessimistic_share = 0.75,  // some may need the result of the one before
    .find = MergeSmallCopies};

}  // namespace sadvise::model
