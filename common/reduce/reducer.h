// Events in, a Trace out, in bounded memory. Events may come in any order, but for what
// CallSequence needs. Not thread-safe.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "common/reduce/call_sequence.h"
#include "common/reduce/events.h"
#include "common/reduce/recent_events.h"
#include "common/reduce/time_splitter.h"

namespace sadvise::reduce {

class Reducer {
 public:
  static constexpr std::size_t kShortTimeline = 128;
  static constexpr std::size_t kLongTimeline = 2048;

  explicit Reducer(std::size_t timeline_events = kShortTimeline) : recent_(timeline_events) {}
  Reducer(const Reducer&) = delete;  // `recent_` points into `kernels_`
  Reducer& operator=(const Reducer&) = delete;

  // An event with no start, or one that ends before it starts, is counted as dropped.
  void Add(const KernelEvent& event);
  void Add(const CopyEvent& event);
  void Add(const MemsetEvent& event);
  void Add(const CallEvent& event);
  void Add(const PagingEvent& event);
  // The device was at work on something that has no event.
  void AddUnseenWork(const Interval& time) { splitter_.Add(TimeSplitter::kUnseenWork, time); }
  void CountDropped(std::uint64_t records) { trace_.dropped += records; }

  // What has come so far, over a stretch of `span_ns`.
  Trace Snapshot(std::uint64_t span_ns);
  Timeline RecentTimeline() const { return recent_.Recorded(); }

 private:
  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name
  };

  bool Accept(const Interval& time);
  void NoteQueue(const Queue& queue);

  Trace trace_;
  TimeSplitter splitter_;
  CallSequence sequence_;
  RecentEvents recent_;
  std::map<std::tuple<Direction, HostMemory, std::uint32_t>, EventTotals> copies_;
  std::map<std::uint32_t, GridGroup> grids_;
  std::map<std::uint32_t, EventTotals> devices_;
  std::map<CallKind, EventTotals> calls_;
  std::unordered_map<std::string, KernelGroup, NameHash, std::equal_to<>> kernels_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> streams_;
  std::set<std::uint32_t> threads_;
};

// Shrinks the later parts of `split` until it fits in `span_ns`.
void FitInto(TimeSplit& split, std::uint64_t span_ns);

}  // namespace sadvise::reduce
