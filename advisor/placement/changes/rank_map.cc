// Maps the ranks of a job to its nodes by their traffic in the last run as submitted. The map stays
// unless its run fails, or takes both a tenth and 5 s longer.
#include <algorithm>

#include "advisor/placement/change_kind.h"
#include "advisor/placement/rollback_plan.h"

namespace sadvise::placement {
namespace {

// Assumed: what two runs of one job differ by.
constexpr double kMapNoiseFactor = 1.1;
constexpr double kMapNoiseSeconds = 5;

// The site must opt in, and the job must leave the layout of its tasks to Slurm.
void Propose(const JobContext& job, record::Ticket& ticket, Moves& /*moves*/) {
  ticket.may_map = job.rule.map_ranks && !job.request.script.empty() &&
                   std::ranges::count(job.request.layout, kDistributionLayout) == 0;
}

std::optional<Choice> Choose(const Chooser& chooser) {
  const auto& [ticket, moves, evidence, policy, trial_under_way] = chooser;
  const record::RunRecord* baseline = evidence.Baseline();
  if (!ticket.may_map || !ticket.obstacle.empty() || baseline == nullptr || !baseline->network ||
      baseline->network->mappable_ranks == 0 ||
      baseline->network->share < policy.interconnect.least_share ||
      evidence.Failed(record::Change::kMapped) || evidence.Unproven(record::Change::kMapped) ||
      !WhyNoRollback(record::Change::kMapped, ticket, evidence).empty()) {
    return std::nullopt;
  }
  const bool trial = evidence.Last(record::Change::kMapped) == nullptr;
  if (trial && (trial_under_way || ticket.too_large_to_try)) return std::nullopt;
  const auto measured = evidence.Measured(record::Change::kMapped);
  const double before = baseline->measured.seconds;
  if (measured && measured->seconds > std::max(before * kMapNoiseFactor, before + kMapNoiseSeconds))
    return std::nullopt;
  return Choice{{{.change = record::Change::kMapped, .billing = ticket.billing}, trial, measured},
                !trial,
                Format("{} its ranks mapped by the traffic of job {}", trial ? "trying" : "keeping",
                       baseline->job)};
}

void SetVariables(const JobContext& /*job*/, const record::Evidence& evidence,
                  Environment& environment) {
  environment[kMapVariable] = std::to_string(evidence.Baseline()->job);
}

}  // namespace

const ChangeKind kRankMapChange{
    .propose = Propose,
    .last_resort = Choose,
    .set_variables = SetVariables,
    .describe_next_run =
        [](const Plan& /*plan*/) { return std::string("has its ranks mapped by their traffic"); },
};

}  // namespace sadvise::placement
