#include "common/profile/stack_table.h"

#include <algorithm>

#include "common/base/text.h"

namespace sadvise::inline profile {
namespace {

constexpr std::size_t kMostDepth = 96;
constexpr std::size_t kMostNameBytes = 256;
constexpr std::size_t kMostPathBytes = 1024;
constexpr std::size_t kFrameBytes = 100;  // as JSON, beside its names
// Of a finished table. It may grow to twice that.
constexpr std::size_t kMostStacks = 384;
constexpr std::size_t kMostTextBytes = 200'000;

// Keeps the outer half, which has the owner's lines, and the innermost frame, which has the
// library.
void Coarsen(std::vector<StackFrame>& frames) {
  if (frames.size() <= 2) return frames.clear();
  frames.back().offset = frames.back().build_id = 0;
  frames.erase(frames.begin() + std::ssize(frames) / 2, frames.end() - 1);
}

}  // namespace

std::vector<StackFrame> FramesOf(const StackGroup& stack, const HostProfile& profile) {
  std::vector<StackFrame> frames;
  for (const std::uint32_t frame : stack.frames) frames.push_back(profile.frames.at(frame));
  return frames;
}

void StackTable::Insert(std::span<const StackFrame> frames, const StackGroup& group) {
  std::vector<std::uint32_t> ids;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (i >= kMostDepth / 2 && i + kMostDepth / 2 < frames.size()) continue;
    StackFrame frame = frames[i];
    frame.function.resize(CutText(frame.function, kMostNameBytes).size());
    for (std::string* path : {&frame.file, &frame.module})
      path->resize(CutText(*path, kMostPathBytes).size());
    const auto [entry, is_new] = frames_.try_emplace(frame, frames_.size());
    if (is_new)
      text_bytes_ += kFrameBytes + frame.function.size() + frame.file.size() + frame.module.size();
    ids.push_back(entry->second);
  }
  const std::uint32_t pid = ids.empty() ? 0 : group.pid;  // or many processes could never merge
  stacks_[{std::move(ids), pid, group.worker, group.state}] += group.time;
}

void StackTable::Add(std::span<const StackFrame> frames, const StackGroup& group) {
  Insert(frames, group);
  if (!Fits(2 * kMostStacks, 2 * kMostTextBytes)) ShrinkTo(kMostStacks, kMostTextBytes);
}

void StackTable::Add(const HostProfile& profile) {
  for (const StackGroup& stack : profile.stacks) Add(FramesOf(stack, profile), stack);
}

void StackTable::HalveSteps() {
  for (auto& [key, time] : stacks_) {
    std::uint64_t halved = 0;
    for (std::size_t step = 0; step < kHostSteps; ++step)
      halved |= (time.steps >> step & 1) << step / 2;
    time.steps = halved;
  }
}

bool StackTable::Fits(std::size_t most_stacks, std::size_t most_text_bytes) const {
  return stacks_.size() <= most_stacks && text_bytes_ <= most_text_bytes;
}

void StackTable::ShrinkTo(std::size_t most_stacks, std::size_t most_text_bytes) {
  for (std::size_t kept = most_stacks / 2; !Fits(most_stacks, most_text_bytes);
       kept = kept * 3 / 4) {
    const HostProfile all = Listed();
    *this = {};
    for (std::size_t i = 0; i < all.stacks.size(); ++i) {
      std::vector<StackFrame> frames = FramesOf(all.stacks[i], all);
      if (i >= kept) Coarsen(frames);
      Insert(frames, all.stacks[i]);
    }
  }
}

HostProfile StackTable::Listed() const {
  HostProfile profile;
  profile.frames.resize(frames_.size());
  for (const auto& [frame, id] : frames_) profile.frames[id] = frame;
  for (const auto& [key, time] : stacks_) {
    const auto& [frames, pid, worker, state] = key;
    profile.stacks.push_back({frames, pid, worker, state, time});
  }
  std::ranges::stable_sort(profile.stacks, std::greater(),
                           [](const StackGroup& stack) { return stack.time.ns; });
  return profile;
}

void StackTable::CopyTo(HostProfile& profile) const {
  StackTable shrunk = *this;
  shrunk.ShrinkTo(kMostStacks, kMostTextBytes);
  HostProfile listed = shrunk.Listed();
  profile.frames = std::move(listed.frames);
  profile.stacks = std::move(listed.stacks);
}

}  // namespace sadvise::inline profile
