#include "plugin/spank/step.h"

#include <slurm/slurm.h>
#include <sys/resource.h>
#include <unistd.h>

#include "plugin/protocol/site_config.h"
#include "profiler/format/clock.h"

namespace sadvise {
namespace {

using namespace std::chrono_literals;

// With a hung spool, the two together are the longest that we delay the end of a step.
constexpr auto kSamplerPatience = 300ms;
constexpr auto kFinishPatience = 10s;

struct Step {
  Identity user;
  std::vector<std::string> environment;  // for the helpers
  std::vector<std::string> finish_command;
  std::optional<Child> sampler;
  std::uint32_t tasks_left = 0;
  int exit_code = 0;
  bool is_batch = false;
};

std::optional<Step> step;
std::string advice;

// Under --export=NONE, Slurm 22.05 hides the options from the batch step, but not sbatch's copy.
Result<JobOptions> OptionsOf(const SpankJob& job) {
  OptionTexts texts = GivenOptions();
  for (const OptionSpec& spec : kOptionSpecs) {
    const std::string copy = job.Get(InheritedOptionVariable(spec.name));
    if (!copy.empty()) texts.emplace(spec.name, copy);
  }
  return ParseJobOptions(texts);
}

// As `scontrol update` can do to a job that waits.
bool IsBackOnGpus(const SpankJob& job) {
  const std::string target = job.Get(kMovedToVariable);
  return !target.empty() && target != job.Get("SLURM_JOB_PARTITION") &&
         !job.Get("SLURM_JOB_GPUS").empty();
}

void HandOverChoice(const SpankJob& job) {
  if (IsBackOnGpus(job)) {
    job.Unset(Format("{}{}", kCarriedPrefix, kModeVariable));
    for (const char* name : {kModeVariable, kMovedToVariable, kTicketVariable}) job.Unset(name);
  }
  for (const char* name : {kModeVariable, kBatchVariable}) {
    const std::string carried = job.Get(Format("{}{}", kCarriedPrefix, name));
    if (!carried.empty() && job.Get(name).empty()) job.Set(name, carried);
  }
  if (job.Get(kMovedToVariable).empty()) return;
  for (const char* name : kGpuRequestVariables) job.Unset(name);
  // It came from a job that submitted this one, and srun refuses the two together.
  if (!job.Get("SLURM_MEM_PER_NODE").empty()) job.Unset("SLURM_MEM_PER_CPU");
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

Result<> Finish() {
  Step ended = *std::exchange(step, std::nullopt);
  rusage tasks{};
  getrusage(RUSAGE_CHILDREN, &tasks);
  ended.finish_command.insert(
      ended.finish_command.end(),
      {Format("--end-ns={}", UnixNs()), Format("--exit-code={}", ended.exit_code),
       Format("--cpu-seconds={}", CpuSeconds(tasks))});
  if (ended.sampler) static_cast<void>(std::move(*ended.sampler).Finish(kSamplerPatience));
  auto helper = Child::Start(ended.finish_command, ended.environment, ended.user);
  if (!helper) return Pass(helper);
  return std::move(*helper).Finish(kFinishPatience).map([&](const std::string& output) {
    if (ended.is_batch) advice = output;
  });
}

}  // namespace

Result<> StartStep(const SpankJob& job) {
  const std::uint32_t step_id = job.Item(S_JOB_STEPID);
  if (step_id == SLURM_EXTERN_CONT) return {};
  HandOverChoice(job);  // first: a moved job needs it whatever fails below
  const auto options = OptionsOf(job);
  if (!options) return Pass(options);
  const EnvironmentLookup lookup = [&](const char* name) { return job.Get(name); };
  for (const std::string& name : InheritedArming(lookup)) job.Unset(name);
  if (options->offload == Offload::kOff) return {};

  const Path config_path = SiteConfigPath();
  const auto stage = LoadSiteConfig(config_path).and_then([&](const SiteConfig& config) {
    return MakeStage(config.stage, std::to_string(job.Item(S_JOB_ID)));
  });
  if (!stage && step_id == SLURM_BATCH_SCRIPT) {
    advice = "sadvise: this job was not profiled: " + Printable(stage.error().message);
  }
  if (!stage) return Pass(stage);
  const Installation installation = ThisInstallation();
  const TraceMode trace =
      ParseName<TraceMode>(job.Get(kCarriedTraceVariable)).value_or(options->trace);
  const Arming arming = Arm(installation, *stage, trace, lookup);
  for (const auto& [name, value] : arming.variables) job.Set(name, value);

  step.emplace();
  step->user = job.User();
  step->environment = HelperEnvironment(job, config_path);
  step->tasks_left = job.Item(S_JOB_LOCAL_TASK_COUNT);
  step->is_batch = step_id == SLURM_BATCH_SCRIPT;
  step->finish_command = {installation.Program("sadvise"),
                          "finish",
                          Format("--stage={}", stage->string()),
                          Format("--job={}", job.Item(S_JOB_ID)),
                          Format("--step={}", step->is_batch ? "batch" : std::to_string(step_id)),
                          Format("--node={}", job.Item(S_JOB_NODEID)),
                          Format("--trace={}", Name(trace)),
                          Format("--start-ns={}", UnixNs()),
                          "--note",
                          arming.note};
  auto sampler = Child::Start({installation.Program("sadvise-node"), *stage,
                               std::to_string(getpid()), job.Get("CUDA_VISIBLE_DEVICES")},
                              step->environment, step->user);
  if (!sampler) return Pass(sampler);
  step->sampler = std::move(*sampler);
  return {};
}

Result<> EndTask(const SpankJob& job) {
  if (!step) return {};
  step->exit_code = std::max(step->exit_code, ExitCodeOf(job.Item<int>(S_TASK_EXIT_STATUS)));
  return --step->tasks_left == 0 ? Finish() : Result<>{};
}

Result<> EndStep() {
  if (step) {  // its tasks never started
    step->exit_code = std::max(step->exit_code, 1);
    if (auto finished = Finish(); !finished) return finished;
  }
  TellUser(advice);
  return {};
}

}  // namespace sadvise
