#include <algorithm>

#include "advisor/model/communication.h"
#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

std::optional<Finding> FindHostReductions(const FindingContext& context,
                                          RemainingTime& /*remaining*/) {
  if (context.communication == nullptr) return std::nullopt;
  const Run& run = context.run;
  const Communication& seen = *context.communication;
  const fabric::HostWork& work = seen.reductions;
  const double seconds = std::min(run.WallSeconds(), work.compute_seconds + work.transfer_seconds);
  const bool from_gpus = seen.staged.messages >= kFewestMessages;
  if (work.operations < kFewestMessages || seconds < kLeastNetworkShare * run.WallSeconds() ||
      (seen.nodes < 2 && !from_gpus))
    return std::nullopt;
  return Finding{
      .evidence = Format("The hosts handle {} a rank for MPI's collectives, such as sums over "
                         "ranks, in about {} (modelled)",
                         FormatBytes(work.bytes), FormatDuration(seconds)),
      .remedy = Format("Where they are reductions, {}have the switches do them.{}",
                       from_gpus ? "use NCCL on the GPU's buffers, or " : "",
                       DescribeBestGain(context.network_gains, NetworkWork::kInSwitch))};
}

}  // namespace

const FindingRule kHostReductions{.name = "host_reductions",
                                  .short_name = "ranks reduce on their hosts",
                                  .needs = Signal::kRanks,
                                  .find = FindHostReductions};

}  // namespace sadvise::model
