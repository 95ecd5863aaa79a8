// The variables that make a job's MPI and NCCL write their traffic to the staging folder. Where
// they would override someone's choice, or are known to do harm, there are none, and the note says
// why.
#pragma once

#include "common/profile/traffic_recording.h"

namespace sadvise::traffic {

// Only for jobs that opt in. Open MPI 4.1's monitoring crashes a program that makes an
// intercommunicator. This refuses `programs` that import a call which makes one, but cannot see
// into their libraries, or behind an interpreter.
ProfilingSetup SetUpOpenMpi(const Path& staging, const std::vector<Path>& programs,
                            const EnvironmentLookup& job_environment);

// Only for jobs that opt in. The plugin goes last on LD_LIBRARY_PATH and NCCL_PROFILER_PLUGIN is
// left alone, so whatever the job or nccl.conf chooses later still wins.
ProfilingSetup SetUpNccl(const Installation& installation, const Path& staging,
                         const EnvironmentLookup& job_environment);

// What the job's kTrafficVariable asks for. For Open MPI it looks at each program and parameter
// that `command` names, and that a script among its words names.
ProfilingSetup SetUpTrafficSources(const Installation& installation, const Path& staging,
                                   const std::vector<std::string>& command,
                                   const EnvironmentLookup& job_environment);

}  // namespace sadvise::traffic
