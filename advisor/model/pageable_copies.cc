#include <algorithm>
#include <cmath>

#include "advisor/model/curves.h"
#include "advisor/model/finding.h"
#include "advisor/model/quantities.h"
#include "profiler/format/result.h"

namespace sadvise {
namespace {

// Assumed: pinning a buffer costs about as much as this many pageable copies of it.
constexpr double kCopiesToPin = 3;

}  // namespace

Finding PinPageableCopies(const Situation& situation, Ledger& ledger) {
  Finding finding{.kind = "pageable_copies",
                  .remedy =
                      "Allocate those host buffers with cudaMallocHost (PyTorch: "
                      "pin_memory=True), which the GPU reads and writes directly."};
  if (situation.outlook == Outlook::kWary) return finding;
  double count = 0;
  double bytes = 0;
  for (CopyLoad& load : ledger.loads()) {
    if (load.host_memory != HostMemory::kPageable || load.count <= kCopiesToPin) continue;
    const auto seconds = [&](HostMemory memory) {
      return CopySeconds(situation.gpu, load.direction, memory, load.mean_bytes);
    };
    const double share = 1 - seconds(HostMemory::kPinned) / seconds(HostMemory::kPageable) -
                         kCopiesToPin / load.count;
    if (share <= 0) continue;
    finding.saving_seconds += load.seconds * share;
    load.seconds *= 1 - share;
    count += load.count;
    bytes += load.count * load.mean_bytes;
  }
  finding.evidence =
      Format("{} copies, {} in all, use ordinary host memory",
             SayCount(static_cast<std::uint64_t>(std::llround(count))), SayBytes(bytes));
  return finding;
}

}  // namespace sadvise
