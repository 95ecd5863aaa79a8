#include "advisor/placement/decide.h"

#include <algorithm>

#include "advisor/placement/hints.h"
#include "advisor/placement/rollback_plan.h"
#include "advisor/placement/speedups.h"
#include "advisor/slurm/output_files.h"
#include "common/protocol/comment.h"

namespace sadvise::placement {
namespace {

constexpr std::size_t kMostNameBytes = 128;

std::string Obstacle(const JobContext& job) {
  const Request& request = job.request;
  if (std::ranges::count(request.ties, kComponentsTie) > 0)
    return Format("it has {}", kComponentsTie);
  if (request.script.empty() && (request.client.empty() || request.pad.empty()))
    return "only sbatch jobs are changed here";
  if (request.script.empty() && !request.comment.empty()) {
    return "srun and salloc hear of a change through the job's comment, and it has --comment";
  }
  if (job.identification.anonymous && job.options.offload == Offload::kAuto) {
    return "it cannot be told from other jobs of its kind (see --job-name or --offload-tag)";
  }
  return "";
}

record::Ticket TicketFor(const JobContext& job, const DecisionInputs& now) {
  const std::uint32_t minutes = MinutesOf(job);
  const std::uint64_t tasks = slurm::CountTasks(job.request.array);
  return {.identity = job.identification.identity,
          .token = now.token,
          .offload = job.options.offload,
          .paths = job.options.paths,
          .partition = job.association.partition,
          .obstacle = now.outage.empty() ? Obstacle(job) : now.outage,
          .submission = {.unix_seconds = now.unix_seconds,
                         .name = job.request.name.substr(0, kMostNameBytes),
                         .account = job.association.account.substr(0, kMostNameBytes),
                         .partition = job.association.partition,
                         .qos = job.association.qos.substr(0, kMostNameBytes),
                         .application = job.application != nullptr ? job.application->name : "",
                         .family = job.identification.family,
                         .size = job.options.size,
                         .time_limit_minutes = minutes < slurm::kNoTimeLimit - 1 ? minutes : 0,
                         .memory_mb = job.resources.memory_mb,
                         .gpus = static_cast<std::uint32_t>(job.resources.gpus),
                         .on_cpus = !job.resources.UsesGpu(),
                         .array_tasks = tasks,
                         .max_slowdown = job.site.policy.criteria.max_slowdown},
          .sizes = now.sizes,
          .too_large_to_try = tasks > std::max(job.site.policy.trial_tasks, 1U),
          .requeue_obstacle = job.requeue_obstacle};
}

void ApplyChoice(const Choice& choice, const Moves& moves, record::Ticket& ticket,
                 Decision& decision) {
  const record::Change change = decision.change = choice.plan.change();
  Edit& edit = decision.edit;
  ticket.way = KindOf(change).path.value_or(ExecutionPath::kGpu);
  ticket.submission.applied = choice.plan.candidate;
  ticket.submission.trial = decision.starts_trial = choice.plan.trial;
  ticket.submission.settled = choice.settled;
  ticket.submission.expected = decision.expected;
  ticket.submission.baseline = decision.baseline;
  if (const auto move = MoveOf(choice.plan.candidate)) {
    edit.move = moves.at(*move);
    edit.environment[kMovedToVariable] = edit.move.partition;
    edit.environment["SLURM_CPUS_PER_TASK"] = std::to_string(edit.move.cpus_per_task);
  }
}

// A choice that the owner named is theirs to make, and is not taken back.
std::optional<RollbackPlan> RollbackPlanFor(const JobContext& job, const Choice& choice,
                                            const Moves& moves, const record::Evidence& evidence,
                                            Decision& decision) {
  if (decision.change == record::Change::kNone) return RollbackPlanToDryRun(job, moves);
  if (!choice.plan.trial && !choice.settled) {
    const auto add = KindOf(decision.change).add_to_named;
    return add != nullptr ? add(job, choice.plan.candidate, evidence, decision.edit.environment)
                          : std::nullopt;
  }
  const Move& move = decision.edit.move;
  return RollbackPlanFrom(choice.plan, move.partition.empty() ? nullptr : &move, job,
                          *evidence.Baseline());
}

std::string DescribeHint(const fabric::PlacementHint& hint) {
  if (hint.Any()) return Format("; asking for {} ({})", hint.AsOption(), hint.reason);
  return hint.reason.empty() ? "" : Format("; no placement hint ({})", hint.reason);
}

void ApplyHint(const fabric::PlacementHint& hint, Edit& edit) {
  edit.switches = hint.switches;
  edit.switch_wait_seconds = hint.wait_seconds;
  edit.segment = hint.segment;
  edit.prefer = hint.prefer;
}

// A variable of over 128 KiB would keep the job from starting.
std::string Bounded(record::Ticket& ticket) {
  std::string text = ToJson(ticket);
  if (text.size() <= record::kMaxTicketBytes) return text;
  for (record::RunRecord& record : ticket.earlier) record.findings.clear();
  text = ToJson(ticket);
  return text.size() <= record::kMaxTicketBytes ? text : "";
}

// A comment is short. The job's past is added when it ends.
std::string CommentFor(const record::Ticket& whole, Environment variables, std::string_view pad) {
  record::Ticket ticket{whole.identity, whole.token,    whole.offload,  whole.paths,
                        whole.way,      whole.untraced, whole.partition};
  ticket.submission = whole.submission;
  ticket.submission.reason = ticket.submission.name = "";
  ticket.submission.expected = ticket.submission.baseline = std::nullopt;
  if (whole.paths.contains(ExecutionPath::kCpu) && !whole.cpu_obstacle.empty()) {
    ticket.cpu_obstacle = "it cannot move to CPUs";
  }
  ticket.requeue_obstacle = whole.requeue_obstacle;
  ticket.billing = whole.billing;
  ticket.cpu.billing = whole.cpu.billing;
  variables[kTicketVariable] = ToJson(ticket);
  std::erase_if(variables,
                [](const auto& entry) { return !entry.first.starts_with(kCarriedPrefix); });
  return VariablesAsComment(variables, pad);
}

Decision Unwatched(const JobContext& job) {
  const bool off =
      job.rule.stage == policy::RolloutStage::kOff && job.options.offload != Offload::kOff;
  Decision decision{.explanation = "its options have no effect without --offload"};
  if (job.request.options.empty())
    decision.explanation = "it gives no --offload, and gets no default";
  if (job.asked) decision.explanation = "it has --offload=off";
  if (off)
    decision.explanation = Format("the site has turned sadvise off (rule {})", job.rule.name);
  if (off && job.asked) decision.edit.environment[kOffVariable] = "1";
  decision.edit.message = MessageFor(job.request, decision.explanation);
  return decision;
}

}  // namespace

Decision Decide(const JobContext& job, const DecisionInputs& inputs) {
  if (!job.watched) return Unwatched(job);
  const Request& request = job.request;
  const policy::Policy& policy = job.site.policy;
  record::Ticket ticket = TicketFor(job, inputs);
  const Moves moves = FindCandidates(job, ticket);
  const record::Evidence evidence(record::StillValid(record::Evidence(inputs.records).Records(),
                                                     ticket.submission, policy.evidence_days));
  ticket.earlier = evidence.Records();
  ticket.submission.applied.billing = ticket.billing;

  const policy::RolloutStage stage = job.rule.stage;
  const std::string staged =
      Format("the site allows only advice for this job (rule {})", job.rule.name);
  if (stage == policy::RolloutStage::kAdvise && ticket.obstacle.empty()) ticket.obstacle = staged;
  const Chooser chooser{ticket, moves, evidence, policy, inputs.trial_under_way};
  const auto way = ParseName<ExecutionPath>(Name(ticket.offload));
  const bool open = ticket.obstacle.empty() && ticket.offload != Offload::kAdvise;
  Choice choice =
      AsSubmitted(ticket.obstacle.empty() ? "it asks for advice only" : ticket.obstacle);
  if (open) choice = way ? chooser.ByName(*way) : chooser.ByEvidence();
  if (open && choice.plan.change() == record::Change::kNone)
    choice = chooser.LastResort().value_or(choice);
  const bool moves_away = MoveOf(choice.plan.candidate).has_value();
  const fabric::PlacementHint hint =
      open && !moves_away ? HintFor(job, evidence) : fabric::PlacementHint{};
  choice.explanation += DescribeHint(hint);

  Decision decision{
      .expected = choice.plan.expected, .hint = hint, .explanation = choice.explanation};
  if (decision.expected) decision.baseline = Billed(evidence.Baseline()->measured, ticket.billing);
  Environment& variables = decision.edit.environment;
  if (stage == policy::RolloutStage::kShadow) {
    decision.shadowed = choice.plan.change();
    decision.explanation = "shadow: " + choice.explanation;
    ticket.obstacle = staged;
    choice = AsSubmitted(staged);
  } else if (open) {
    if (choice.plan.change() != record::Change::kNone) ApplyChoice(choice, moves, ticket, decision);
    SetVariablesOf(choice.plan.candidate, job, evidence, variables);
    if (way == ExecutionPath::kGpu && job.resources.UsesGpu())
      Tell(variables, kModeVariable, Name(*way));
    ApplyHint(hint, decision.edit);
    ticket.untraced = !way && ticket.way != ExecutionPath::kCpu && !request.script.empty() &&
                      !variables.contains(kCarriedApplyVariable) &&
                      !request.options.contains("offload-trace") &&
                      !evidence.NeedsTrace(decision.change);
  }
  ticket.submission.reason = choice.explanation;
  if (ticket.untraced) variables[kCarriedTraceVariable] = Name(TraceMode::kNone);
  if (!job.rule.traffic.empty() && stage != policy::RolloutStage::kShadow)
    variables[Format("{}{}", kCarriedSettingPrefix, kTrafficVariable)] = job.rule.traffic;
  if (!job.asked) {
    variables[InheritedOptionVariable("offload")] = Name(ticket.offload);
    variables[kQuietVariable] = "1";
  }

  if (!request.script.empty()) {
    // A job that is only watched is spared the look at its folder, and the controller a question.
    ticket.checks_work = job.asked || ticket.may_map || !ticket.gpu_offers.empty() ||
                         !ticket.paths.empty() || !ticket.speedups.empty();
    ticket.shares_output =
        ticket.submission.array_tasks > 1 && slurm::TasksShareAFile(request.outputs);
    const auto rollback_plan = RollbackPlanFor(job, choice, moves, evidence, decision);
    if (rollback_plan && ticket.checks_work)
      variables[kRollbackPlanVariable] = Serialise(*rollback_plan);
    decision.edit.appends_output = rollback_plan && rollback_plan->changed;
    variables[kTicketVariable] = Bounded(ticket);
  } else if (open) {
    decision.edit.comment = CommentFor(ticket, std::exchange(variables, {}), request.pad);
    if (decision.edit.comment.size() > kMaxCommentBytes) {
      choice = AsSubmitted("its choice does not fit into the job's comment");
      decision = {.explanation = choice.explanation};
    }
  }
  decision.edit.token = inputs.token;
  if (job.asked) decision.edit.message = MessageFor(request, choice.explanation);
  return decision;
}

}  // namespace sadvise::placement
