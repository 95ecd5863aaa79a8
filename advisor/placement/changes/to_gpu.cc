// Moves a CPU job to GPUs, along a route of the site's policy. Nothing predicts its time there.
#include "advisor/placement/change_kind.h"

namespace sadvise::placement {
namespace {

void Propose(const JobContext& job, record::Ticket& ticket, Moves& moves) {
  if (!job.options.paths.contains(ExecutionPath::kGpu) || job.resources.UsesGpu()) return;
  if (const Result<Move> move = MoveToGpus(job)) {
    AddCandidate(record::Change::kToGpu, *move, job, ticket, moves);
    ticket.gpu_obstacle.clear();
  } else if (ticket.gpu_obstacle.empty()) {
    ticket.gpu_obstacle = move.error().message;
  }
}

std::optional<Choice> ByName(const Chooser& chooser) {
  const record::Ticket& ticket = chooser.ticket;
  if (!ticket.submission.on_cpus) return std::nullopt;
  return ticket.gpu_offers.empty() ? AsSubmitted(ticket.gpu_obstacle)
                                   : chooser.AsAsked(ticket.gpu_offers.front());
}

void SetVariables(const JobContext& /*job*/, const record::Evidence& /*evidence*/,
                  Environment& environment) {
  Tell(environment, kModeVariable, Name(ExecutionPath::kGpu));
}

}  // namespace

const ChangeKind kToGpuChange{
    .path = ExecutionPath::kGpu,
    .propose = Propose,
    .by_name = ByName,
    .moves = true,
    .set_variables = SetVariables,
    .describe = DescribeMove,
    .describe_next_run = TriedOrStaysOnItsGpus,
    .why_no_rollback = "Slurm cannot take the GPUs from a waiting job",
};

}  // namespace sadvise::placement
