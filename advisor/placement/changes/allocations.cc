// Reuses the device memory that a job frees and allocates again.
#include "advisor/placement/speedups.h"

namespace sadvise::placement {
namespace {

void Propose(const JobContext& job, record::Ticket& ticket, Moves& /*moves*/) {
  ProposeSpeedup(Speedup::kAllocations, job, ticket);
}

std::optional<Estimate> Predict(const record::CandidateChange& /*candidate*/,
                                const record::RunRecord& baseline) {
  return AfterSaving(baseline, baseline.speedups ? baseline.speedups->allocation_seconds : 0);
}

}  // namespace

const ChangeKind kAllocationsChange{
    .propose = Propose,
    .open =
        [](const auto& ticket) { return SpeedupCandidates(record::Change::kAllocations, ticket); },
    .predict = Predict,
    .describe = DescribeSpeedups,
    .describe_next_run = TriedOrStaysWithSpeedups,
};

}  // namespace sadvise::placement
