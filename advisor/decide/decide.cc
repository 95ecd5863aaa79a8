#include "advisor/decide/decide.h"

#include <algorithm>

#include "advisor/model/quantities.h"

namespace sadvise {
namespace {

struct Choice {
  Plan plan;
  std::string account;
};

Choice AsSubmitted(const std::string& why) { return {{}, Format("running as submitted: {}", why)}; }

std::string Describe(Way way, const Result<CpuMove>& move) {
  if (way != Way::kCpu) return Format("{}={}", kModeVariable, Name(way));
  return Format("partition {}, {}", move->partition, SayCores(move->tasks * move->cpus_per_task));
}

Choice ChooseByName(Way way, const Result<CpuMove>& move) {
  if (way == Way::kCpu && !move) return AsSubmitted(move.error().message);
  return {{way, false}, Format("{}, as asked", Describe(way, move))};
}

Choice ExplainStaying(const Ticket& ticket, const Circumstances& now) {
  const Plan wish = now.evidence.Next(ticket.paths, now.policy.criteria);
  if (wish.way == Way::kCpu && !ticket.cpu_obstacle.empty())
    return AsSubmitted(ticket.cpu_obstacle);
  if (wish.way != Way::kGpu) return AsSubmitted("a trial of this job is under way");
  for (const Way way : ticket.paths) {
    if (now.evidence.Failed(way)) {
      return AsSubmitted(
          Format("its {} path failed in job {}", Name(way), now.evidence.Last(way)->job));
    }
  }
  return AsSubmitted(Format("no path that it declares does better (evidence: job {})",
                            now.evidence.Last(Way::kGpu)->job));
}

Choice ChooseByEvidence(const Ticket& ticket, const Result<CpuMove>& move,
                        const Circumstances& now) {
  const RunRecord* baseline = now.evidence.Last(Way::kGpu);
  if (baseline == nullptr) return {{}, "first run of this job: profiling it as submitted"};
  const Plan plan = now.evidence.Next(OpenPaths(ticket), now.policy.criteria, !now.trial_under_way);
  if (plan.way == Way::kGpu) return ExplainStaying(ticket, now);
  return {plan,
          Format("{} {} ({} {} against {}; evidence: job {})", plan.trial ? "trying" : "staying on",
                 Describe(plan.way, move), plan.trial ? "predicted" : "measured",
                 SayDuration(OptionOf(now.evidence.Known(), plan.way).value().seconds),
                 SayDuration(baseline->measured.seconds),
                 plan.trial ? baseline->job : now.evidence.Last(plan.way)->job)};
}

std::string Obstacle(const Request& request, const JobOptions& options) {
  if (std::ranges::count(request.ties, kComponentsTie) > 0)
    return Format("it has {}", kComponentsTie);
  if (request.script.empty()) return "only sbatch jobs are changed";
  if (options.offload == Offload::kAuto && !request.array.empty())
    return "arrays are not changed by auto";
  return "";
}

void Tell(Edit& edit, const char* variable, const std::string& value) {
  edit.environment[variable] = value;
  edit.environment[Format("{}{}", kCarriedPrefix, variable)] = value;
}

}  // namespace

std::set<Way> OpenPaths(const Ticket& ticket) {
  std::set<Way> paths = ticket.obstacle.empty() ? ticket.paths : std::set<Way>{};
  if (!ticket.cpu_obstacle.empty()) paths.erase(Way::kCpu);
  return paths;
}

Decision Decide(const Request& request, const JobOptions& options, const JobIdentity& identity,
                const Circumstances& circumstances) {
  const auto move = PlanCpuMove(request, circumstances.policy, circumstances.cluster);
  Ticket ticket{
      .identity = identity,
      .token = circumstances.token,
      .offload = options.offload,
      .paths = options.paths,
      .partition = PartitionOf(request, circumstances.cluster),
      .obstacle = circumstances.outage.empty() ? Obstacle(request, options) : circumstances.outage,
      .cpu_obstacle = move ? "" : move.error().message,
      .earlier = circumstances.evidence.Records()};

  const auto way = ParseName<Way>(Name(options.offload));
  const bool named = way && ticket.obstacle.empty();
  Choice choice =
      AsSubmitted(ticket.obstacle.empty() ? "it asks for advice only" : ticket.obstacle);
  if (named) {
    choice = ChooseByName(*way, move);
  } else if (options.offload == Offload::kAuto && ticket.obstacle.empty()) {
    choice = ChooseByEvidence(ticket, move, circumstances);
  }
  ticket.way = choice.plan.way;
  ticket.untraced = options.offload == Offload::kAuto && ticket.obstacle.empty() &&
                    ticket.way != Way::kCpu && !request.options.contains("offload-trace") &&
                    !circumstances.evidence.NeedsTrace(ticket.way);

  Decision decision{.starts_trial = choice.plan.trial, .account = choice.account};
  Edit& edit = decision.edit;
  if (ticket.way != Way::kGpu || (named && way == Way::kGpu))
    Tell(edit, kModeVariable, std::string(Name(ticket.way)));
  if (ticket.way == Way::kBatch) {
    const RunRecord* baseline = circumstances.evidence.Last(Way::kGpu);
    const std::uint32_t size = baseline != nullptr ? baseline->batch_size : kDefaultBatchSize;
    Tell(edit, kBatchVariable, std::to_string(std::clamp(size, 1U, kLargestBatchSize)));
  }
  if (ticket.way == Way::kCpu) {
    edit.move = *move;
    edit.environment[kMovedToVariable] = move->partition;
    edit.environment["SLURM_CPUS_PER_TASK"] = std::to_string(move->cpus_per_task);
  }
  if (ticket.untraced) edit.environment[kCarriedTraceVariable] = Name(TraceMode::kNone);
  edit.environment[kTicketVariable] = ToJson(ticket);
  edit.token = circumstances.token;
  edit.message = MessageFor(request, choice.account);
  return decision;
}

}  // namespace sadvise
