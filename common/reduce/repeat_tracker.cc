#include "common/reduce/repeat_tracker.h"

#include <algorithm>
#include <utility>

namespace sadvise::reduce {
namespace {

constexpr std::size_t kMaxBuffers = 8192;
constexpr std::size_t kMaxGroups = 1024;
constexpr std::size_t kMaxSiteLookups = 512;  // each unwinds the stack

}  // namespace

void RepeatTracker::Add(const Transfer& transfer, TransferProbe& probe) {
  if (buffers_.size() >= kMaxBuffers) MakeRoom();
  const auto [entry, is_new] = buffers_.try_emplace({transfer.host_address, transfer.bytes});
  Buffer& buffer = entry->second;
  const Direction previous = std::exchange(buffer.last, transfer.direction);
  const std::optional<std::uint64_t> earlier = std::exchange(buffer.digest, std::nullopt);
  if (transfer.direction == Direction::kD2h) {
    relays_.AddDownload(transfer, probe);
  } else if (relays_.AddUpload(transfer, !is_new && previous == Direction::kD2h, probe)) {
    return;
  }
  if (is_new) return;
  if (transfer.direction == Direction::kD2h) {
    if (buffer.repeats >= buffer.next_check) buffer.digest = probe.Digest(transfer);
    return;
  }

  const bool round_trip = previous == Direction::kD2h;
  Pattern& pattern = buffer.patterns.at(
      static_cast<std::size_t>(round_trip ? RepeatKind::kRoundTrip : RepeatKind::kRepeatedUpload));
  ++pattern.count;
  if (++buffer.repeats == 1 && site_lookups_++ < kMaxSiteLookups) {
    buffer.site = &*sites_.insert(probe.Site()).first;
  }
  if (pattern.content == Content::kHostModified) {
    buffer.next_check = buffer.repeats + 1;  // settled: one difference is proof
  } else if (earlier) {
    if (const auto digest = probe.Digest(transfer)) {
      pattern.content = digest == earlier ? Content::kIdentical : Content::kHostModified;
    }
    buffer.next_check = buffer.repeats * 3 + 1;  // in step with no short cycle of the job's
  } else if (!round_trip && buffer.repeats >= buffer.next_check) {
    buffer.digest = probe.Digest(transfer);
  }
}

void RepeatTracker::Fold(const Key& key, const Buffer& buffer, GroupMap& groups) {
  for (const RepeatKind kind : {RepeatKind::kRoundTrip, RepeatKind::kRepeatedUpload}) {
    const Pattern& pattern = buffer.patterns.at(static_cast<std::size_t>(kind));
    const GroupKey group_key{kind, pattern.content, key.second, buffer.site};
    if (pattern.count == 0 || (groups.size() >= kMaxGroups && !groups.contains(group_key)))
      continue;
    RepeatGroup& group = groups[group_key];
    group.count += pattern.count;
    ++group.buffers;
  }
}

// Forgets the half of the buffers that have repeated the fewest bytes.
void RepeatTracker::MakeRoom() {
  std::vector<std::pair<std::uint64_t, Key>> ranked;
  ranked.reserve(buffers_.size());
  for (const auto& [key, buffer] : buffers_) ranked.emplace_back(buffer.repeats * key.second, key);
  const auto middle = ranked.begin() + static_cast<std::ptrdiff_t>(ranked.size() / 2);
  std::nth_element(ranked.begin(), middle, ranked.end());
  std::for_each(ranked.begin(), middle, [&](const auto& least) {
    Fold(least.second, buffers_.extract(least.second).mapped(), evicted_);
  });
}

std::vector<RepeatGroup> RepeatTracker::Groups() const {
  GroupMap groups = evicted_;
  for (const auto& [key, buffer] : buffers_) Fold(key, buffer, groups);
  std::vector<RepeatGroup> list;
  for (const auto& [key, group] : groups) {
    const auto& [kind, content, bytes, site] = key;
    list.push_back(
        {kind, content, bytes, group.buffers, group.count, site != nullptr ? *site : CallSite{}});
  }
  relays_.AppendGroups(list);
  return list;
}

void RepeatTracker::Restart() {
  evicted_.clear();
  relays_.Restart();
  for (auto& [key, buffer] : buffers_) {
    buffer.digest.reset();
    for (Pattern& pattern : buffer.patterns) pattern.count = 0;
  }
}

}  // namespace sadvise::reduce
