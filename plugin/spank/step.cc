#include "plugin/spank/step.h"

#include <slurm/slurm.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/profile/traffic_recording.h"
#include "common/protocol/batch_staging.h"
#include "common/protocol/site_config.h"
#include "plugin/spank/choice.h"
#include "plugin/spank/script_start.h"
#include "plugin/spank/step_end.h"
#include "plugin/spank/step_speedups.h"

namespace sadvise::spank {
namespace {

// Every hook shares this memory, or has a copy of it.
struct Step {
  explicit Step(const SpankJob& job) : daemon(job) {}

  StepDaemon daemon;
  std::optional<Rollback> rollback;
  std::optional<ProfiledStep> profiled;
  std::optional<StepSpeedups> speedups;
  std::vector<Path> made;  // in the folder of staging folders
  std::string gpus;
  std::chrono::seconds status_period{0};  // 0: another step or node speaks for the job
  std::uint32_t tasks_left = 0;
  int exit_code = 0;
  bool taken_back = false;
  bool quiet = false;
  std::optional<StepEnd> end;
  std::string trouble;  // why it is not profiled
};

// Never destroyed: a fork that exits would wait for a thread that it does not have.
Step* step = nullptr;

// Under --export=NONE, Slurm 22.05 hides the options from the batch step, but not sbatch's copy.
OptionTexts OptionsOf(const SpankJob& job) {
  OptionTexts texts = GivenOptions();
  for (const OptionSpec& spec : kOptionSpecs) {
    const std::string copy = job.Get(InheritedOptionVariable(spec.name));
    if (!copy.empty()) texts.emplace(spec.name, copy);
  }
  return texts;
}

// The job's other variables, LD_PRELOAD for one, could break a helper.
std::vector<std::string> HelperEnvironment(const SpankJob& job, const Path& config) {
  std::vector<std::string> environment = job.Environment();
  std::erase_if(environment, [](const std::string& entry) {
    return !entry.starts_with("SLURM") && !entry.starts_with("LD_LIBRARY_PATH=");
  });
  environment.push_back("SADVISE_CONF=" + config.string());
  return environment;
}

std::vector<std::string> CommandOf(const SpankJob& job) {
  int count = 0;
  char** words = nullptr;
  if (spank_get_item(job.handle(), S_JOB_ARGV, &count, &words) != ESPANK_SUCCESS) return {};
  std::vector<std::string> command;
  for (int i = 0; i < count && words[i] != nullptr; ++i) command.emplace_back(words[i]);
  return command;
}

// A link needs no space, and no file size limit applies.
void Link(const std::string& target, const Path& link) {
  unlink(link.c_str());
  static_cast<void>(symlink(target.c_str(), link.c_str()) == 0);
}

void SetUpProfiler(const SpankJob& job, const Path& staging, TraceMode trace,
                   const std::vector<std::string>& inherited) {
  const StepDaemon& daemon = step->daemon;
  const bool in_batch_job = daemon.is_batch() || !job.Get(kProgressVariable).empty();
  const Installation installation = ThisInstallation();
  const std::vector<std::string> command = CommandOf(job);
  const ProfilingSetup setup =
      SetUpInjection(installation, staging, trace, [&](const char* name) { return job.Get(name); });
  for (const auto& [name, value] : setup.variables) job.Set(name, value);
  const ProfilingSetup traffic =
      SetUpTraffic(installation, staging, command, inherited, job.User());
  for (const auto& [name, value] : traffic.variables) job.Set(name, value);
  step->made = {staging};
  if (daemon.is_batch()) {
    job.Set(kProgressVariable, staging / kProgressFile);
    Link(staging, step->made.emplace_back(BatchStagingLink(staging.parent_path(), daemon.job())));
  }
  step->gpus = job.Get("CUDA_VISIBLE_DEVICES");
  const std::uint32_t node = job.Item(S_JOB_NODEID);
  step->profiled = {
      .staging = staging,
      .finish_arguments = {Format("--job={}", daemon.job()),
                           Format("--step={}",
                                  daemon.is_batch() ? "batch" : std::to_string(daemon.step())),
                           Format("--node={}", node), Format("--trace={}", Name(trace)),
                           "--program", command.empty() ? "" : Path(command.front()).filename(),
                           "--note", std::string(Trim(Format("{} {}", setup.note, traffic.note)))},
      .start_unix_ns = UnixNs(),
      .start = std::chrono::steady_clock::now(),
      .asks_controller = daemon.is_batch() || (!in_batch_job && node == 0)};
}

void End() {
  step->end = EndTasks(step->daemon, step->profiled, step->rollback ? &*step->rollback : nullptr,
                       step->exit_code);
}

bool IsFirstTask(const SpankJob& job) { return job.Item<int>(S_TASK_ID) == 0; }

}  // namespace

Result<> OpenStep(const SpankJob& job) {
  if (job.Item(S_JOB_STEPID) == SLURM_EXTERN_CONT) return {};
  step = new Step(job);
  step->tasks_left = job.Item(S_JOB_LOCAL_TASK_COUNT);
  step->quiet = !job.Get(kQuietVariable).empty();
  const std::string rollback_plan = job.Get(kRollbackPlanVariable);
  if (!step->daemon.is_batch() || rollback_plan.empty()) return {};
  return ParseRollbackPlan(rollback_plan).map([](RollbackPlan parsed) {
    step->rollback.emplace(step->daemon, std::move(parsed));
  });
}

Result<> StartStep(const SpankJob& job) {
  if (job.Item(S_JOB_STEPID) == SLURM_EXTERN_CONT) return {};
  const std::string ticket = job.Get(kTicketVariable);
  // First: a moved job needs it whatever fails below.
  const bool taken_back = job.Item(S_JOB_STEPID) == SLURM_BATCH_SCRIPT && TakeBackChoice(job);
  HandOverChoice(job);
  if (step == nullptr) return Fail("the step was not opened");
  step->taken_back = taken_back;
  const Path config_path = SiteConfigPath();
  std::vector<std::string> environment = HelperEnvironment(job, config_path);
  if (taken_back) environment.push_back(Format("{}={}", kTicketVariable, ticket));
  step->daemon.PrepareHelpers(job, std::move(environment));

  const auto options = ParseJobOptions(OptionsOf(job));
  if (!options) return Pass(options);
  const EnvironmentLookup lookup = [&](const char* name) { return job.Get(name); };
  for (const std::string& name : InheritedInjectionVariables(lookup)) job.Unset(name);
  const std::vector<std::string> inherited = job.Environment();
  for (const std::string& name : InheritedOpenMpiVariables(lookup)) job.Unset(name);
  if (options->offload == Offload::kOff || !job.Get(kOffVariable).empty()) return {};

  const auto config = LoadSiteConfig(config_path);
  if (config && config->SwitchedOff()) return {};
  const auto staging = config.and_then([&](const SiteConfig& site) {
    return MakeStagingFolder(site.staging, std::to_string(step->daemon.job()));
  });
  if (!staging) step->trouble = staging.error().message;
  if (!staging) return Pass(staging);
  SetUpProfiler(job, *staging,
                ParseName<TraceMode>(job.Get(kCarriedTraceVariable)).value_or(options->trace),
                inherited);
  if (!job.Get(kCarriedApplyVariable).empty()) {
    step->speedups.emplace(job, *staging,
                           step->daemon.is_batch() ? std::nullopt : std::optional(config->staging),
                           step->daemon.job());
  }
  // One node speaks for the job, however many it has.
  if (step->profiled.value().asks_controller ||
      (job.Item(S_JOB_NODEID) == 0 && FindBatchStagingFolder(config->staging, step->daemon.job())))
    step->status_period = config->status_period;
  return {};
}

Result<> EnterTask(const SpankJob& job) {
  if (step != nullptr && (step->profiled || step->rollback) && IsFirstTask(job))
    step->daemon.ShareFilesOfTask(step->made);
  return {};
}

Result<> StartSampler(const SpankJob& job) {
  if (step == nullptr || !(step->profiled || step->rollback) || !IsFirstTask(job)) return {};
  StepDaemon& daemon = step->daemon;
  daemon.AwaitFirstTask();
  if (!step->profiled) return {};
  const ProfiledStep& profiled = *step->profiled;
  std::vector<std::string> command{"sadvise-node",
                                   profiled.staging,
                                   std::to_string(daemon.pid()),
                                   step->gpus,
                                   std::to_string(step->status_period.count()),
                                   "--stage",
                                   profiled.staging,
                                   Format("--start-ns={}", profiled.start_unix_ns)};
  command.insert(command.end(), profiled.finish_arguments.begin(), profiled.finish_arguments.end());
  return daemon.StartHelper(std::move(command)).map([&](Child sampler) {
    daemon.KeepSampler(std::move(sampler));
  });
}

Result<> StartTask(const SpankJob& job) {
  if (step == nullptr) return {};
  const std::optional<ProfiledStep>& profiled = step->profiled;
  if (profiled && IsFirstTask(job))
    Link(job.Get("SLURMD_NODENAME"), profiled->staging / kNodeNameLink);
  // Only here does Slurm tell of a second start.
  const bool taken_back = step->daemon.is_batch() && (TakeBackChoice(job) || step->taken_back);
  const bool under_mps = step->speedups && !taken_back && step->speedups->Apply(job);
  if (!step->daemon.is_batch()) return {};
  if (profiled) Link(VariablesForSteps(job, OptionsOf(job)), profiled->staging / kVariablesLink);
  if (!profiled && !step->rollback) return {};
  const RollbackPlan rollback_plan =
      step->rollback ? step->rollback->rollback_plan() : RollbackPlan{};
  if (taken_back && !job.Get(kRestartsVariable).empty()) RestoreLayoutVariables(job, rollback_plan);
  ScriptStart start = BeginScript(job, taken_back,
                                  {rollback_plan.changed && rollback_plan.truncates_output,
                                   !step->quiet, rollback_plan.shares_mps});
  start.under_mps = under_mps;
  step->daemon.Tell(start);
  return {};
}

Result<> EndTask(const SpankJob& job) {
  if (step == nullptr) return {};
  step->exit_code = std::max(step->exit_code, ExitCodeOf(job.Item<int>(S_TASK_EXIT_STATUS)));
  if (--step->tasks_left == 0) End();
  return {};
}

Result<> EndStep() {
  if (step == nullptr) return {};
  if (!step->end) {  // its tasks never started
    step->exit_code = std::max(step->exit_code, 1);
    End();
  }
  const StepEnd& end = step->end.value();
  const std::string rolled_back = step->rollback ? step->rollback->Conclude(end.fault) : "";
  if (step->daemon.is_batch() && !step->quiet) {
    if (!step->trouble.empty())
      TellUser("sadvise: this job was not profiled: " + Printable(step->trouble));
    TellUser(end.advice);
    TellUser(rolled_back);
  }
  return end.published;
}

}  // namespace sadvise::spank
