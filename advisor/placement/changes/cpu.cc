// Moves a GPU job to CPUs, along a route of the site's policy. Only its owner can declare this
// path.
#include <algorithm>

#include "advisor/placement/change_kind.h"

namespace sadvise::placement {
namespace {

// Of a job that asks for part of a GPU, where the site has no weights to say what that costs.
std::optional<double> BillingOfSlice(const JobContext& job) {
  const slurm::RequestedResources& resources = job.resources;
  if (resources.gpu_gres.empty() || (!resources.shares_gpu && resources.gpu_share == 1))
    return std::nullopt;
  const slurm::Tres tres = resources.AsTres();
  double gpus = resources.gpu_share *
                (resources.shares_gpu ? resources.nodes : slurm::AmountOf(tres, "gres/gpu"));
  for (const policy::Slice& slice : job.site.policy.slices) {
    if (slice.to == job.association.partition && slice.gres == resources.gpu_gres.front() &&
        !resources.whole_nodes)
      gpus = slice.share * resources.nodes;
  }
  return slurm::AmountOf(tres, "cpu") + slurm::kCoresPerGpu * gpus;
}

// A script that reads its mode may well have another command for CPUs.
Result<> CheckRunsOnCpus(const JobContext& job) {
  const auto reads_mode = [](const std::string& word) { return Contains(word, kModeVariable); };
  if (job.application == nullptr || std::ranges::any_of(job.words, reads_mode)) return {};
  const std::string demand = slurm::FindPhrase(job.words, job.application->needs_gpu);
  if (demand.empty()) return {};
  const std::string& remedy = job.application->without_gpu;
  return Fail("`{}` demands a GPU{}{}", CutText(demand, 64), remedy.empty() ? "" : "; ", remedy);
}

void Propose(const JobContext& job, record::Ticket& ticket, Moves& moves) {
  const Result<Move> move = CheckRunsOnCpus(job).and_then([&] { return MoveToCpus(job); });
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
  const slurm::BillingWeights& source =
      slurm::SourceOf(job.request, job.site.cluster).billing_weights;
  const slurm::BillingWeights& target = partitions.contains(ticket.cpu_partition)
                                            ? partitions.at(ticket.cpu_partition).billing_weights
                                            : source;
  if (source.weights.empty()) ticket.billing = BillingOfSlice(job);
  if (source.weights.empty() && target.weights.empty()) {
    ticket.cpu.billing.reset();
    return;
  }
  if (!ticket.billing) ticket.billing = source.Billing(job.resources.AsTres());
  const double cores =
      (route != nullptr ? route->cores : slurm::kCoresPerGpu) * job.resources.nodes;
  if (!move) {
    ticket.cpu.billing = target.Billing(
        {{"cpu", std::max<double>(cores, job.resources.cores)}, {"mem", job.resources.memory_mb}});
  }
}

Candidates Open(const record::Ticket& ticket) {
  if (!ticket.paths.contains(ExecutionPath::kCpu) || !ticket.cpu_obstacle.empty()) return {};
  Candidates candidates{ticket.cpu};
  candidates.front().change = record::Change::kCpu;  // the ticket of an srun has only its price
  return candidates;
}

std::optional<Choice> ByName(const Chooser& chooser) {
  const record::Ticket& ticket = chooser.ticket;
  return ticket.cpu_obstacle.empty() ? chooser.AsAsked(ticket.cpu)
                                     : AsSubmitted(ticket.cpu_obstacle);
}

void SetVariables(const JobContext& /*job*/, const record::Evidence& /*evidence*/,
                  Environment& environment) {
  Tell(environment, kModeVariable, Name(ExecutionPath::kCpu));
}

}  // namespace

const ChangeKind kCpuChange{
    .path = ExecutionPath::kCpu,
    .propose = Propose,
    .open = Open,
    .predict = [](const auto& /*candidate*/, const auto& baseline) { return baseline.cpu; },
    .by_name = ByName,
    .moves = true,
    .set_variables = SetVariables,
    .describe = DescribeMove,
    .describe_next_run = [](const Plan& plan) { return TriedOrStaysOn(plan, "CPUs"); },
};

}  // namespace sadvise::placement
