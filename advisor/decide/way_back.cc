#include "advisor/decide/way_back.h"

#include <algorithm>

#include "advisor/decide/rerun.h"

namespace sadvise {
namespace {

constexpr double kFarLonger = 2;
// A cold file cache can cost a short job this much.
constexpr double kSlackSeconds = 15;
// Time for the controller to take the requeue before it takes the job for timed out.
constexpr double kLeastMarginSeconds = 2;
constexpr double kMostMarginSeconds = 120;
constexpr double kMarginShare = 0.08;

bool Rewrites(Change change) { return change != Change::kBatch && change != Change::kMapped; }

Rehearsal LastRehearsal(const Evidence& evidence) {
  const RunRecord* last = nullptr;
  for (const Change change : Enumerators<Change>()) {
    const RunRecord* run = evidence.Last(change);
    if (run == nullptr || run->ending.rehearsal == Rehearsal::kNone) continue;
    if (last == nullptr ||
        std::pair(run->end_unix_seconds, run->job) > std::pair(last->end_unix_seconds, last->job))
      last = run;
  }
  return last != nullptr ? last->ending.rehearsal : Rehearsal::kNone;
}

// A job that is meant to end at its limit gets none.
std::uint32_t MarginSeconds(double limit_seconds, double baseline_seconds) {
  const double margin = std::min(
      {limit_seconds * kMarginShare, kMostMarginSeconds, (limit_seconds - baseline_seconds) / 2});
  return margin >= kLeastMarginSeconds ? static_cast<std::uint32_t>(std::ceil(margin)) : 0;
}

WayBack WayBackOf(const Move* move, const Dossier& job) {
  const std::string& mode = job.request.open_mode;
  WayBack way_back{
      .requeues = RequeueObstacle(job).empty(),
      .truncates_output = mode.empty() ? !job.site.cluster.appends_output : mode == "truncate"};
  if (move == nullptr) return way_back;
  way_back.request = MoveBack(*move, job);
  way_back.changed_partition = move->partition;
  way_back.changed_gpus = static_cast<std::uint32_t>(AmountOf(TresOf(*move, job), "gres/gpu"));
  const Request& request = job.request;
  way_back.own_tasks = request.tasks > 0 || request.tasks_per_gpu > 0 ? move->tasks : 0;
  way_back.own_cpus_per_task = request.cpus_per_task;
  return way_back;
}

}  // namespace

std::string RequeueObstacle(const Dossier& job) {
  const Request& request = job.request;
  if (request.script.empty()) return "only a job of sbatch can start again";
  if (request.no_requeue) return "it has --no-requeue";
  if (!request.requeue && !job.site.cluster.requeues_jobs)
    return "this site requeues only jobs that have --requeue";
  if (!job.rule.requeue_failed_trials) return "the site has turned off requeue_failed_trials";
  return WhyNotTwice(request, job.words);
}

std::string WhyNoWayBack(Change change, const Ticket& ticket, const Evidence& evidence) {
  if (!ticket.requeue_obstacle.empty()) return ticket.requeue_obstacle;
  if (change == Change::kToGpu) return "Slurm cannot take the GPUs from a waiting job";
  if (change == Change::kShared) return "Slurm cannot give a waiting job another kind of GPU";
  const RunRecord* baseline = evidence.Baseline();
  const Rehearsal rehearsal = LastRehearsal(evidence);
  if (rehearsal == Rehearsal::kNoRequeue) return "the site turned off its requeueing";
  if (Rewrites(change) && rehearsal == Rehearsal::kNoUpdate)
    return "the site does not let its owner update its request";
  if (baseline == nullptr || !baseline->ending.signs ||
      (Rewrites(change) && rehearsal != Rehearsal::kPassed))
    return "that takes one more run as submitted to find out";
  return "";
}

std::vector<ChangeOffer> SafeOffers(const Ticket& ticket, const Evidence& evidence) {
  std::vector<ChangeOffer> offers = OpenOffers(ticket);
  std::erase_if(offers, [&](const ChangeOffer& offer) {
    return !WhyNoWayBack(offer.change, ticket, evidence).empty();
  });
  return offers;
}

WayBack WayBackToRehearse(const Dossier& job, const Moves& moves) {
  // The first is the move to CPUs if there is one, which asks the most of the site.
  const auto found = std::ranges::find_if(moves, [](const auto& entry) {
    return entry.first.first == Change::kCpu || entry.first.first == Change::kFewerGpus;
  });
  return WayBackOf(found != moves.end() ? &found->second : nullptr, job);
}

WayBack WayBackFrom(const Plan& plan, const Move* move, const Dossier& job,
                    const RunRecord& baseline) {
  WayBack way_back = WayBackOf(move, job);
  way_back.changed = true;
  const double seconds = baseline.measured.seconds;
  const double longest = std::max(seconds, plan.expected.value_or(Estimate{}).seconds);
  const double patience =
      std::max(kFarLonger * longest, job.site.policy.criteria.max_slowdown * seconds);
  way_back.patience_seconds =
      static_cast<std::uint32_t>(std::clamp(patience + kSlackSeconds, 1.0, 1e9));
  way_back.margin_seconds = MarginSeconds(MinutesOf(job) * 60.0, seconds);
  return way_back;
}

RunRecord FailureOf(const Ticket& ticket, std::uint32_t job, std::int64_t end_unix_seconds) {
  return {.identity = ticket.identity,
          .token = ticket.token,
          .job = job,
          .end_unix_seconds = end_unix_seconds,
          .way = ticket.way,
          .outcome = Outcome::kFailed,
          .submission = ticket.submission,
          .ending = {.array_job = ticket.ending.array_job, .array_task = ticket.ending.array_task},
          .requeued = true};
}

Ticket AsSecondStart(Ticket ticket, const std::optional<RunRecord>& first) {
  ticket.token += ".again";  // or an array's task would replace its own failure
  ticket.way = Way::kGpu;
  ticket.ending.check = {};
  Submission& submission = ticket.submission;
  submission.applied = {.billing = ticket.billing};
  submission.trial = submission.settled = false;
  submission.second_start = true;
  submission.expected = submission.baseline = std::nullopt;
  submission.reason = "started again as submitted";
  if (first) ticket.earlier.emplace_back(*first).ending.array_job = 0;
  return ticket;
}

}  // namespace sadvise
