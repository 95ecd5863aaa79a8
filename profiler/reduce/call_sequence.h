// What the order of a process's calls shows: the pauses between them, and memory allocated anew.
#pragma once

#include <array>
#include <optional>

#include "profiler/reduce/events.h"

namespace sadvise {

class CallSequence {
 public:
  // In the order in which calls ended. One that comes early counts as following no pause.
  void Add(const CallEvent& call);

  std::vector<PauseGroup> Pauses() const;
  const Tally& reallocations() const { return reallocations_; }

 private:
  static constexpr std::size_t kKinds = NamesOf(CallKind{}).size();
  static constexpr std::size_t kLengths = NamesOf(PauseLength{}).size();

  void AddAllocation(const CallEvent& call);

  std::optional<CallKind> last_kind_;
  std::uint64_t last_end_ns_ = 0;
  std::array<std::array<std::array<Tally, kLengths>, kKinds>, kKinds> pauses_{};
  Tally releases_;  // that no allocation has followed yet
  Tally reallocations_;
};

}  // namespace sadvise
