// What the order of a process's calls shows: the pauses between them, and memory allocated anew.
#pragma once

#include <array>
#include <optional>

#include "common/reduce/events.h"

namespace sadvise::reduce {

class CallSequence {
 public:
  // In the order in which calls ended. One that comes early counts as following no pause.
  void Add(const CallEvent& call);

  std::vector<PauseGroup> Pauses() const;
  const EventTotals& reallocations() const { return reallocations_; }

 private:
  static constexpr std::size_t kKinds = NamesOf(CallKind{}).size();
  static constexpr std::size_t kLengths = NamesOf(PauseLength{}).size();

  void AddAllocation(const CallEvent& call);

  std::optional<CallKind> last_kind_;
  std::uint64_t last_end_ns_ = 0;
  std::array<std::array<std::array<EventTotals, kLengths>, kKinds>, kKinds> pauses_{};
  EventTotals releases_;  // that no allocation has followed yet
  EventTotals reallocations_;
};

}  // namespace sadvise::reduce
