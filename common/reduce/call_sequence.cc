#include "common/reduce/call_sequence.h"

#include <algorithm>

namespace sadvise::reduce {
namespace {

PauseLength LengthOf(std::uint64_t ns) {
  if (ns < 200'000) return PauseLength::kBrief;
  if (ns < 2'000'000) return PauseLength::kShort;
  return ns < 20'000'000 ? PauseLength::kLong : PauseLength::kVeryLong;
}

std::size_t Index(auto value) { return static_cast<std::size_t>(value); }

}  // namespace

void CallSequence::Add(const CallEvent& call) {
  if (last_kind_) {
    const std::uint64_t ns = std::max(call.time.start_ns, last_end_ns_) - last_end_ns_;
    pauses_[Index(*last_kind_)][Index(call.kind)][Index(LengthOf(ns))] += {1, 0, ns};
  }
  last_kind_ = call.kind;
  last_end_ns_ = std::max(last_end_ns_, call.time.end_ns);
  if (call.kind == CallKind::kAllocation) AddAllocation(call);
}

void CallSequence::AddAllocation(const CallEvent& call) {
  if (call.releases) {
    releases_ += {1, 0, call.time.Ns()};
  } else if (releases_.count > 0) {
    const std::uint64_t release_ns = releases_.ns / releases_.count--;
    releases_.ns -= release_ns;
    reallocations_ += {1, call.bytes, call.time.Ns() + release_ns};
  }
}

std::vector<PauseGroup> CallSequence::Pauses() const {
  std::vector<PauseGroup> groups;
  for (const CallKind before : Enumerators<CallKind>()) {
    for (const CallKind after : Enumerators<CallKind>()) {
      for (const PauseLength length : Enumerators<PauseLength>()) {
        const EventTotals& totals = pauses_[Index(before)][Index(after)][Index(length)];
        if (totals.count > 0) groups.push_back({before, after, length, totals});
      }
    }
  }
  return groups;
}

}  // namespace sadvise::reduce
