// What the host did while the GPU was idle and no CUDA call was at work.
#pragma once

#include "advisor/model/framework.h"
#include "advisor/model/wall_split.h"
#include "common/profile/machine.h"

namespace sadvise::model {

// Seconds, which add up to WallSplit::host.
struct HostTime {
  double driver = 0;    // starting and stopping it
  double waiting = 0;   // learning that a kernel has ended
  double paging = 0;    // faults on managed memory
  double dispatch = 0;  // a library or an interpreter preparing launches
  double staging = 0;   // a library copying arrays into pinned buffers
  double between = 0;   // the job's own work, again and again between calls
  double once = 0;      // the rest, such as reading input

  // What samples of the job's own work can account for.
  double Own() const { return driver + between + once; }
};

// Too sure of `between` where the host works behind kernels that do not hide all of it.
HostTime SplitHost(const Trace& trace, const WallSplit& split, const GpuProfile& gpu);

// The pauses that `pick` accepts.
template <typename Pick>
EventTotals PauseTotal(const Trace& trace, Pick pick) {
  EventTotals total;
  for (const PauseGroup& group : trace.pauses) {
    if (pick(group)) total += group.tally;
  }
  return total;
}

constexpr bool Launches(CallKind kind) {
  return kind == CallKind::kLaunch || kind == CallKind::kGraphLaunch || kind == CallKind::kMemset;
}

// Whether such pauses come often enough to be part of a loop.
constexpr bool Recurs(const PauseGroup& group) {
  return (group.tally.count >= 10 || group.in_every_step) && group.before != CallKind::kSetup &&
         group.after != CallKind::kSetup;
}

// How long after a kernel's end the host learns of it.
double WaitSeconds(const GpuProfile& gpu);

}  // namespace sadvise::model
