// Gives a job a part of a GPU (a MIG slice, shards or MPS) in place of a whole one.
#include <algorithm>

#include "advisor/placement/rollback_plan.h"
#include "advisor/placement/speedups.h"
#include "common/protocol/mps_terms.h"

namespace sadvise::placement {
namespace {

// Assumed: how much more than its peak memory and busy share a job needs.
constexpr double kHeadroom = 1.25;
// Assumed: a job that spends more of its time on the host link would hold up its neighbours.
constexpr double kMostCopyShare = 0.5;

Result<Move> MoveToSlice(const JobContext& job, const policy::Slice& slice) {
  if (job.resources.gpus != 1 || job.resources.tasks > 1)
    return Fail("it has several GPUs or tasks");
  return MoveTo(job, {{slice.to}, {slice.gres}});
}

void Propose(const JobContext& job, record::Ticket& ticket, Moves& moves) {
  if (!job.options.paths.contains(ExecutionPath::kShared)) return;
  ticket.gpu_obstacle =
      Format("the site shares no GPUs of partition {}", job.association.partition);
  for (const policy::Slice& slice : job.site.policy.slices) {
    if (slice.from != job.association.partition ||
        moves.contains({record::Change::kShared, slice.gres}))
      continue;
    const Result<Move> move = MoveToSlice(job, slice);
    if (!move) {
      ticket.gpu_obstacle = move.error().message;
      continue;
    }
    record::CandidateChange& candidate =
        AddCandidate(record::Change::kShared, *move, job, ticket, moves);
    candidate.gpu_memory_mb = slice.memory_mb;
    candidate.share = slice.share;
    if (job.site.cluster.partitions.at(slice.to).billing_weights.weights.empty())
      candidate.billing = job.resources.cores + slurm::kCoresPerGpu * slice.share;
  }
  if (!ticket.gpu_offers.empty()) ticket.gpu_obstacle.clear();
}

bool Suffices(const record::CandidateChange& candidate, const record::GpuUse& use) {
  return use.peak_memory_mb > 0 && use.peak_memory_mb * kHeadroom <= candidate.gpu_memory_mb &&
         use.busy_share * kHeadroom <= candidate.share && use.copy_share < kMostCopyShare;
}

// Its kernels are assumed to take twice as long, and at worst longer by the inverse of its share.
std::optional<Estimate> Predict(const record::CandidateChange& candidate,
                                const record::RunRecord& baseline) {
  const double busy = baseline.gpus.busy_share;
  Estimate estimate = record::Scaled(baseline.measured, 1 + busy);
  estimate.low = baseline.measured.low;
  if (busy > 0) {
    estimate.high =
        std::max(estimate.high, baseline.measured.seconds * (1 - busy + busy / candidate.share));
  }
  estimate.basis = Basis::kAssumed;
  return estimate;
}

// The smallest part that holds the job.
std::optional<Choice> ByName(const Chooser& chooser) {
  const record::RunRecord* baseline = chooser.evidence.Baseline();
  if (!chooser.ticket.gpu_obstacle.empty()) return AsSubmitted(chooser.ticket.gpu_obstacle);
  if (baseline == nullptr) return AsSubmitted("a first run shows which part of a GPU it needs");
  Candidates candidates = chooser.ticket.gpu_offers;
  std::erase_if(candidates, [&](const record::CandidateChange& candidate) {
    return candidate.change != record::Change::kShared || !Suffices(candidate, baseline->gpus);
  });
  if (candidates.empty()) return AsSubmitted("no part of a GPU is known to hold it");
  return chooser.AsAsked(std::ranges::min(candidates, {}, &record::CandidateChange::share));
}

// Jobs on shards take turns on their GPU. Under MPS they work side by side, but one's fault can end
// the others, so each must be able to start again. MIG and Slurm's own MPS need nothing from us.
std::optional<RollbackPlan> AddMps(const JobContext& job, const record::CandidateChange& candidate,
                                   const record::Evidence& evidence, Environment& environment) {
  // Assumed: how much longer it takes beside neighbours, and how long a job's end needs.
  constexpr double kUsualSlowdown = 4;
  constexpr double kSlackSeconds = 60;
  constexpr std::uint64_t kMostHostingFactor = 2;
  const record::RunRecord& baseline = *evidence.Baseline();
  const auto needed =
      static_cast<std::uint64_t>(kUsualSlowdown * baseline.measured.seconds + kSlackSeconds);
  // As a host it waits for its guests, so it takes none that would run far longer than itself.
  const MpsTerms terms{candidate.gpu_memory_mb, needed,
                       std::min(std::uint64_t{MinutesOf(job)} * 60, kMostHostingFactor * needed)};
  if (!candidate.gres.starts_with("shard") || job.Forbids(Speedup::kMps) || StartsItsOwnMps(job) ||
      job.request.options.contains("offload-trace") ||
      !WhyNoRollback(record::Change::kMps, {.requeue_obstacle = job.requeue_obstacle}, evidence)
           .empty() ||
      terms.limit_seconds < terms.needed_seconds)
    return std::nullopt;
  environment[kCarriedApplyVariable] = Name(Speedup::kMps);
  environment[kSharedMpsVariable] = terms.AsText();
  const Estimate at_worst = record::Scaled(baseline.measured, 1 / candidate.share);
  RollbackPlan rollback_plan =
      RollbackPlanFrom({candidate, false, at_worst}, nullptr, job, baseline);
  rollback_plan.margin_seconds = 0;  // without MPS it would be no faster
  rollback_plan.patience_seconds =
      std::max<std::uint64_t>(rollback_plan.patience_seconds, terms.limit_seconds);
  rollback_plan.shares_mps = true;
  return rollback_plan;
}

}  // namespace

const ChangeKind kSharedGpuChange{
    .path = ExecutionPath::kShared,
    .propose = Propose,
    .suffices = Suffices,
    .predict = Predict,
    .by_name = ByName,
    .moves = true,
    .describe = DescribeMove,
    .describe_next_run = TriedOrStaysOnItsGpus,
    .why_no_rollback = "Slurm cannot give a waiting job another kind of GPU",
    .add_to_named = AddMps,
};

}  // namespace sadvise::placement
