// What the findings about repeated copies share.
#pragma once

#include "advisor/model/finding.h"

namespace sadvise::model {

// Each is in the file of its finding.
extern const Wordings kRoundTripRemedy;
extern const Wordings kRepeatedUploadRemedy;

// Takes the group's uploads out of `remaining`, and for a round trip its downloads too. Returns
// their seconds.
double DropCopies(const RepeatGroup& group, RemainingTime& remaining);

struct DroppedRepeats {
  double seconds = 0;
  const RepeatGroup* largest = nullptr;  // the group that saves most; null if none saves
};

// An unchanged round trip proves the upload needless. It does not prove that of the download, which
// the host may read, so the pessimistic scenario keeps that. Content that was not compared, and
// buffers too large to stay on the device, count for the optimistic scenario only.
DroppedRepeats DropUnchanged(RepeatKind kind, const FindingContext& context,
                             RemainingTime& remaining);

// The host changed the buffer, but in less time than it would need to touch a quarter of it.
bool IsHardlyChanged(const RepeatGroup& group, const Trace& trace);

// "16 MiB is uploaded again 499 times"
std::string DescribeRepeats(const RepeatGroup& group);

}  // namespace sadvise::model
