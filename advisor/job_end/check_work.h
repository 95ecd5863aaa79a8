// Whether a batch script that has just ended did its work. It needs neither the service nor the
// spool, so that a changed run can be rolled back while those are down.
#pragma once

#include "advisor/job_end/work_signs.h"

namespace sadvise::job_end {

// What the SPANK plugin knows of the script.
struct EndedScript {
  std::string staging;  // empty if the job is not profiled
  std::string folder;
  std::uint64_t since_unix_ns = 0;
  std::vector<std::string> outputs;
  std::vector<std::uint64_t> output_bytes;
  double cpu_seconds = 0;
  StepWrites writes;
  bool failed_steps = false;
};

// The first line is why the job should be rolled back, kToldToStopWord, or empty. The job's ticket
// follows, with the signs of its work.
Result<std::string> CheckScript(EndedScript given);

}  // namespace sadvise::job_end
