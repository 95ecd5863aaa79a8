#pragma once

#include <cerrno>

namespace sadvise {

// Runs `work` for an entry point of ours. The job sees no exception, and its errno is as it was.
template <typename Work>
void Contained(Work work) noexcept {
  const int job_errno = errno;
  try {
    work();
  } catch (...) {  // out of memory, at worst: there is nobody to tell
  }
  errno = job_errno;
}

}  // namespace sadvise
