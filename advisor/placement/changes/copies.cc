// Sends a job's large pageable copies through pinned memory, on its idle cores. A job that has none
// may get more for this.
#include "advisor/placement/speedups.h"

namespace sadvise::placement {
namespace {

void Propose(const JobContext& job, record::Ticket& ticket, Moves& /*moves*/) {
  ProposeSpeedup(Speedup::kCopies, job, ticket);
}

std::optional<Estimate> Predict(const record::CandidateChange& candidate,
                                const record::RunRecord& baseline) {
  if (!baseline.speedups) return std::nullopt;
  return AfterSaving(baseline,
                     baseline.speedups->OfCopies(candidate.cores > 0 ? candidate.cores
                                                                     : baseline.speedups->cores));
}

}  // namespace

const ChangeKind kCopiesChange{
    .propose = Propose,
    .open = [](const auto& ticket) { return SpeedupCandidates(record::Change::kCopies, ticket); },
    .predict = Predict,
    .describe = DescribeSpeedups,
    .describe_next_run = TriedOrStaysWithSpeedups,
};

}  // namespace sadvise::placement
