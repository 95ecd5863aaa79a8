// Keeps the latest events of the devices and of the host's threads, for a timeline. They may come
// in any order.
#pragma once

#include "common/profile/timeline.h"
#include "common/reduce/events.h"

namespace sadvise::reduce {

class RecentEvents {
 public:
  // Of each of the two sorts.
  explicit RecentEvents(std::size_t capacity) : capacity_(capacity) {}

  // `name` must outlive this object.
  void Add(const Queue& queue, Interval time, std::string_view name) {
    Put(on_devices_, {queue, time, name});
  }
  void Add(const CallEvent& call) { Put(calls_, {{0, call.thread}, call.time, Name(call.kind)}); }

  // The stretch of time of which no event has been forgotten.
  Timeline Recorded() const;

 private:
  struct Entry {
    Queue queue;
    Interval time;
    std::string_view name;
  };
  struct Latest {
    std::vector<Entry> entries;  // up to twice the capacity, so that trimming is rare
    std::uint64_t forgotten_until_ns = 0;
  };

  void Put(Latest& latest, const Entry& entry) const;
  Latest Trimmed(Latest latest) const;

  std::size_t capacity_;
  Latest on_devices_;
  Latest calls_;
};

}  // namespace sadvise::reduce
