// The staging folder: a private folder on node-local disk, in which the parts of the profiler meet.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "common/base/files.h"
#include "common/profile/summary.h"

namespace sadvise::inline profile {

inline constexpr const char* kInjectionVariable = "CUDA_INJECTION64_PATH";
inline constexpr const char* kNvtxInjectionVariable = "NVTX_INJECTION64_PATH";
inline constexpr const char* kMpsPipesVariable = "CUDA_MPS_PIPE_DIRECTORY";
inline constexpr const char* kMpsMemoryVariable = "CUDA_MPS_PINNED_DEVICE_MEM_LIMIT";
inline constexpr const char* kStagingVariable = "SADVISE_STAGE";
inline constexpr const char* kTraceVariable = "SADVISE_TRACE";
inline constexpr const char* kApplyVariable = "SADVISE_APPLY";
inline constexpr const char* kCuptiVariable = "SADVISE_CUPTI";

inline constexpr std::string_view kInjectionLibrary = "libsadvise_inject.so";
inline constexpr std::string_view kRemediesLibrary = "libsadvise_remedies.so";
inline constexpr std::string_view kMpsFolder = "mps";
inline constexpr std::string_view kProcessFilePrefix = "process.";
inline constexpr std::string_view kUsageFile = "usage.json";
inline constexpr std::string_view kHostFile = "host.json";
inline constexpr std::string_view kNodeFilePrefix = "node.";
inline constexpr const char* kNodeNameLink = "slurm-node";  // its target is Slurm's name for it

// Where sadvise's own files are.
struct Installation {
  Path prefix;

  Path Program(std::string_view name) const { return prefix / "bin" / name; }
  Path InjectionLibrary() const { return prefix / "lib" / kInjectionLibrary; }
  Path RemediesLibrary() const { return prefix / "lib" / kRemediesLibrary; }
  Path PythonSampler() const { return prefix / "lib" / "py-spy"; }
};

// Makes a new staging folder inside `parent`. `owner` is a job id, or any other word.
Result<Path> MakeStagingFolder(const Path& parent, std::string_view owner);
std::vector<Path> StagingFoldersOf(const Path& parent, std::string_view owner);

// Returns once `staging` is the only one of its job, or after `patience`.
void AwaitOtherSteps(const Path& staging, std::chrono::milliseconds patience);

// Gives "" for a variable that is not set.
using EnvironmentLookup = std::function<std::string(const char* name)>;

struct ProfilingSetup {
  std::vector<std::pair<std::string, std::string>> variables;  // to set for the job
  std::string note;                                            // why CUDA is not traced, if so
};

// Whether an injection variable with this value names a library that is not ours.
bool IsAnotherTool(const Path& library);

// Repeats `setup`'s variables for a container, with a copy of `library` that it can reach.
void PassIntoApptainer(const Path& library, const Path& staging,
                       const EnvironmentLookup& job_environment, ProfilingSetup& setup);

// Never displaces another tool's injection.
ProfilingSetup SetUpInjection(const Installation& installation, const Path& staging, TraceMode mode,
                              const EnvironmentLookup& job_environment);

// The variables that sadvise may have set for an enclosing job or step, which a new one must
// not keep.
std::vector<std::string> InheritedInjectionVariables(const EnvironmentLookup& job_environment);

// Adds what the staging folder holds to `summary`. Whatever cannot be read becomes a note.
void CollectStagingFolder(const Path& staging, NodeSummary& summary);

}  // namespace sadvise::inline profile
