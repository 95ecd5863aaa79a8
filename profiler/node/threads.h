// What a process's threads are doing, from /proc.
#pragma once

#include <sys/types.h>

#include <map>

#include "common/profile/host_profile.h"

namespace sadvise::node {

// Without the right to look into the process, a wait is only told from one for a disk.
ThreadState StateOfThread(pid_t pid, pid_t thread, bool may_look);

// Whether we may read its memory, which Yama can forbid.
bool MayLookInto(pid_t pid);
bool YamaRestricts();

// The scheduler's accounts, from one reading to the next.
class ThreadAccounts {
 public:
  struct Change {
    double queued_seconds = 0;  // summed over the threads
    pid_t busiest_helper = 0;   // a thread other than the main one, if any ran
  };

  // `pid` has used `cpu_seconds` since its last reading. Its other threads are read only where
  // the main one waited for a core, or left most of the work to them.
  Change Read(pid_t pid, double cpu_seconds);
  // Forgets the threads that were not read since the last call.
  void EndRound();

 private:
  struct Account {
    double running_seconds = 0;
    double queued_seconds = 0;
  };
  Account ChangeOf(pid_t pid, pid_t thread);

  std::map<pid_t, Account> before_;
  std::map<pid_t, Account> now_;
};

}  // namespace sadvise::node
