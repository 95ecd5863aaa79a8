// Gives each instant to the first layer that covers it, in bounded memory.
//
// Intervals may come in any order. The result is exact while an interval arrives before half of
// `capacity` later ones have; what comes later than that counts in full for its own layer.
#pragma once

#include <array>
#include <vector>

#include "common/reduce/events.h"

namespace sadvise::reduce {

class TimeSplitter {
 public:
  enum Layer : std::uint8_t {
    kKernel,
    kNarrowKernel,
    kDeviceCopy,
    kUnseenWork,
    kCopyCall,
    kLaunch,
    kLoading,
    kAllocation,
    kSetup
  };
  static constexpr std::size_t kLayers = kSetup + 1;
  using Totals = std::array<std::uint64_t, kLayers>;

  explicit TimeSplitter(std::size_t capacity = std::size_t{1} << 18) : capacity_(capacity) {}

  void Add(Layer layer, Interval time);
  Totals ExclusiveNs();

 private:
  Totals PendingBefore(std::uint64_t horizon_ns);
  void SettleOlderHalf();

  std::size_t capacity_;
  std::size_t pending_count_ = 0;
  std::array<std::vector<Interval>, kLayers> pending_;
  std::uint64_t horizon_ns_ = 0;  // what lies before is in `settled_`
  Totals settled_{};
};

}  // namespace sadvise::reduce
