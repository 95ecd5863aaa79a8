#pragma once

#include <pthread.h>

#include <cerrno>

namespace sadvise::inline base {

// Runs `work` for an entry point of ours. The job sees no exception, and its errno is as it was.
// Its thread cannot be cancelled meanwhile: to unwind through here would abort the process.
template <typename Work>
void Contained(Work work) noexcept {
  const int job_errno = errno;
  int cancel_state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  try {
    work();
  } catch (...) {  // out of memory, at worst: there is nobody to tell
  }
  pthread_setcancelstate(cancel_state, nullptr);
  errno = job_errno;
}

}  // namespace sadvise::inline base
