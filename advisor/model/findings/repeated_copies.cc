#include "advisor/model/finding.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr Wordings kRoundTripRemedy{
    .cuda = "Keep it on the GPU between steps, and copy it back only when the host reads it.",
    .pytorch =
        "Keep the tensor on the GPU between steps, and call .cpu() only when the host reads it.",
    .cupy =
        "Keep it a CuPy array between steps, and call cupy.asnumpy only when the host reads it.",
    .jax = "Keep it a JAX array between steps, and turn it into NumPy only when the host reads it.",
    .openmp =
        "Put a target data region around the loop, and use target update only when the host reads "
        "it.",
    .openacc =
        "Put a data region around the loop, and use update self only when the host reads it."};

constexpr Wordings kUploadRemedy{.cuda = "Upload it once, before the loop.",
                                 .pytorch = "Call .to(device) on it once, before the loop.",
                                 .cupy = "Call cupy.asarray on it once, before the loop.",
                                 .jax = "Call jax.device_put on it once, before the loop.",
                                 .openmp = "Map it once, with target enter data before the loop.",
                                 .openacc = "Copy it in once, with enter data before the loop."};

bool FitsOnDevice(const FindingContext& context) {
  double bytes = 0;
  for (const RepeatGroup& group : context.trace.repeats) {
    if (group.content == Content::kHostModified) continue;
    bytes += static_cast<double>(group.buffer_bytes) * static_cast<double>(group.buffers);
  }
  const std::uint64_t room = context.run.device.value_or(Device{}).memory_bytes;
  return room == 0 || bytes < 0.9 * static_cast<double>(room);
}

// The host changed the buffer, but in less time than it would need to touch a quarter of it.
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

// The evidence is that of the group that saves most.
Finding Drop(RepeatKind kind, const char* journey, const FindingContext& context,
             RemainingTime& remaining) {
  Finding finding{.kind = std::string(Name(kind))};
  const bool fits = FitsOnDevice(context);
  double most_seconds = 0;
  for (const RepeatGroup& group : context.trace.repeats) {
    const bool proven = group.content == Content::kIdentical && fits;
    const bool hoped =
        context.scenario == Scenario::kOptimistic &&
        (group.content != Content::kHostModified || IsHardlyChanged(group, context.trace));
    if (group.kind != kind || !(proven || hoped)) continue;
    const auto count = static_cast<double>(group.count);
    double seconds = remaining.Drop(Direction::kH2d, group.buffer_bytes, count);
    if (kind == RepeatKind::kRoundTrip && context.scenario != Scenario::kPessimistic) {
      seconds += remaining.Drop(Direction::kD2h, group.buffer_bytes, count);
    }
    finding.saving_seconds += seconds;
    if (seconds <= most_seconds) continue;
    most_seconds = seconds;
    finding.evidence =
        Format("The same {} {} {} times", FormatBytes(static_cast<double>(group.buffer_bytes)),
               journey, FormatCount(group.count));
    finding.place = DescribePlace(group.site);
  }
  return finding;
}

}  // namespace

Finding DropRoundTrips(const FindingContext& context, RemainingTime& remaining) {
  Finding finding = Drop(RepeatKind::kRoundTrip, "goes down and up again", context, remaining);
  finding.remedy = kRoundTripRemedy.For(context.framework);
  return finding;
}

Finding DropRepeatedUploads(const FindingContext& context, RemainingTime& remaining) {
  Finding finding = Drop(RepeatKind::kRepeatedUpload, "is uploaded again", context, remaining);
  finding.remedy = kUploadRemedy.For(context.framework);
  return finding;
}

std::optional<Finding> FindHardlyChangedRoundTrips(const FindingContext& context,
                                                   const RemainingTime& remaining) {
  constexpr double kWorthAWord = 0.1;  // of the wall time
  for (const RepeatGroup& group : context.trace.repeats) {
    if (!IsHardlyChanged(group, context.trace)) continue;
    RemainingTime hoped = remaining;
    const auto count = static_cast<double>(group.count);
    const double seconds = hoped.Drop(Direction::kH2d, group.buffer_bytes, count) +
                           hoped.Drop(Direction::kD2h, group.buffer_bytes, count);
    if (seconds <= kWorthAWord * context.run.WallSeconds()) continue;
    return Finding{
        .kind = "partial_round_trip",
        .evidence = Format("{} goes down and up again {} times, and the host has time to change "
                           "only a little of it. Keeping it saves up to {} more",
                           FormatBytes(static_cast<double>(group.buffer_bytes)),
                           FormatCount(group.count), FormatDuration(seconds)),
        .place = DescribePlace(group.site),
        .remedy = "Copy only the part that changes, or make that change on the GPU."};
  }
  return std::nullopt;
}

std::optional<Finding> FindSuspectedRepeats(const FindingContext& context,
                                            const RemainingTime& remaining) {
  constexpr double kWorthAWord = 0.2;  // of the wall time
  RemainingTime hoped = remaining;
  double seconds = 0;
  const RepeatGroup* largest = nullptr;
  for (const RepeatGroup& group : context.trace.repeats) {
    if (group.content != Content::kUnverified) continue;
    if (largest == nullptr) largest = &group;
    const auto count = static_cast<double>(group.count);
    seconds += hoped.Drop(Direction::kH2d, group.buffer_bytes, count);
    if (group.kind == RepeatKind::kRoundTrip)
      seconds += hoped.Drop(Direction::kD2h, group.buffer_bytes, count);
  }
  if (largest == nullptr || seconds <= kWorthAWord * context.run.WallSeconds()) return std::nullopt;
  const bool round_trip = largest->kind == RepeatKind::kRoundTrip;
  return Finding{
      .kind = "suspected_repeats",
      .evidence = Format("{} {} {} times. Whether it is the same data was not seen, so keeping it "
                         "saves from nothing to {}",
                         FormatBytes(static_cast<double>(largest->buffer_bytes)),
                         round_trip ? "goes down and up again" : "is uploaded again",
                         FormatCount(largest->count), FormatDuration(seconds)),
      .place = DescribePlace(largest->site),
      .remedy = Format("If it is the same: {}",
                       (round_trip ? kRoundTripRemedy : kUploadRemedy).For(context.framework))};
}

}  // namespace sadvise::model
