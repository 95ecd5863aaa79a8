// Puts any number of events in order of process and start, in bounded memory: what does not fit
// goes, in sorted runs, to a nameless file in TMPDIR.
#pragma once

#include <functional>
#include <variant>

#include "common/base/files.h"
#include "common/reduce/events.h"

namespace sadvise::importer {

using GpuEvent = std::variant<reduce::KernelEvent, reduce::CopyEvent, reduce::MemsetEvent,
                              reduce::CallEvent, reduce::PagingEvent>;

// Goes to the file as it lies in memory, so a kernel's name must outlive the sorter.
struct PlacedEvent {
  std::uint64_t process = 0;
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  GpuEvent event;
};

class EventSorter {
 public:
  explicit EventSorter(std::size_t capacity = (std::size_t{48} << 20) / sizeof(PlacedEvent));

  Result<> Add(const PlacedEvent& event);

  // Of events that start together, the longest comes first.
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
