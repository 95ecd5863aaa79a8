#include "advisor/model/curves.h"
#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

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
    if (load.host_memory != HostMemory::kPageable) continue;
    const auto seconds = [&](HostMemory memory) {
      return CopySeconds(context.gpu, load.direction, memory, load.mean_bytes);
    };
    const double pinning = 1e-6 * context.gpu.costs.pinning_us * load.mean_bytes / (1 << 20);
    const double gain = 1 - seconds(HostMemory::kPinned) / seconds(HostMemory::kPageable);
    const double saved = TakeUpTo(load.seconds, load.seconds * gain - pinning);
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
