#include "plugin/spank/submitter.h"

#include <cstdio>
#include <cstdlib>

namespace sadvise {
namespace {

using namespace std::chrono_literals;

std::string enclosing_job;
bool enclosing_job_reports = false;
std::string own_job;

}  // namespace

Result<> DropInheritedChoice() {
  if (!Variable(kMovedToVariable).empty()) {
    // The move may have brought these, and they would mislead an srun in the new job.
    for (const char* name :
         {"SLURM_CPUS_PER_TASK", "SLURM_MEM_PER_NODE", "SLURM_NPROCS", "SLURM_NTASKS"})
      unsetenv(name);
  }
  for (const char* name : {kModeVariable, kBatchVariable}) {
    const std::string carried = Format("{}{}", kCarriedPrefix, name);
    if (!Variable(carried.c_str()).empty()) unsetenv(name);
    unsetenv(carried.c_str());
  }
  for (const std::string& name : InheritedArming(Variable)) unsetenv(name.c_str());
  for (const char* name : {kTicketVariable, kMovedToVariable, kCarriedTraceVariable})
    unsetenv(name);
  return {};
}

Result<> NoteEnclosingJob() {
  enclosing_job = Variable("SLURM_JOB_ID");
  for (const auto variable : {SpankOptionVariable, InheritedOptionVariable}) {
    const auto offload = ParseName<Offload>(Variable(variable("offload").c_str()));
    enclosing_job_reports |= offload.value_or(Offload::kOff) != Offload::kOff;
    if (spank_context() != S_CTX_ALLOCATOR) continue;
    for (const OptionSpec& spec : kOptionSpecs) unsetenv(variable(spec.name).c_str());
  }
  return {};
}

Result<> NoteOwnJob(const SpankJob& job) {
  own_job = std::to_string(job.Item(S_JOB_ID));
  return {};
}

Result<> ReportOwnJob() {
  // salloc has no hook with the job, but sets the variable in itself. sbatch never does.
  if (spank_context() == S_CTX_ALLOCATOR) own_job = Variable("SLURM_JOB_ID");
  const auto options = ParseJobOptions(GivenOptions());
  if (!options || options->offload == Offload::kOff || own_job.empty()) return {};
  if (own_job == enclosing_job && (enclosing_job_reports || spank_context() == S_CTX_ALLOCATOR))
    return {};
  auto child = Child::Start({ThisInstallation().Program("sadvise"), "report", "--brief", own_job},
                            CurrentEnvironment());
  // A job with no step has left nothing to report on.
  if (child) std::fputs(std::move(*child).Finish(10s).value_or("").c_str(), stderr);
  return {};
}

}  // namespace sadvise
