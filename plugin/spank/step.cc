#include "plugin/spank/step.h"

#include <slurm/slurm.h>
#include <sys/resource.h>
#include <unistd.h>

#include "plugin/protocol/site_config.h"
#include "plugin/spank/choice.h"
#include "plugin/spank/controller.h"
#include "profiler/format/clock.h"
#include "profiler/format/stage_traffic.h"

namespace sadvise {
namespace {

using namespace std::chrono_literals;

// With a hung spool, the two together are the longest that we delay the end of a step.
constexpr auto kSamplerPatience = 300ms;
constexpr auto kFinishPatience = 10s;

struct Step {
  std::uint32_t job = 0;
  Path stage;
  Identity user;
  std::vector<std::string> environment;  // for the helpers
  std::vector<std::string> finish_command;
  std::optional<Child> sampler;
  std::uint32_t tasks_left = 0;
  int exit_code = 0;
  bool is_batch = false;
  bool taken_back = false;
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
  const auto output = std::move(*helper).Finish(kFinishPatience);
  if (!output) return Pass(output);
  if (!ended.is_batch) return {};
  if (*output != kRequeueWord) {
    advice = *output;
    return {};
  }
  Result<> requeued = RequeueIfRunning(ended.job);
  advice = requeued ? "sadvise: the trial failed; the job starts again as it was submitted"
                    : "sadvise: the trial failed, and the job cannot start again: " +
                          requeued.error().message;
  return requeued;
}

}  // namespace

Result<> StartStep(const SpankJob& job) {
  const std::uint32_t step_id = job.Item(S_JOB_STEPID);
  if (step_id == SLURM_EXTERN_CONT) return {};
  const bool is_batch = step_id == SLURM_BATCH_SCRIPT;
  // First: a moved job needs it whatever fails below.
  const bool taken_back = is_batch && TakeBackChoice(job);
  HandOverChoice(job);
  const auto options = OptionsOf(job);
  if (!options) return Pass(options);
  const EnvironmentLookup lookup = [&](const char* name) { return job.Get(name); };
  for (const std::string& name : InheritedArming(lookup)) job.Unset(name);
  const std::vector<std::string> inherited = job.Environment();
  for (const std::string& name : InheritedOpenMpiArming(lookup)) job.Unset(name);
  if (options->offload == Offload::kOff || !job.Get(kOffVariable).empty()) return {};

  const Path config_path = SiteConfigPath();
  const auto config = LoadSiteConfig(config_path);
  if (config && config->SwitchedOff()) return {};
  const auto stage = config.and_then([&](const SiteConfig& site) {
    return MakeStage(site.stage, std::to_string(job.Item(S_JOB_ID)));
  });
  if (!stage && is_batch && job.Get(kQuietVariable).empty()) {
    advice = "sadvise: this job was not profiled: " + Printable(stage.error().message);
  }
  if (!stage) return Pass(stage);
  const Installation installation = ThisInstallation();
  const TraceMode trace =
      ParseName<TraceMode>(job.Get(kCarriedTraceVariable)).value_or(options->trace);
  const Arming arming = Arm(installation, *stage, trace, lookup);
  for (const auto& [name, value] : arming.variables) job.Set(name, value);
  const Arming traffic = ArmTraffic(installation, *stage, CommandOf(job), inherited, job.User());
  for (const auto& [name, value] : traffic.variables) job.Set(name, value);
  if (is_batch) job.Set(kProgressVariable, *stage / kProgressFile);

  step.emplace();
  step->job = job.Item(S_JOB_ID);
  step->stage = *stage;
  step->user = job.User();
  step->environment = HelperEnvironment(job, config_path);
  step->tasks_left = job.Item(S_JOB_LOCAL_TASK_COUNT);
  step->is_batch = is_batch;
  step->finish_command = {installation.Program("sadvise"),
                          "finish",
                          Format("--stage={}", stage->string()),
                          Format("--job={}", job.Item(S_JOB_ID)),
                          Format("--step={}", step->is_batch ? "batch" : std::to_string(step_id)),
                          Format("--node={}", job.Item(S_JOB_NODEID)),
                          Format("--trace={}", Name(trace)),
                          Format("--start-ns={}", UnixNs()),
                          "--note",
                          std::string(Trim(Format("{} {}", arming.note, traffic.note)))};
  step->taken_back = taken_back;
  auto sampler = Child::Start({installation.Program("sadvise-node"), *stage,
                               std::to_string(getpid()), job.Get("CUDA_VISIBLE_DEVICES")},
                              step->environment, step->user);
  if (!sampler) return Pass(sampler);
  step->sampler = std::move(*sampler);
  return {};
}

Result<> StartTask(const SpankJob& job) {
  // This is a fork, so `finish` hears by files.
  const auto note = [](const char* name, const std::string& text) {
    std::error_code ignored;  // a link needs no space, and no file size limit applies
    if (step) std::filesystem::create_symlink(text, step->stage / name, ignored);
  };
  note(kNodeNameLink, job.Get("SLURMD_NODENAME"));
  if (job.Item(S_JOB_STEPID) != SLURM_BATCH_SCRIPT) return {};
  // Only here does Slurm tell of a second start.
  const bool taken_back = TakeBackChoice(job);
  if (!step) return {};
  note(kRestartsLink, job.Get(kRestartsVariable));
  if (taken_back || step->taken_back) note(kTakenBackLink, "yes");
  int descriptor = STDOUT_FILENO;
  for (const char* link : kOutputLinks) {
    std::error_code ignored;
    note(link, std::filesystem::read_symlink(Format("/proc/self/fd/{}", descriptor++), ignored));
  }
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
