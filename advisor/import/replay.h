// Reduces the events of one imported process, which must come in order of start.
#pragma once

#include <map>
#include <set>

#include "advisor/import/event_sorter.h"
#include "advisor/import/launch_matcher.h"
#include "advisor/import/span_stacks.h"
#include "common/reduce/reducer.h"
#include "common/reduce/repeat_tracker.h"

namespace sadvise::importer {

class Replay {
 public:
  // Only the spans of `main_thread` are read.
  Replay(reduce::Interval life, std::uint32_t main_thread)
      : life_(life), main_thread_(main_thread), stacks_(life) {}

  // A call inside another of its kind is the driver's half of a runtime call, and is left out.
  // The capture of a graph counts as one call that sets something up.
  void Add(GpuEvent event, reduce::Interval time, std::uint32_t id);

  // A trace has no addresses, so copies of one size on one device are suspected of being one
  // buffer. Kernels whose grid is not known get none, which the model takes for a full device.
  Trace Finish(std::uint64_t span_ns);
  std::optional<HostProfile> FinishStacks() { return stacks_.Finish(); }

  Timeline RecentTimeline() const { return reducer_.RecentTimeline(); }
  const std::set<std::uint32_t>& devices() const { return devices_; }

 private:
  void Take(const reduce::CallEvent& call, std::uint32_t id);
  void Take(reduce::KernelEvent kernel, std::uint32_t id);
  void Take(const reduce::CopyEvent& copy, std::uint32_t id);
  void Take(const reduce::MemsetEvent& memset, std::uint32_t id);
  void Take(const reduce::PagingEvent& paging, std::uint32_t id);
  void Take(const SpanEvent& span, std::uint32_t id);
  void Take(const CaptureEvent& capture, std::uint32_t id);
  // Returns whether a graph queued it.
  bool NoteWork(const reduce::Interval& time, const reduce::Queue& queue, std::uint32_t id);
  bool IsNested(const reduce::CallEvent& call);

  reduce::Interval life_;
  std::uint32_t main_thread_;
  reduce::Reducer reducer_{reduce::Reducer::kLongTimeline};
  reduce::RepeatTracker repeats_;
  LaunchMatcher launches_;
  SpanStacks stacks_;
  std::map<std::uint32_t, reduce::CallEvent> last_call_;  // by thread
  std::set<std::uint32_t> devices_;
  std::uint64_t open_captures_ = 0;
  std::uint64_t capture_start_ns_ = 0;
  std::uint64_t captured_launches_ = 0;
};

}  // namespace sadvise::importer
