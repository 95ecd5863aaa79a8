// What happens in the batch script's own process, as the user, just before it begins.
#pragma once

#include "plugin/spank/step_daemon.h"

namespace sadvise::spank {

struct OutputRules {
  // Slurm would have emptied the job's output files, had we not told it to append.
  bool truncates = false;
  bool tells_owner = false;
  bool keeps_first_output = false;  // at any second start, not only one that is taken back
};

// Empties the output files in Slurm's place, but loses nothing at the start that follows a
// rollback. Then the error file of a job that `tells_owner` goes on. Any other is first copied to
// NAME.first-start, since a result must not come twice.
ScriptStart BeginScript(const SpankJob& job, bool taken_back, const OutputRules& rules);

}  // namespace sadvise::spank
