#include "advisor/model/repeats.h"

#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

bool FitsOnDevice(const FindingContext& context) {
  double bytes = 0;
  for (const RepeatGroup& group : context.trace.repeats) {
    if (group.content == Content::kHostModified) continue;
    bytes += static_cast<double>(group.buffer_bytes) * static_cast<double>(group.buffers);
  }
  const std::uint64_t room = context.run.device.value_or(Device{}).memory_bytes;
  return room == 0 || bytes < 0.9 * static_cast<double>(room);
}

}  // namespace

bool IsHardlyChanged(const RepeatGroup& group, const Trace& trace) {
  constexpr double kFastestBytesPerSecond = 40e9;
  constexpr std::uint64_t kLeastBytes = 1 << 20;
  const EventTotals pauses = PauseTotal(trace, [](const PauseGroup& pause) {
    return Recurs(pause) && pause.after == CallKind::kCopy && !Launches(pause.before);
  });
  return group.kind == RepeatKind::kRoundTrip && group.content == Content::kHostModified &&
         group.buffer_bytes >= kLeastBytes &&
         4 * kFastestBytesPerSecond * Seconds(pauses.ns) <
             static_cast<double>(group.count) * static_cast<double>(group.buffer_bytes);
}

double DropCopies(const RepeatGroup& group, RemainingTime& remaining) {
  const auto count = static_cast<double>(group.count);
  const double seconds = remaining.Drop(Direction::kH2d, group.buffer_bytes, count);
  if (group.kind != RepeatKind::kRoundTrip) return seconds;
  return seconds + remaining.Drop(Direction::kD2h, group.buffer_bytes, count);
}

DroppedRepeats DropUnchanged(RepeatKind kind, const FindingContext& context,
                             RemainingTime& remaining) {
  DroppedRepeats dropped;
  const bool fits = FitsOnDevice(context);
  double most_seconds = 0;
  for (const RepeatGroup& group : context.trace.repeats) {
    const bool proven = group.content == Content::kIdentical && fits;
    const bool hoped =
        context.scenario == Scenario::kOptimistic &&
        (group.content != Content::kHostModified || IsHardlyChanged(group, context.trace));
    if (group.kind != kind || !(proven || hoped)) continue;
    const double seconds =
        context.scenario == Scenario::kPessimistic
            ? remaining.Drop(Direction::kH2d, group.buffer_bytes, static_cast<double>(group.count))
            : DropCopies(group, remaining);
    dropped.seconds += seconds;
    if (seconds <= most_seconds) continue;
    most_seconds = seconds;
    dropped.largest = &group;
  }
  return dropped;
}

std::string DescribeRepeats(const RepeatGroup& group) {
  return Format("{} {} {} times", FormatBytes(static_cast<double>(group.buffer_bytes)),
                group.kind == RepeatKind::kRoundTrip ? "is copied from the GPU and back to it"
                                                     : "is uploaded again",
                FormatCount(group.count));
}

}  // namespace sadvise::model
