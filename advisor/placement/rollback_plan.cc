#include "advisor/placement/rollback_plan.h"

#include <algorithm>
#include <cmath>

#include "advisor/placement/change_kind.h"

namespace sadvise::placement {
namespace {

constexpr double kFarLonger = 2;
// A cold file cache can cost a short job this much.
constexpr double kSlackSeconds = 15;
// Time for the controller to take the requeue before it takes the job for timed out.
constexpr double kLeastMarginSeconds = 2;
constexpr double kMostMarginSeconds = 120;
constexpr double kMarginShare = 0.08;

DryRun LastDryRun(const record::Evidence& evidence) {
  const record::RunRecord* last = nullptr;
  for (const record::Change change : Enumerators<record::Change>()) {
    const record::RunRecord* run = evidence.Last(change);
    if (run == nullptr || run->ending.rehearsal == DryRun::kNone) continue;
    if (last == nullptr ||
        std::pair(run->end_unix_seconds, run->job) > std::pair(last->end_unix_seconds, last->job))
      last = run;
  }
  return last != nullptr ? last->ending.rehearsal : DryRun::kNone;
}

// A job that is meant to end at its limit gets none.
std::uint32_t MarginSeconds(double limit_seconds, double baseline_seconds) {
  const double margin = std::min(
      {limit_seconds * kMarginShare, kMostMarginSeconds, (limit_seconds - baseline_seconds) / 2});
  return margin >= kLeastMarginSeconds ? static_cast<std::uint32_t>(std::ceil(margin)) : 0;
}

RollbackPlan RollbackPlanOf(const Move* move, const JobContext& job) {
  const std::string& mode = job.request.open_mode;
  RollbackPlan rollback_plan{
      .requeues = job.requeue_obstacle.empty(),
      .truncates_output = mode.empty() ? !job.site.cluster.appends_output : mode == "truncate"};
  if (move == nullptr) return rollback_plan;
  rollback_plan.request = MoveBack(*move, job);
  rollback_plan.changed_partition = move->partition;
  rollback_plan.changed_gpus =
      static_cast<std::uint32_t>(slurm::AmountOf(TresOf(*move, job), "gres/gpu"));
  const Request& request = job.request;
  rollback_plan.own_tasks = request.tasks > 0 || request.tasks_per_gpu > 0 ? move->tasks : 0;
  rollback_plan.own_cpus_per_task = request.cpus_per_task;
  return rollback_plan;
}

}  // namespace

std::string WhyNoRollback(record::Change change, const record::Ticket& ticket,
                          const record::Evidence& evidence) {
  if (!ticket.requeue_obstacle.empty()) return ticket.requeue_obstacle;
  const ChangeKind& kind = KindOf(change);
  if (!kind.why_no_rollback.empty()) return std::string(kind.why_no_rollback);
  const record::RunRecord* baseline = evidence.Baseline();
  const DryRun rehearsal = LastDryRun(evidence);
  if (rehearsal == DryRun::kNoRequeue) return "the site turned off its requeueing";
  if (kind.moves && rehearsal == DryRun::kNoUpdate)
    return "the site does not let its owner update its request";
  if (baseline == nullptr || !baseline->ending.signs ||
      (kind.moves && rehearsal != DryRun::kPassed))
    return "that takes one more run as submitted to find out";
  return "";
}

std::vector<record::CandidateChange> SafeCandidates(const record::Ticket& ticket,
                                                    const record::Evidence& evidence) {
  std::vector<record::CandidateChange> candidates = OpenCandidates(ticket);
  std::erase_if(candidates, [&](const record::CandidateChange& candidate) {
    const auto move = MoveOf(candidate);
    return !WhyNoRollback(move ? move->first : candidate.change, ticket, evidence).empty();
  });
  return candidates;
}

RollbackPlan RollbackPlanToDryRun(const JobContext& job, const Moves& moves) {
  // The first is the move to CPUs if there is one, which asks the most of the site.
  const auto found = std::ranges::find_if(
      moves, [](const auto& entry) { return KindOf(entry.first.first).why_no_rollback.empty(); });
  return RollbackPlanOf(found != moves.end() ? &found->second : nullptr, job);
}

RollbackPlan RollbackPlanFrom(const Plan& plan, const Move* move, const JobContext& job,
                              const record::RunRecord& baseline) {
  RollbackPlan rollback_plan = RollbackPlanOf(move, job);
  rollback_plan.changed = true;
  rollback_plan.changed_cores = plan.candidate.cores;
  const double seconds = baseline.measured.seconds;
  const double longest = std::max(seconds, plan.expected.value_or(Estimate{}).seconds);
  const double patience =
      std::max(kFarLonger * longest, job.site.policy.criteria.max_slowdown * seconds);
  rollback_plan.patience_seconds =
      static_cast<std::uint32_t>(std::clamp(patience + kSlackSeconds, 1.0, 1e9));
  rollback_plan.margin_seconds = MarginSeconds(MinutesOf(job) * 60.0, seconds);
  return rollback_plan;
}

record::RunRecord FailureOf(const record::Ticket& ticket, std::uint32_t job,
                            std::int64_t end_unix_seconds) {
  return {.identity = ticket.identity,
          .token = ticket.token,
          .job = job,
          .end_unix_seconds = end_unix_seconds,
          .way = ticket.way,
          .outcome = record::Outcome::kFailed,
          .submission = ticket.submission,
          .ending = {.array_job = ticket.ending.array_job, .array_task = ticket.ending.array_task},
          .requeued = true};
}

record::Ticket AsSecondStart(record::Ticket ticket, const std::optional<record::RunRecord>& first) {
  ticket.token += ".again";  // or an array's task would replace its own failure
  ticket.way = ExecutionPath::kGpu;
  ticket.ending.check = {};
  record::Submission& submission = ticket.submission;
  submission.applied = {.billing = ticket.billing};
  submission.trial = submission.settled = false;
  submission.second_start = true;
  submission.expected = submission.baseline = std::nullopt;
  submission.reason = "started again as submitted";
  if (first) ticket.earlier.emplace_back(*first).ending.array_job = 0;
  return ticket;
}

}  // namespace sadvise::placement
