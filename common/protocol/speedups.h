// How a run gets the speed-ups `copies`, `allocations` and `mps`, under Slurm or `sadvise run`.
//
// Such a run is not traced. The driver loads only one library, and a trace would show our calls for
// the job's.
#pragma once

#include "common/profile/staging_folder.h"
#include "common/protocol/options.h"

namespace sadvise::inline protocol {

inline constexpr const char* kVisibleGpusVariable = "CUDA_VISIBLE_DEVICES";

// These lie in the folder of a private MPS daemon.
inline constexpr const char* kMpsStopFile = "stop";
inline constexpr const char* kMpsLockFile = "lock";  // held until the daemon has ended
inline constexpr const char* kMpsGpusLink = "gpus";  // made last; its target is the clients' GPUs
inline constexpr const char* kSameGpus = "-";        // as that target: they keep their own list

// Of a comma-separated list. A word that is unknown counts for nothing.
std::set<Speedup> SpeedupsIn(std::string_view list);
std::string ListOf(const std::set<Speedup>& speedups);

// The variables that take the place of SetUpInjection's. Never displaces another tool's injection.
ProfilingSetup SetUpRemedies(const Installation& installation, const Path& staging,
                             const std::set<Speedup>& speedups,
                             const EnvironmentLookup& job_environment);

// Starts an MPS daemon as the calling user, for the GPUs that `environment` shows. It ends with the
// process `owner`, or at StopMps. The calling process must see the GPUs as the job does.
Result<> StartMps(const Installation& installation, const Path& staging, pid_t owner,
                  std::vector<std::string> environment);
// The variables for the clients of that daemon; none if there is no daemon.
ProfilingSetup JoinMps(const Path& staging);
// Returns when it has ended, or after a few seconds.
void StopMps(const Path& staging);

// For the report: what a step was given, why it could not have some of that, and what the library
// did in one process.
void LeaveSpeedups(const Path& staging, const std::set<Speedup>& speedups,
                   const std::string& trouble);
void LeaveRemedyCounts(const Path& staging, const std::string& counts);
void CollectSpeedups(const Path& staging, NodeSummary& summary);

}  // namespace sadvise::inline protocol
