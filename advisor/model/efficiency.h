// Delivered over peak arithmetic, as the TOP500 list means efficiency, and where the rest went.
#pragma once

#include "advisor/model/wall_split.h"

namespace sadvise::model {

// Shares of the run, without our own time. They add up to 1.
struct Efficiency {
  // Of the peak of the busiest arithmetic unit. Without the device's counters, unknown and part of
  // `kernels`.
  std::optional<double> delivered;
  double kernels = 0;  // kernels ran, below that peak
  double link = 0;
  double network = 0;  // kernels that exchange data with other ranks; a report adds MPI's waits
  double launch = 0;
  double host = 0;
  // The most that can have been delivered, by the share of the device that the grids could fill.
  double at_most = 0;
};

// Nothing if no kernel was seen.
std::optional<Efficiency> EfficiencyOf(const Run& run, const WallSplit& split,
                                       std::uint32_t multiprocessors);

}  // namespace sadvise::model
