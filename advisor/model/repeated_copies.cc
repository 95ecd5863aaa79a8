#include "advisor/model/finding.h"
#include "advisor/model/quantities.h"
#include "profiler/format/result.h"

namespace sadvise {
namespace {

bool FitsOnDevice(const Situation& situation) {
  double bytes = 0;
  for (const RepeatGroup& group : situation.trace.repeats) {
    if (group.content == Content::kHostModified) continue;
    bytes += static_cast<double>(group.buffer_bytes) * static_cast<double>(group.buffers);
  }
  return situation.device_memory_bytes == 0 ||
         bytes < 0.9 * static_cast<double>(situation.device_memory_bytes);
}

std::string PlaceOf(const CallSite& site) {
  if (site.range.empty()) return site.place;
  return Format("{}{}range {}", site.place, site.place.empty() ? "" : ", ", site.range);
}

// The evidence is that of the group that saves most.
Finding Drop(RepeatKind kind, const char* journey, const Situation& situation, Ledger& ledger) {
  Finding finding{.kind = std::string(Name(kind))};
  const bool fits = FitsOnDevice(situation);
  double most_seconds = 0;
  for (const RepeatGroup& group : situation.trace.repeats) {
    const bool proven = group.content == Content::kIdentical && fits;
    const bool hoped =
        situation.outlook == Outlook::kHopeful && group.content != Content::kHostModified;
    if (group.kind != kind || !(proven || hoped)) continue;
    const auto count = static_cast<double>(group.count);
    double seconds = ledger.Drop(Direction::kH2d, group.buffer_bytes, count);
    if (kind == RepeatKind::kRoundTrip && situation.outlook != Outlook::kWary) {
      seconds += ledger.Drop(Direction::kD2h, group.buffer_bytes, count);
    }
    finding.saving_seconds += seconds;
    if (seconds <= most_seconds) continue;
    most_seconds = seconds;
    finding.evidence =
        Format("The same {} {} {} times", SayBytes(static_cast<double>(group.buffer_bytes)),
               journey, SayCount(group.count));
    finding.place = PlaceOf(group.site);
  }
  return finding;
}

}  // namespace

Finding DropRoundTrips(const Situation& situation, Ledger& ledger) {
  Finding finding = Drop(RepeatKind::kRoundTrip, "goes down and up again", situation, ledger);
  finding.remedy =
      "Keep it on the GPU between steps, and copy it back only when the host reads it.";
  return finding;
}

Finding DropRepeatedUploads(const Situation& situation, Ledger& ledger) {
  Finding finding = Drop(RepeatKind::kRepeatedUpload, "is uploaded again", situation, ledger);
  finding.remedy = "Upload it once, before the loop.";
  return finding;
}

}  // namespace sadvise
