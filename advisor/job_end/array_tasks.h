// Which tasks of an array have ended, so that the last can report for all.
#pragma once

#include "advisor/history/spool.h"

namespace sadvise::job_end {

struct ArrayTask {
  std::uint32_t task = 0;
  std::uint32_t job = 0;
  double seconds = 0;
  bool failed = false;
};

// Notes that `task` has ended. To the one caller that completes the `count` tasks, returns them
// all, the worst last: failed ones after the others, and else by time. To all others, none.
Result<std::vector<ArrayTask>> RecordTaskEnd(const history::Spool& spool, std::uint32_t array_job,
                                             const ArrayTask& task, std::size_t count);

}  // namespace sadvise::job_end
