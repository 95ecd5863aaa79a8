// Tells from a device's busy share that a job has entered another phase since its last window.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>

namespace sadvise {

// For one gap between windows. Phases that keep the device equally busy look alike to it.
class PhaseWatch {
 public:
  void Add(unsigned busy_percent, std::uint64_t now_ns) {
    // NVML lags, so its first reading is of the window.
    if (!usual_percent_) usual_percent_ = busy_percent;
    const int change = static_cast<int>(busy_percent) - static_cast<int>(*usual_percent_);
    if (busy_percent == 0 || std::abs(change) < kDistinctPercent) {
      unusual_since_ns_.reset();
    } else if (!unusual_since_ns_) {
      unusual_since_ns_ = now_ns;
    }
  }

  // When a new phase began, if it has lasted. Idling is none: there would be nothing to trace.
  std::optional<std::uint64_t> NewPhase(std::uint64_t now_ns) const {
    return unusual_since_ns_ && now_ns >= *unusual_since_ns_ + kShortestPhaseNs ? unusual_since_ns_
                                                                                : std::nullopt;
  }

 private:
  static constexpr int kDistinctPercent = 35;  // the end of tracing alone can add 25
  static constexpr std::uint64_t kShortestPhaseNs = 1'000'000'000;

  std::optional<unsigned> usual_percent_;
  std::optional<std::uint64_t> unusual_since_ns_;
};

}  // namespace sadvise
