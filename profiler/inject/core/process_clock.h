#pragma once

#include <chrono>
#include <cstdint>

#include "common/base/clock.h"

namespace sadvise::inject::core {

// Nanoseconds since 1970, as the system's clock had them at the first call. From then on it goes by
// the monotonic clock, so that setting the system's changes no measured time.
inline std::uint64_t ProcessNs() {
  const auto steady_ns = [] {
    const auto since = std::chrono::steady_clock::now().time_since_epoch();
    return static_cast<std::uint64_t>(std::chrono::nanoseconds(since).count());
  };
  static const std::uint64_t kOffsetNs = UnixNs() - steady_ns();
  return steady_ns() + kOffsetNs;
}

}  // namespace sadvise::inject::core
