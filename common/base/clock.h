#pragma once

#include <sys/resource.h>

#include <chrono>
#include <cstdint>

namespace sadvise::inline base {

// Nanoseconds since 1970: the clock of summaries, which compares across nodes.
inline std::uint64_t UnixNs() {
  const auto since = std::chrono::system_clock::now().time_since_epoch();
  return static_cast<std::uint64_t>(std::chrono::nanoseconds(since).count());
}

inline double CpuSeconds(const rusage& usage) {
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

}  // namespace sadvise::inline base
