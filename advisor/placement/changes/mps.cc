// Runs the processes that share a job's one GPU under an MPS daemon of its own.
#include "advisor/placement/speedups.h"

namespace sadvise::placement {
namespace {

// The daemon runs on the batch script's node.
void Propose(const JobContext& job, record::Ticket& ticket, Moves& /*moves*/) {
  if (job.resources.gpus == 1 && !job.resources.shares_gpu && job.request.nodes <= 1 &&
      !StartsItsOwnMps(job))
    ProposeSpeedup(Speedup::kMps, job, ticket);
}

std::optional<Estimate> Predict(const record::CandidateChange& /*candidate*/,
                                const record::RunRecord& baseline) {
  return AfterSaving(baseline, baseline.speedups ? baseline.speedups->mps_seconds : 0);
}

}  // namespace

const ChangeKind kMpsChange{
    .propose = Propose,
    .open = [](const auto& ticket) { return SpeedupCandidates(record::Change::kMps, ticket); },
    .predict = Predict,
    .describe = DescribeSpeedups,
    .describe_next_run = TriedOrStaysWithSpeedups,
};

}  // namespace sadvise::placement
