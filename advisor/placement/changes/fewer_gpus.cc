// Takes from a job the GPUs that it did not use, where the site's rule has drop_unused_gpus.
#include "advisor/placement/change_kind.h"

namespace sadvise::placement {
namespace {

// Each smaller number is a candidate in the job's ticket, whose size is limited.
constexpr std::uint32_t kMostGpus = 16;

void Propose(const JobContext& job, record::Ticket& ticket, Moves& moves) {
  if (!job.rule.drop_unused_gpus || job.resources.gpus > kMostGpus || job.resources.gpus_per_task)
    return;
  const std::string& type = job.resources.gpu_type;
  for (std::uint32_t gpus = 1; gpus < job.resources.gpus; ++gpus) {
    const std::string gres = Format("gpu:{}{}{}", type, type.empty() ? "" : ":", gpus);
    const Result<Move> move = MoveTo(job, {{job.association.partition}, {gres}});
    if (!move) continue;
    record::CandidateChange& candidate =
        AddCandidate(record::Change::kFewerGpus, *move, job, ticket, moves);
    if (candidate.billing &&
        slurm::SourceOf(job.request, job.site.cluster).billing_weights.weights.empty())
      *candidate.billing -= slurm::kCoresPerGpu * gpus * (1 - job.resources.gpu_share);
  }
}

bool Suffices(const record::CandidateChange& candidate, const record::GpuUse& use) {
  return use.needed > 0 && candidate.gpus >= use.needed;
}

// It is assumed to take as long as before.
std::optional<Estimate> Predict(const record::CandidateChange& /*candidate*/,
                                const record::RunRecord& baseline) {
  Estimate estimate = baseline.measured;
  estimate.basis = Basis::kAssumed;
  return estimate;
}

}  // namespace

const ChangeKind kFewerGpusChange{
    .propose = Propose,
    .suffices = Suffices,
    .predict = Predict,
    .moves = true,
    .describe = DescribeMove,
    .describe_next_run = TriedOrStaysOnItsGpus,
};

}  // namespace sadvise::placement
