// Sums stacks in bounded memory. When it is full, the shortest stacks lose their inner frames, so
// that they merge: time is never dropped, only placed less exactly.
#pragma once

#include <map>
#include <span>
#include <tuple>

#include "common/profile/host_profile.h"

namespace sadvise::inline profile {

class StackTable {
 public:
  // `group.frames` is not read. Of a very deep stack, both ends are kept.
  void Add(std::span<const StackFrame> frames, const StackGroup& group);
  void Add(const HostProfile& profile);

  // Each two steps of the run have become one.
  void HalveSteps();

  // Sets the frames and the stacks of `profile`, which then take under 0.5 MB as JSON.
  void CopyTo(HostProfile& profile) const;

 private:
  using Key = std::tuple<std::vector<std::uint32_t>, std::uint32_t, bool, ThreadState>;

  void Insert(std::span<const StackFrame> frames, const StackGroup& group);
  bool Fits(std::size_t most_stacks, std::size_t most_text_bytes) const;
  void ShrinkTo(std::size_t most_stacks, std::size_t most_text_bytes);
  HostProfile Listed() const;

  std::map<StackFrame, std::uint32_t> frames_;
  std::map<Key, StackTime> stacks_;
  std::size_t text_bytes_ = 0;
};

// The frames of one of `profile`'s stacks.
std::vector<StackFrame> FramesOf(const StackGroup& stack, const HostProfile& profile);

}  // namespace sadvise::inline profile
