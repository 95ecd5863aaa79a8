#include "plugin/spank/submitter.h"

#include <pthread.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "common/protocol/batch_staging.h"
#include "common/protocol/comment.h"
#include "common/protocol/site_config.h"
#include "plugin/spank/choice.h"
#include "plugin/spank/controller.h"
#include "plugin/spank/io_counts.h"

namespace sadvise::spank {
namespace {

using namespace std::chrono_literals;

class OwnVariables : public Variables {
 public:
  std::vector<std::string> Environment() const override { return CurrentEnvironment(); }
  std::string Get(const std::string& name) const override { return Variable(name.c_str()); }
  void Set(const std::string& name, const std::string& value) const override {
    setenv(name.c_str(), value.c_str(), 1);
  }
  void Unset(const std::string& name) const override { unsetenv(name.c_str()); }
};

std::string enclosing_job;
bool enclosing_job_reports = false;
std::string own_job;
bool awaits_choice = false;
std::string pad;
std::optional<Path> batch_staging;

void HearChoice(const std::string& job) {
  if (job.empty() || job == enclosing_job || !std::exchange(awaits_choice, false)) return;
  const auto status = StatusOf(ParseNumber<std::uint32_t>(job).value_or(0));
  if (!status) slurm_error("sadvise: %s", status.error().message.c_str());
  const OwnVariables variables;
  for (const auto& [name, value] : VariablesInComment(status ? status->comment : "", pad)) {
    variables.Set(name, value);
  }
  HandOverChoice(variables);
}

// A workflow tool may clear Slurm's variables before its srun, and ours with them.
void RecoverVariables(std::uint32_t job) {
  const auto site = LoadSiteConfig(SiteConfigPath());
  batch_staging = site ? FindBatchStagingFolder(site->staging, job) : std::nullopt;
  if (!batch_staging) return;
  std::error_code ignored;
  const std::string line = std::filesystem::read_symlink(*batch_staging / kVariablesLink, ignored);
  for (const auto& [name, value] : VariablesInComment(line, ""))
    setenv(name.c_str(), value.c_str(), 0);
}

// salloc has no hook between the allocation and its command, but it forks for that command.
void BeforeFork() noexcept {
  try {
    HearChoice(Variable("SLURM_JOB_ID"));
  } catch (...) {
    slurm_error("sadvise: internal error; the job is not told of a change");
  }
}

}  // namespace

Result<> PrepareSubmission(spank_t spank) {
  const bool is_srun = spank_context() == S_CTX_LOCAL;
  if (is_srun && !enclosing_job.empty()) return {};  // a step, not a job
  DropInheritedChoice(OwnVariables());
  const Offload offload = ParseJobOptions(GivenOptions()).value_or(JobOptions{}).offload;
  const bool is_salloc = std::string_view(program_invocation_short_name) == "salloc";
  if (offload == Offload::kOff || offload == Offload::kAdvise || !(is_srun || is_salloc)) return {};
  if (is_salloc && !awaits_choice && pthread_atfork(BeforeFork, nullptr, nullptr) != 0) return {};
  awaits_choice = true;
  if (pad.empty()) pad = NewPad();  // every component of a job comes here
  spank_job_control_setenv(spank, kPadVariable, pad.c_str(), 1);
  spank_job_control_setenv(spank, kClientVariable, is_srun ? "srun" : "salloc", 1);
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
  HearChoice(own_job);
  RecoverVariables(job.Item(S_JOB_ID));
  return {};
}

Result<> ReportOwnJob() {
  if (batch_staging && !HasFileSizeLimit()) {
    constexpr int kLineBytes = 20;
    AppendLine(*batch_staging / kLaunchersFile,
               Format("{:0{}}", OwnIo().written_bytes + kLineBytes, kLineBytes - 1));
  }
  // salloc has no hook with the job, but sets the variable in itself. sbatch never does.
  if (spank_context() == S_CTX_ALLOCATOR) own_job = Variable("SLURM_JOB_ID");
  const auto options = ParseJobOptions(GivenOptions());
  if (!options || options->offload == Offload::kOff || own_job.empty()) return {};
  if (own_job == enclosing_job && (enclosing_job_reports || spank_context() == S_CTX_ALLOCATOR))
    return {};
  auto child = Child::Start({ThisInstallation().Program("sadvise"), "finish-allocation", own_job},
                            CurrentEnvironment());
  // A job with no step has left nothing to report on.
  if (child) std::fputs(std::move(*child).Finish(10s).value_or("").c_str(), stderr);
  return {};
}

}  // namespace sadvise::spank
