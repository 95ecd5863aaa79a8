// The run once its code is mended: data kept on the device, and small steps joined.
#pragma once

#include "advisor/model/finding.h"
#include "advisor/model/options.h"
#include "advisor/model/wall_split.h"

namespace sadvise::model {

inline constexpr std::uint32_t kDefaultBatchSize = 64;
inline constexpr std::uint32_t kLargestBatchSize = 4096;

struct BatchEstimate {
  Estimate time;                  // the wall time less the findings' savings
  std::vector<Finding> findings;  // largest first
  // Steps between copies, at which the copies that remain are 5 % of the time.
  std::uint32_t size = kDefaultBatchSize;
};

// Only for a run whose CUDA calls were traced.
BatchEstimate EstimateBatch(const Run& run, const WallSplit& split, const GpuProfile& gpu);

}  // namespace sadvise::model
