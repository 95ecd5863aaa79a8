// Tells the job to batch its work on the device, with SADVISE_MODE=batch. The script or its program
// has to act on that, so a run must show that it used the GPU differently.
#include <algorithm>

#include "advisor/placement/change_kind.h"

namespace sadvise::placement {
namespace {

record::CandidateChange CandidateFor(const record::Ticket& ticket) {
  return {.change = record::Change::kBatch, .billing = ticket.billing};
}

Candidates Open(const record::Ticket& ticket) {
  if (!ticket.paths.contains(ExecutionPath::kBatch) || ticket.submission.on_cpus) return {};
  return {CandidateFor(ticket)};
}

void SetVariables(const JobContext& job, const record::Evidence& evidence,
                  Environment& environment) {
  const record::RunRecord* baseline = evidence.Baseline();
  const std::uint32_t size = baseline != nullptr ? baseline->batch_size : model::kDefaultBatchSize;
  Tell(environment, kModeVariable, Name(ExecutionPath::kBatch));
  Tell(environment, kBatchVariable, std::to_string(std::clamp(size, 1U, model::kLargestBatchSize)));
  if (job.application == nullptr) return;
  for (const auto& [name, value] : job.application->batch_variables) {
    environment[Format("{}{}", kCarriedSettingPrefix, name)] = value;
  }
}

record::WorkCheck CheckEffect(const record::RunRecord& baseline, const record::RunRecord& run) {
  if (!baseline.habits || (!run.habits && run.untraced_runs > 0)) return {};
  if (!run.habits) return {record::Proof::kUnclear, "no work on the GPU was seen"};
  if (record::HasBatched(*baseline.habits, *run.habits)) return {record::Proof::kSame};
  return {record::Proof::kIgnored, "it used the GPU just as it did without SADVISE_MODE=batch"};
}

}  // namespace

const ChangeKind kBatchChange{
    .path = ExecutionPath::kBatch,
    .open = Open,
    .predict = [](const auto& /*candidate*/, const auto& baseline) { return baseline.batch; },
    .by_name =
        [](const Chooser& chooser) {
          return std::optional(chooser.AsAsked(CandidateFor(chooser.ticket)));
        },
    .set_variables = SetVariables,
    .describe = [](const auto& /*candidate*/,
                   const Moves& /*moves*/) { return Format("{}=batch", kModeVariable); },
    .describe_next_run =
        [](const Plan& plan) { return TriedOrStaysOn(plan, "the GPU with SADVISE_MODE=batch"); },
    .check_effect = CheckEffect,
};

}  // namespace sadvise::placement
