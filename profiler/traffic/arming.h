// The variables that make a job's MPI and NCCL write their traffic to the stage. Where they would
// override someone's choice, or are known to do harm, there are none, and the note says why.
#pragma once

#include "profiler/format/stage.h"

namespace sadvise {

inline constexpr std::string_view kOpenMpiFilePrefix = "mpi.";

// Only for jobs that opt in. Open MPI 4.1's monitoring crashes a program that makes an
// intercommunicator. This refuses a `program` that imports a call which makes one, but cannot see
// into its libraries, or behind a script or an interpreter.
Arming ArmOpenMpi(const Path& stage, const Path& program, const EnvironmentLookup& job_environment);

// Only for jobs that opt in. The plugin goes last on LD_LIBRARY_PATH and NCCL_PROFILER_PLUGIN is
// left alone, so whatever the job or nccl.conf chooses later still wins.
Arming ArmNccl(const Installation& installation, const Path& stage,
               const EnvironmentLookup& job_environment);

// The variables that ArmOpenMpi set for an enclosing job or step, which a new one must not keep.
std::vector<std::string> InheritedOpenMpiArming(const EnvironmentLookup& job_environment);

}  // namespace sadvise
