#include "plugin/spank/submitter.h"

#include <cstdio>
#include <cstdlib>

namespace sadvise {
namespace {

using namespace std::chrono_literals;

std::string enclosing_job;
std::string own_job;

}  // namespace

Result<> DropInheritedChoice() {
  for (const char* name : {kModeVariable, kBatchVariable}) {
    const std::string carried = Format("{}{}", kCarriedPrefix, name);
    if (!Variable(carried.c_str()).empty()) unsetenv(name);
    unsetenv(carried.c_str());
  }
  for (const std::string& name : InheritedArming(Variable)) unsetenv(name.c_str());
  for (const char* name : {kTicketVariable, kCarriedTraceVariable}) unsetenv(name);
  return {};
}

Result<> NoteEnclosingJob() {
  enclosing_job = Variable("SLURM_JOB_ID");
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
  if (!options || options->offload == Offload::kOff || own_job.empty() ||
      own_job == enclosing_job) {
    return {};
  }
  auto child = Child::Start({ThisInstallation().Program("sadvise"), "report", "--brief", own_job},
                            CurrentEnvironment());
  // A job with no step has left nothing to report on.
  if (child) std::fputs(std::move(*child).Finish(10s).value_or("").c_str(), stderr);
  return {};
}

}  // namespace sadvise
