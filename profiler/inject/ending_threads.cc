#include "profiler/inject/ending_threads.h"

#include <sys/syscall.h>
#include <unistd.h>

namespace sadvise::inject {

void EndingThreads::ForgetThoseGone() {
  std::erase_if(threads_,
                [](pid_t thread) { return syscall(SYS_tgkill, getpid(), thread, 0) != 0; });
}

void EndingThreads::AddThisThread() {
  const std::lock_guard lock(mutex_);
  ForgetThoseGone();
  threads_.push_back(static_cast<pid_t>(syscall(SYS_gettid)));
}

bool EndingThreads::Any() {
  const std::lock_guard lock(mutex_);
  ForgetThoseGone();
  return !threads_.empty();
}

}  // namespace sadvise::inject
