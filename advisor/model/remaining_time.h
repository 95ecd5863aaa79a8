// The wall time that findings have not yet claimed, so that no second is saved twice.
#pragma once

#include <vector>

#include "advisor/model/host_causes.h"
#include "advisor/model/host_time.h"

namespace sadvise::model {

struct CopyLoad {
  Direction direction = Direction::kH2d;
  HostMemory host_memory = HostMemory::kNone;
  std::uint32_t size_class = 0;
  double count = 0;
  double mean_bytes = 0;
  double seconds = 0;

  bool CrossesTheLink() const { return direction <= Direction::kD2h; }
  bool IsPinnedUpload() const {
    return direction == Direction::kH2d && host_memory == HostMemory::kPinned;
  }
};

// The causes of one kind of finding, taken together.
struct CauseTotal {
  double seconds = 0;
  HostCause largest;
  bool recurs = false;  // most of them do
};

// Each member in seconds is a part of the wall time of its own.
struct RemainingTime {
  // Shares the exposed copy time among the copies by their device time plus the link's latency.
  RemainingTime(const Trace& trace, const WallSplit& split, const GpuProfile& gpu);

  // Takes away up to `count` copies of `bytes`, and returns their seconds.
  double Drop(Direction direction, std::uint64_t bytes, double count);
  double CopySeconds(Direction direction) const;
  // Of the copies that the link's bandwidth limits.
  double SecondsAtFullLinkSpeed(const GpuProfile& gpu) const;

  CauseTotal TotalOf(HostActivity activity) const;
  // Takes up to `seconds` of the host's own time, and returns what it took.
  double TakeFromHost(double seconds);

  std::vector<CopyLoad> loads;
  double migration = 0;  // of managed memory, with no kernel running
  double kernel = 0;
  double launch = 0;
  double allocation = 0;
  double loading = 0;  // of code, in first launches
  HostTime host;
  std::vector<HostCause> causes;   // another view of `host`, if there are stacks
  double merged_upload_bytes = 0;  // merging takes the pieces of work to be independent
};

// Takes `share` of `seconds`, or all of it at most, and returns what it took.
double Take(double& seconds, double share);
// Takes `wanted` seconds, or as many as there are.
double TakeUpTo(double& seconds, double wanted);

}  // namespace sadvise::model
