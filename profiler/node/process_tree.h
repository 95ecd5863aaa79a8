// What the descendants of a process use, from /proc.
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace sadvise {

struct TreeUsage {
  double cpu_seconds = 0;  // of the living, and of the dead that they waited for
  std::uint64_t resident_bytes = 0;
};

// Leaves out `root` and the caller. Shared pages count once for each process.
TreeUsage MeasureDescendants(pid_t root);

}  // namespace sadvise
