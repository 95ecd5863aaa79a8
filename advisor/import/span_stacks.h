// Turns the nested spans of one thread into stacks, each with the time for which the GPU waited
// under it. Everything must come in order of start.
#pragma once

#include <map>

#include "common/profile/host_profile.h"
#include "common/reduce/events.h"

namespace sadvise::importer {

class SpanStacks {
 public:
  explicit SpanStacks(reduce::Interval life) : life_(life), now_ns_(life.start_ns) {}

  // `name` must outlive this object, and equal names must have one address.
  void AddSpan(const reduce::Interval& time, std::string_view name);
  // Work on the device, or a call that is timed in its own right.
  void AddBusy(const reduce::Interval& time, bool launches);

  // Nothing if there was no span.
  std::optional<HostProfile> Finish();

 private:
  struct Node {
    std::size_t parent = 0;
    std::string_view name;
    StackTime time;
  };
  struct OpenSpan {
    std::size_t node = 0;
    std::uint64_t end_ns = 0;
  };

  std::size_t Innermost() const { return open_.empty() ? 0 : open_.back().node; }
  void AdvanceTo(std::uint64_t ns);
  void Charge(std::uint64_t until_ns);

  reduce::Interval life_;
  std::uint64_t now_ns_;
  std::uint64_t busy_until_ns_ = 0;
  std::vector<Node> nodes_{1};  // the first stands for no span
  std::map<std::pair<std::size_t, const char*>, std::size_t> children_;
  std::vector<OpenSpan> open_;
};

}  // namespace sadvise::importer
