// The --offload options, and the variables through which a job hears of a choice.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>

#include "common/base/result.h"
#include "common/profile/summary.h"

namespace sadvise::inline protocol {

enum class Offload : std::uint8_t { kOff, kAdvise, kAuto, kGpu, kBatch, kCpu, kShared };
constexpr auto NamesOf(Offload /*tag*/) {
  return Names("off", "advise", "auto", "gpu", "batch", "cpu", "shared");
}

// A way in which a job can run.
enum class ExecutionPath : std::uint8_t { kGpu, kBatch, kCpu, kShared };
constexpr auto NamesOf(ExecutionPath /*tag*/) { return Names("gpu", "batch", "cpu", "shared"); }

// A change that leaves the same program on the same GPUs, so that no path need be declared for it.
enum class Speedup : std::uint8_t { kMoreCores, kCopies, kAllocations, kMps };
constexpr auto NamesOf(Speedup /*tag*/) {
  return Names("more_cores", "copies", "allocations", "mps");
}

// What a job found when it tested whether it could be rolled back to the request as submitted.
enum class DryRun : std::uint8_t { kNone, kPassed, kNoUpdate, kNoRequeue };
constexpr auto NamesOf(DryRun /*tag*/) {
  return Names("none", "passed", "no_update", "no_requeue");
}

struct JobOptions {
  Offload offload = Offload::kOff;
  std::set<ExecutionPath> paths;
  std::string tag;
  std::optional<double> size;
  TraceMode trace = TraceMode::kSampled;
  std::set<Speedup> skipped;
};

struct OptionSpec {
  const char* name;
  const char* argument;
  const char* help;
};

inline constexpr std::array<OptionSpec, 6> kOptionSpecs{{
    {"offload", "MODE",
     "advise: profile and report. auto: also apply what earlier runs showed. gpu, batch, cpu or "
     "shared: apply that choice now. off: do nothing."},
    {"offload-paths", "LIST", "Other ways in which the job can run: gpu, batch, cpu, shared."},
    {"offload-tag", "NAME", "Runs with this tag are the same job."},
    {"offload-size", "N", "The problem size. Runs of different sizes are judged apart."},
    {"offload-trace", "MODE",
     "How much of the GPU work to trace: sampled (the default), full or none."},
    {"offload-skip", "LIST",
     "Changes that auto must not try: more_cores, copies, allocations, mps."},
}};

// Values as typed, by option name.
using OptionTexts = std::map<std::string, std::string>;

Result<JobOptions> ParseJobOptions(const OptionTexts& texts);

// The variable in which Slurm carries an option to the controller.
std::string SpankOptionVariable(std::string_view option);
// The one in which a job passes it on to the commands that it runs.
std::string InheritedOptionVariable(std::string_view option);

inline constexpr const char* kModeVariable = "SADVISE_MODE";
inline constexpr const char* kBatchVariable = "SADVISE_BATCH";
// Slurm passes names that start with SLURM_ to every step, even under --export=NONE.
inline constexpr std::string_view kCarriedPrefix = "SLURM_";
inline constexpr std::string_view kOurCarriedPrefix = "SLURM_SADVISE_";
inline constexpr const char* kTicketVariable = "SLURM_SADVISE_TICKET";
inline constexpr const char* kMovedToVariable = "SLURM_SADVISE_MOVED_TO";    // a partition
inline constexpr const char* kCarriedTraceVariable = "SLURM_SADVISE_TRACE";  // the service's choice
inline constexpr const char* kCarriedApplyVariable = "SLURM_SADVISE_APPLY";  // a list of speed-ups
inline constexpr const char* kSharedMpsVariable = "SLURM_SADVISE_SHARED_MPS";  // see mps_terms.h
inline constexpr const char* kOffVariable = "SLURM_SADVISE_OFF";               // the site's choice
inline constexpr const char* kQuietVariable = "SLURM_SADVISE_QUIET";           // no report is shown
inline constexpr const char* kRollbackPlanVariable = "SLURM_SADVISE_WAY_BACK";
inline constexpr const char* kMapVariable = "SLURM_SADVISE_MAP";  // the job whose traffic counts
inline constexpr const char* kMappedVariable = "SLURM_SADVISE_MAPPED";  // of a step that got a map
inline constexpr const char* kExplainVariable = "SLURM_SADVISE_EXPLAIN";
// With a name after it: an application's variable, which the job gets unless it has its own.
inline constexpr std::string_view kCarriedSettingPrefix = "SLURM_SADVISE_SET_";
// Names a file, to which a job may write how much work it has done.
inline constexpr const char* kProgressVariable = "SADVISE_PROGRESS";
// These three are in spank_job_env.
inline constexpr const char* kTokenVariable = "SADVISE_TOKEN";
inline constexpr const char* kClientVariable = "SADVISE_CLIENT";
inline constexpr const char* kPadVariable = "SADVISE_PAD";

inline constexpr const char* kRestartsVariable = "SLURM_RESTART_COUNT";
// What `sadvise check-work` prints in place of a fault, if somebody signalled the whole job.
inline constexpr std::string_view kToldToStopWord = "stopped";

// The variables with which sbatch repeats a GPU request to the sruns inside the job.
inline constexpr std::array kGpuRequestVariables{
    "SLURM_GPUS",           "SLURM_GPUS_PER_NODE",   "SLURM_GPUS_PER_SOCKET", "SLURM_GPUS_PER_TASK",
    "SLURM_GPU_BIND",       "SLURM_GPU_FREQ",        "SLURM_MEM_PER_GPU",     "SLURM_CPUS_PER_GPU",
    "SLURM_NTASKS_PER_GPU", "SLURM_NTASKS_PER_TRES", "SLURM_TRES_PER_TASK",   "SLURM_TRES_BIND"};

}  // namespace sadvise::inline protocol
