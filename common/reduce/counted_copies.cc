#include "common/reduce/counted_copies.h"

#include <algorithm>
#include <cmath>

namespace sadvise::reduce {
namespace {

// For copies unlike any that a window saw. About an H100's best, so as to promise no saving
// that is not there.
constexpr std::uint64_t kShortestCopyNs = 1000;
constexpr std::uint64_t kLinkBytesPerNs = 50;
constexpr std::uint64_t kDeviceBytesPerNs = 1500;

double ShareOf(std::uint64_t part, std::uint64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 1;
}

EventTotals Times(const EventTotals& totals, double factor) {
  const auto times = [&](std::uint64_t value) {
    return static_cast<std::uint64_t>(std::llround(static_cast<double>(value) * factor));
  };
  return {times(totals.count), times(totals.bytes), times(totals.ns)};
}

std::size_t IndexOf(const CopyGroup& group) {
  return static_cast<std::size_t>(group.direction) * kSizeClasses + group.size_class;
}

CopyGroup Unseen(std::size_t place, EventTotals counted) {
  const auto direction = static_cast<Direction>(place / kSizeClasses);
  counted.ns = counted.count * kShortestCopyNs +
               counted.bytes / (direction == Direction::kD2d ? kDeviceBytesPerNs : kLinkBytesPerNs);
  return {direction, HostMemory::kNone, static_cast<std::uint32_t>(place % kSizeClasses), counted};
}

std::uint64_t CopyNs(const Trace& trace) {
  std::uint64_t ns = 0;
  for (const CopyGroup& group : trace.copies) ns += group.tally.ns;
  return ns;
}

}  // namespace

void UseCountedCopies(Trace& filled, const Activity& untraced, const TracedWindow& window) {
  const std::uint64_t before_ns = CopyNs(filled);
  CopiesBySize recorded{};
  for (const CopyGroup& group : window.trace.copies) {
    if (IndexOf(group) < recorded.size()) recorded[IndexOf(group)] += group.tally;
  }
  for (CopyGroup& group : filled.copies) {
    const std::size_t place = IndexOf(group);
    if (place >= recorded.size() || group.size_class == 0) continue;
    const double of_calls = ShareOf(window.copied[place].count, recorded[place].count);
    group.tally = Times(group.tally, 1 - std::min(of_calls, 1.0));
  }
  Trace counted;
  for (const CopyGroup& group : window.trace.copies) {
    const std::size_t place = IndexOf(group);
    if (place >= recorded.size() || untraced.copied[place].bytes == 0) continue;
    EventTotals all = untraced.copied[place];
    all.ns = Times(recorded[place], ShareOf(all.bytes, recorded[place].bytes)).ns;
    // Some calls give records of another kind, as a copy to another device does.
    const std::uint64_t seen = std::max(recorded[place].count, window.copied[place].count);
    counted.copies.push_back(group);
    counted.copies.back().tally = Times(all, ShareOf(group.tally.count, seen));
  }
  for (std::size_t place = 0; place < recorded.size(); ++place) {
    if (untraced.copied[place].bytes > 0 && recorded[place].count + window.copied[place].count == 0)
      counted.copies.push_back(Unseen(place, untraced.copied[place]));
  }
  Accumulate(filled, counted);
  std::erase_if(filled.copies, [](const CopyGroup& group) { return group.tally.count == 0; });

  const std::uint64_t after_ns = CopyNs(filled);
  if (after_ns < before_ns) {
    filled.split.copy_ns -= std::min(filled.split.copy_ns, before_ns - after_ns);
  } else if (filled.split.TotalNs() < untraced.span_ns) {
    filled.split.copy_ns +=
        std::min(untraced.span_ns - filled.split.TotalNs(), after_ns - before_ns);
  }
}

}  // namespace sadvise::reduce
