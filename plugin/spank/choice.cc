#include "plugin/spank/choice.h"

#include <map>

#include "common/protocol/comment.h"

namespace sadvise::spank {
namespace {

std::string Carried(const char* name) { return Format("{}{}", kCarriedPrefix, name); }

std::vector<std::string> NamesStartingWith(const Variables& job, std::string_view prefix) {
  std::vector<std::string> names;
  for (const std::string& entry : job.Environment()) {
    if (entry.starts_with(prefix)) names.push_back(entry.substr(0, entry.find('=')));
  }
  return names;
}

// The name of each carried copy, by the name under which the job reads it.
std::map<std::string, std::string> Copies(const Variables& job) {
  std::map<std::string, std::string> copies;
  for (const char* name : {kModeVariable, kBatchVariable}) copies[name] = Carried(name);
  for (const std::string& name : NamesStartingWith(job, kCarriedSettingPrefix)) {
    copies[name.substr(kCarriedSettingPrefix.size())] = name;
  }
  return copies;
}

void Forget(const Variables& job) {
  for (const auto& [name, copy] : Copies(job)) {
    const std::string value = job.Get(copy);
    if (!value.empty() && job.Get(name) == value) job.Unset(name);
    job.Unset(copy);
  }
  for (const char* name :
       {kTicketVariable, kMovedToVariable, kCarriedTraceVariable, kCarriedApplyVariable,
        kSharedMpsVariable, kRollbackPlanVariable, kMapVariable, kMappedVariable})
    job.Unset(name);
}

bool HasGpus(const Variables& job) { return !job.Get("SLURM_JOB_GPUS").empty(); }

}  // namespace

void HandOverChoice(const Variables& job) {
  for (const auto& [name, copy] : Copies(job)) {
    const std::string value = job.Get(copy);
    if (!value.empty() && job.Get(name).empty()) job.Set(name, value);
  }
  // srun passes on that it had a hostfile, and an srun in a task would then need one too.
  if (!job.Get(kMappedVariable).empty() && job.Get("SLURM_DISTRIBUTION") == "arbitrary")
    job.Unset("SLURM_DISTRIBUTION");
  if (job.Get(kMovedToVariable).empty()) return;
  for (const char* name : kGpuRequestVariables) job.Unset(name);
  // It came from a job that submitted this one, and srun refuses the two together.
  if (!job.Get("SLURM_MEM_PER_NODE").empty()) job.Unset("SLURM_MEM_PER_CPU");
}

bool TakeBackChoice(const Variables& job) {
  const std::string target = job.Get(kMovedToVariable);
  const std::string mode = job.Get(Carried(kModeVariable));
  const bool elsewhere = !target.empty() && target != job.Get("SLURM_JOB_PARTITION");
  const RollbackPlan rollback_plan =
      ParseRollbackPlan(job.Get(kRollbackPlanVariable)).value_or(RollbackPlan{});
  if (rollback_plan.shares_mps) return false;  // its owner chose its part of a GPU
  const bool second_start = rollback_plan.changed && !job.Get(kRestartsVariable).empty();
  // Slurm requeues jobs too, with their request as it is. So what the job holds tells, if it can.
  bool back = second_start;
  if (mode == Name(ExecutionPath::kCpu)) {  // it needs its mode for as long as it has no GPU
    back = elsewhere && (HasGpus(job) || second_start);
  } else if (mode == Name(ExecutionPath::kGpu) && !target.empty()) {
    back = elsewhere && !HasGpus(job);
  } else if (rollback_plan.changed_cores > 0) {
    if (const auto cores = ParseNumber<std::uint32_t>(job.Get("SLURM_JOB_CPUS_PER_NODE")))
      back = *cores < rollback_plan.changed_cores;
  } else if (!target.empty()) {
    back = rollback_plan.changed &&
           ParseNumber<std::uint32_t>(job.Get("SLURM_GPUS_ON_NODE")) > rollback_plan.changed_gpus;
  }
  if (!back) return false;
  Forget(job);
  if (target.empty()) return true;
  // What it asked for each GPU or task, it now has for the node.
  for (const char* name :
       {"SLURM_MEM_PER_GPU", "SLURM_CPUS_PER_GPU", "SLURM_NTASKS_PER_GPU", "SLURM_NTASKS_PER_TRES"})
    job.Unset(name);
  if (!job.Get("SLURM_MEM_PER_NODE").empty()) job.Unset("SLURM_MEM_PER_CPU");
  return true;
}

void RestoreLayoutVariables(const Variables& job, const RollbackPlan& rollback_plan) {
  if (rollback_plan.request.partition.empty()) return;
  if (rollback_plan.own_cpus_per_task == 0) {
    job.Unset("SLURM_CPUS_PER_TASK");
    if (job.Get("SLURM_TRES_PER_TASK").starts_with("cpu")) job.Unset("SLURM_TRES_PER_TASK");
  }
  if (rollback_plan.own_tasks > 0) return;
  job.Unset("SLURM_NTASKS");
  job.Unset("SLURM_NPROCS");
  // Without a number of tasks Slurm offers as many as fit, and mpirun takes that for its slots.
  const auto cores = ParseNumber<std::uint32_t>(job.Get("SLURM_CPUS_ON_NODE")).value_or(1);
  job.Set("SLURM_TASKS_PER_NODE",
          std::to_string(std::max(cores / std::max(rollback_plan.own_cpus_per_task, 1U), 1U)));
}

std::string VariablesForSteps(const Variables& job, const OptionTexts& options) {
  std::map<std::string, std::string> variables;
  for (const std::string& name : NamesStartingWith(job, kOurCarriedPrefix)) {
    if (name != kTicketVariable && name != kRollbackPlanVariable) variables[name] = job.Get(name);
  }
  for (const auto& [option, text] : options) variables[InheritedOptionVariable(option)] = text;
  return VariablesAsComment(variables, "");
}

void DropInheritedChoice(const Variables& submitter) {
  if (!submitter.Get(kMovedToVariable).empty()) {
    // The move may have brought these, and they would mislead an srun in the new job.
    for (const char* name :
         {"SLURM_CPUS_PER_TASK", "SLURM_MEM_PER_NODE", "SLURM_NPROCS", "SLURM_NTASKS"})
      submitter.Unset(name);
  }
  Forget(submitter);
  const EnvironmentLookup lookup = [&](const char* name) { return submitter.Get(name); };
  for (const std::string& name : InheritedInjectionVariables(lookup)) submitter.Unset(name);
  for (const char* name : {kOffVariable, kQuietVariable, kProgressVariable}) submitter.Unset(name);
}

}  // namespace sadvise::spank
