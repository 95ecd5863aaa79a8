// The variables that make a job's MPI and NCCL write their traffic to the stage. Where they would
// override someone's choice, or are known to do harm, there are none, and the note says why.
#pragma once

#include "profiler/format/stage_traffic.h"

namespace sadvise {

// Only for jobs that opt in. Open MPI 4.1's monitoring crashes a program that makes an
// intercommunicator. This refuses `programs` that import a call which makes one, but cannot see
// into their libraries, or behind an interpreter.
Arming ArmOpenMpi(const Path& stage, const std::vector<Path>& programs,
                  const EnvironmentLookup& job_environment);

// Only for jobs that opt in. The plugin goes last on LD_LIBRARY_PATH and NCCL_PROFILER_PLUGIN is
// left alone, so whatever the job or nccl.conf chooses later still wins.
Arming ArmNccl(const Installation& installation, const Path& stage,
               const EnvironmentLookup& job_environment);

// What the job's kTrafficVariable asks for. For Open MPI it looks at each program and parameter
// that `command` names, and that a script among its words names.
Arming ArmJob(const Installation& installation, const Path& stage,
              const std::vector<std::string>& command, const EnvironmentLookup& job_environment);

}  // namespace sadvise
