// Puts any number of events in order of process and start, in bounded memory: what does not fit
// goes, in sorted runs, to a nameless file in TMPDIR.
#pragma once

#include <functional>
#include <variant>

#include "common/base/files.h"
#include "common/reduce/events.h"

namespace sadvise::importer {

// A Python function, a named range or a query of the device, on a thread of the host.
struct SpanEvent {
  reduce::Interval time;
  std::string_view name;
  std::uint32_t thread = 0;
};

// The call that begins or ends the capture of a graph.
struct CaptureEvent {
  reduce::Interval time;
  bool begins = false;
};

using GpuEvent = std::variant<reduce::KernelEvent, reduce::CopyEvent, reduce::MemsetEvent,
                              reduce::CallEvent, reduce::PagingEvent, SpanEvent, CaptureEvent>;

// Goes to the file as it lies in memory, so an event's name must outlive the sorter.
struct PlacedEvent {
  std::uint64_t process = 0;
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  GpuEvent event;
  // A call shares it with the work that it queues. A Python function's is above its caller's.
  std::uint32_t id = 0;
};

class EventSorter {
 public:
  explicit EventSorter(std::size_t capacity = (std::size_t{48} << 20) / sizeof(PlacedEvent));

  Result<> Add(const PlacedEvent& event);

  // Of events that start together, the longest comes first, and then the one with the least id.
  Result<> Drain(const std::function<void(const PlacedEvent&)>& take) &&;

 private:
  Result<> Spill();
  Result<> Merge(const std::function<void(const PlacedEvent&)>& take);

  std::size_t capacity_;
  std::vector<PlacedEvent> held_;
  Descriptor file_;
  std::size_t spilled_ = 0;  // events; each run but the last has `capacity_`
};

}  // namespace sadvise::importer
