// Pairs the work on a device with the calls that queued it. Both must come in order of start.
#pragma once

#include <optional>
#include <vector>

#include "common/reduce/events.h"

namespace sadvise::importer {

class LaunchMatcher {
 public:
  struct Match {
    bool in_graph = false;
    // For which the work was queued, and the device ran nothing that the trace holds.
    std::optional<reduce::Interval> delay;
  };

  // An `id` of 0 matches nothing.
  void AddCall(const reduce::CallEvent& call, std::uint32_t id);
  Match AddWork(const reduce::Interval& time, std::uint32_t id);

 private:
  struct Call {
    std::uint32_t id = 0;
    CallKind kind = CallKind::kLaunch;
    reduce::Interval time;
  };

  std::vector<Call> recent_;  // by the low bits of the id
  std::uint64_t busy_until_ns_ = 0;
  std::optional<std::uint64_t> least_lag_ns_;
};

}  // namespace sadvise::importer
