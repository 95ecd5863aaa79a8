// Publishes a step that has ended on this node. The SPANK plugin has it done, as the job's owner.
#pragma once

#include "advisor/job_end/work_signs.h"
#include "common/protocol/options.h"

namespace sadvise::job_end {

// What the SPANK plugin knows of a step that has ended on this node.
struct EndedStep {
  std::string staging;
  JobStep job;
  NodeSummary summary;
  std::string note;
  std::string program;
  StepWrites writes;
  std::uint64_t suspended_seconds = 0;
  DryRun rehearsal = DryRun::kNone;
  bool stopped = false;
  bool overran = false;
  bool goes_back = false;
  bool taken_back = false;
};

// Publishes what a step that is still running has left in its staging folder so far. Only what the
// plugin knew at the step's start is set.
Result<> PublishSnapshot(EndedStep step);

// For the batch step it also publishes the job's record and reports, and returns the text for the
// job's output.
Result<std::string> FinishStep(EndedStep step);

}  // namespace sadvise::job_end
