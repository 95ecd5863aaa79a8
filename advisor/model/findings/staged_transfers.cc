#include <algorithm>
#include <cmath>

#include "advisor/model/communication.h"
#include "advisor/model/curves.h"
#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

std::optional<Finding> FindStagedTransfers(const FindingContext& context,
                                           RemainingTime& /*remaining*/) {
  if (context.communication == nullptr) return std::nullopt;
  const Run& run = context.run;
  const fabric::StagedTransfers& staged = context.communication->staged;
  // The device's time for a small copy leaves out most of what the call takes.
  const double seconds = std::min(
      run.WallSeconds(), staged.copy_seconds + 2 * staged.messages * LatencySeconds(context.gpu));
  if (staged.messages < kFewestMessages || seconds < kLeastNetworkShare * run.WallSeconds())
    return std::nullopt;
  return Finding{
      .evidence = Format("{} messages a rank, of about {}, seem to go GPU, host, network, host, "
                         "GPU; their copies take about {}",
                         FormatCount(std::llround(staged.messages)),
                         FormatBytes(staged.bytes / staged.messages), FormatDuration(seconds)),
      .remedy = "Hand the GPU's buffers straight to a CUDA-aware MPI, or to NCCL." +
                DescribeBestGain(context.network_gains, NetworkWork::kDirect)};
}

}  // namespace

const FindingRule kStagedTransfers{.name = "staged_transfers",
                                   .short_name = "messages go through the host",
                                   .needs = Signal::kRanks,
                                   .find = FindStagedTransfers};

}  // namespace sadvise::model
