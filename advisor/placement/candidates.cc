#include "advisor/placement/candidates.h"

namespace sadvise::placement {
namespace {

constexpr std::uint32_t kMostGpuCandidates = 16;

record::CandidateChange CandidateOf(record::Change change, const Move& move,
                                    const JobContext& job) {
  const slurm::Partition& source = slurm::SourceOf(job.request, job.site.cluster);
  const slurm::Partition& target = job.site.cluster.partitions.at(move.partition);
  const slurm::Tres tres = TresOf(move, job);
  const bool whole_node = job.request.exclusive || target.whole_nodes;
  return {.change = change,
          .gres = change == record::Change::kCpu ? "" : move.gres.front(),
          .billing = target.tariff.Billing(whole_node ? target.WholeNodeFor(tres) : tres),
          .wait_seconds = std::max(target.wait_seconds - source.wait_seconds, 0.0),
          .gpus = static_cast<std::uint32_t>(slurm::AmountOf(tres, "gres/gpu"))};
}

// Of a job that asks for part of a GPU, where the site has no weights to say what that costs.
std::optional<double> BillingOfSlice(const JobContext& job) {
  const slurm::RequestedResources& demand = job.demand;
  if (demand.gpu_gres.empty() || (!demand.shares_gpu && demand.gpu_share == 1)) return std::nullopt;
  const slurm::Tres tres = demand.AsTres();
  double gpus =
      demand.gpu_share * (demand.shares_gpu ? demand.nodes : slurm::AmountOf(tres, "gres/gpu"));
  for (const policy::Slice& slice : job.site.policy.slices) {
    if (slice.to == job.standing.partition && slice.gres == demand.gpu_gres.front() &&
        !demand.whole_nodes)
      gpus = slice.share * demand.nodes;
  }
  return slurm::AmountOf(tres, "cpu") + slurm::kCoresPerGpu * gpus;
}

void AddCpuCandidate(const JobContext& job, record::Ticket& ticket, Moves& moves) {
  const Result<Move> move = MoveToCpus(job);
  if (move) {
    ticket.cpu = CandidateOf(record::Change::kCpu, *move, job);
    moves[{record::Change::kCpu, ""}] = *move;
  } else {
    ticket.cpu_obstacle = move.error().message;
  }
  const policy::Route* route = RouteOf(job, false);
  if (route != nullptr) {
    ticket.cpu_partition = route->to;
    ticket.cpu_cores = route->cores;
  }
  // The verdict weighs CPUs even for a job that cannot move, and must do so in the same money.
  const auto& partitions = job.site.cluster.partitions;
  const slurm::BillingWeights& source = slurm::SourceOf(job.request, job.site.cluster).tariff;
  const slurm::BillingWeights& target = partitions.contains(ticket.cpu_partition)
                                            ? partitions.at(ticket.cpu_partition).tariff
                                            : source;
  if (source.weights.empty()) ticket.billing = BillingOfSlice(job);
  if (source.weights.empty() && target.weights.empty()) {
    ticket.cpu.billing.reset();
    return;
  }
  if (!ticket.billing) ticket.billing = source.Billing(job.demand.AsTres());
  const double cores = (route != nullptr ? route->cores : slurm::kCoresPerGpu) * job.demand.nodes;
  if (!move) {
    ticket.cpu.billing = target.Billing(
        {{"cpu", std::max<double>(cores, job.demand.cores)}, {"mem", job.demand.memory_mb}});
  }
}

}  // namespace

Moves FindCandidates(const JobContext& job, record::Ticket& ticket) {
  Moves moves;
  AddCpuCandidate(job, ticket, moves);
  const auto add = [&](record::Change change,
                       const Result<Move>& move) -> record::CandidateChange* {
    if (!move) {
      if (change != record::Change::kFewerGpus) ticket.gpu_obstacle = move.error().message;
      return nullptr;
    }
    record::CandidateChange& candidate =
        ticket.gpu_offers.emplace_back(CandidateOf(change, *move, job));
    moves[{change, candidate.gres}] = *move;
    return &candidate;
  };
  if (job.options.paths.contains(ExecutionPath::kGpu) && !job.demand.UsesGpu()) {
    add(record::Change::kToGpu, MoveToGpus(job));
  }
  if (job.options.paths.contains(ExecutionPath::kShared)) {
    ticket.gpu_obstacle = Format("the site shares no GPUs of partition {}", job.standing.partition);
    for (const policy::Slice& slice : job.site.policy.slices) {
      if (slice.from != job.standing.partition ||
          moves.contains({record::Change::kShared, slice.gres}))
        continue;
      record::CandidateChange* candidate = add(record::Change::kShared, MoveToSlice(job, slice));
      if (candidate == nullptr) continue;
      candidate->gpu_memory_mb = slice.memory_mb;
      candidate->share = slice.share;
      if (job.site.cluster.partitions.at(slice.to).tariff.weights.empty()) {
        candidate->billing = job.demand.cores + slurm::kCoresPerGpu * slice.share;
      }
    }
  }
  if (!ticket.gpu_offers.empty()) ticket.gpu_obstacle.clear();
  if (job.rule.drop_unused_gpus && job.demand.gpus <= kMostGpuCandidates) {
    for (std::uint32_t gpus = 1; gpus < job.demand.gpus; ++gpus) {
      record::CandidateChange* candidate =
          add(record::Change::kFewerGpus, MoveToFewerGpus(job, gpus));
      if (candidate != nullptr && candidate->billing &&
          slurm::SourceOf(job.request, job.site.cluster).tariff.weights.empty())
        *candidate->billing -= slurm::kCoresPerGpu * gpus * (1 - job.demand.gpu_share);
    }
  }
  return moves;
}

}  // namespace sadvise::placement
