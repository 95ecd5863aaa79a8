// What the descendants of a process use, from /proc.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace sadvise::node {

struct LiveProcess {
  pid_t pid = 0;
  pid_t parent = 0;
  std::string program;
  double cpu_seconds = 0;  // its own
};

struct TreeUsage {
  double cpu_seconds = 0;  // of the living, and of the dead that they waited for
  std::uint64_t resident_bytes = 0;
  std::set<pid_t> pids;
  std::set<std::string> programs;   // the base names of their executables
  std::vector<LiveProcess> living;  // parents before their children
};

// Leaves out `root` and the caller. Shared pages count once for each process.
TreeUsage MeasureDescendants(pid_t root);

// What follows `lead` in the entry of /proc/PID/`file` that starts with it; "" if none does.
std::string ProcEntry(pid_t pid, const char* file, char separator, const std::string& lead);

}  // namespace sadvise::node
