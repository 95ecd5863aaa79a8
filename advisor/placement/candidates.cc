#include "advisor/placement/candidates.h"

#include "advisor/placement/change_kind.h"

namespace sadvise::placement {

record::CandidateChange CandidateOf(record::Change change, const Move& move,
                                    const JobContext& job) {
  const slurm::Partition& source = slurm::SourceOf(job.request, job.site.cluster);
  const slurm::Partition& target = job.site.cluster.partitions.at(move.partition);
  const slurm::Tres tres = TresOf(move, job);
  const bool whole_node = job.request.exclusive || target.whole_nodes;
  return {.change = change,
          .gres = KindOf(change).path == ExecutionPath::kCpu ? "" : move.gres.front(),
          .billing = target.billing_weights.Billing(whole_node ? target.WholeNodeFor(tres) : tres),
          .wait_seconds = std::max(target.wait_seconds - source.wait_seconds, 0.0),
          .gpus = static_cast<std::uint32_t>(slurm::AmountOf(tres, "gres/gpu"))};
}

record::CandidateChange& AddCandidate(record::Change change, const Move& move,
                                      const JobContext& job, record::Ticket& ticket, Moves& moves) {
  record::CandidateChange& candidate =
      ticket.gpu_offers.emplace_back(CandidateOf(change, move, job));
  moves[{change, candidate.Variant()}] = move;
  return candidate;
}

Moves FindCandidates(const JobContext& job, record::Ticket& ticket) {
  Moves moves;
  for (const record::Change change : Enumerators<record::Change>()) {
    if (const auto propose = KindOf(change).propose) propose(job, ticket, moves);
  }
  return moves;
}

}  // namespace sadvise::placement
