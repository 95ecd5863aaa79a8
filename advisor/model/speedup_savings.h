// What a run would gain from the speed-ups that need no change to its program.
#pragma once

#include "advisor/model/wall_split.h"
#include "common/profile/machine.h"

namespace sadvise::model {

// Parts of the wall time. They overlap with the savings of findings, but not with each other.
struct SpeedupSavings {
  double copy_seconds = 0;    // in large copies of pageable memory
  double pinned_seconds = 0;  // that those would take from pinned memory
  double cores = 0;           // of a node, in a run that made such copies
  double other_cores = 0;     // that the job keeps busy beside the thread that copies
  double allocation_seconds = 0;
  double mps_seconds = 0;

  // copy_seconds - max(pinned_seconds, copy_seconds / threads), with a thread for each idle one of
  // `node_cores`. Too hopeful for 2D copies, and for several threads that copy at once.
  double OfCopies(double node_cores) const;
};

// Nothing if none of them would save anything.
std::optional<SpeedupSavings> SpeedupSavingsOf(const Run& run, const WallSplit& split,
                                               const GpuProfile& gpu);

}  // namespace sadvise::model
