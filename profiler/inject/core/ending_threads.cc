#include "profiler/inject/core/ending_threads.h"

#include <sys/syscall.h>
#include <unistd.h>

namespace sadvise::inject::core {

void EndingThreads::ForgetEndedThreads() {
  std::erase_if(threads_,
                [](pid_t thread) { return syscall(SYS_tgkill, getpid(), thread, 0) != 0; });
}

void EndingThreads::AddThisThread() {
  const std::lock_guard lock(mutex_);
  ForgetEndedThreads();
  threads_.push_back(static_cast<pid_t>(syscall(SYS_gettid)));
}

bool EndingThreads::Any() {
  const std::lock_guard lock(mutex_);
  ForgetEndedThreads();
  return !threads_.empty();
}

}  // namespace sadvise::inject::core
