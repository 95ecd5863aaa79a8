// What is done once the last task of a step has ended on this node.
#pragma once

#include "plugin/spank/rollback.h"

namespace sadvise::spank {

// A step that is being profiled.
struct ProfiledStep {
  Path staging;
  std::vector<std::string> finish_arguments;  // those that are known from the start
  std::uint64_t start_unix_ns = 0;
  std::chrono::steady_clock::time_point start;
  bool asks_controller = false;  // for how long the job was suspended
};

struct StepEnd {
  std::string advice;
  std::string fault;  // why a changed job should go back, if it should
  Result<> published;
};

// Publishes the step's summary, if it was profiled. For the batch step, it first checks the job's
// work. `rollback` may be null.
StepEnd EndTasks(const StepDaemon& daemon, const std::optional<ProfiledStep>& profiled,
                 Rollback* rollback, int exit_code);

}  // namespace sadvise::spank
