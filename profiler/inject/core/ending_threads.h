// The job's threads that have begun to end and are not yet gone. A tracing library frees its state
// for a thread at that time, and CUPTI does so with no lock against attaching or detaching. A
// thread that calls exit counts too.
#pragma once

#include <sys/types.h>

#include <mutex>
#include <vector>

namespace sadvise::inject::core {

// Thread-safe.
class EndingThreads {
 public:
  void AddThisThread();
  bool Any();

 private:
  void ForgetEndedThreads();

  std::mutex mutex_;
  std::vector<pid_t> threads_;
};

}  // namespace sadvise::inject::core
