// Reduces the events of one imported process, which must come in order of start.
#pragma once

#include <map>
#include <set>

#include "advisor/import/event_sorter.h"
#include "common/reduce/reducer.h"
#include "common/reduce/repeat_tracker.h"

namespace sadvise::importer {

class Replay {
 public:
  // A call inside another of its kind is the driver's half of a runtime call, and is left out.
  void Add(GpuEvent event, reduce::Interval time);

  // A trace has no addresses, so copies of one size on one device are suspected of being one
  // buffer. Kernels whose grid is not known get none, which the model takes for a full device.
  Trace Finish(std::uint64_t span_ns);

  Timeline RecentTimeline() const { return reducer_.RecentTimeline(); }
  const std::set<std::uint32_t>& devices() const { return devices_; }

 private:
  bool IsNested(const reduce::CallEvent& call);

  reduce::Reducer reducer_{reduce::Reducer::kLongTimeline};
  reduce::RepeatTracker repeats_;
  std::map<std::uint32_t, reduce::CallEvent> last_call_;  // by thread
  std::set<std::uint32_t> devices_;
};

}  // namespace sadvise::importer
