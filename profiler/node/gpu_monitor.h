// Folds NVML samples of one device into a reading.
#pragma once

#include <chrono>

#include "profiler/node/nvml.h"

namespace sadvise {

class GpuMonitor {
 public:
  explicit GpuMonitor(NvmlDevice device);

  const GpuReading& Sample();
  const NvmlDevice& device() const { return device_; }

 private:
  NvmlDevice device_;
  GpuReading reading_;
  std::optional<std::uint64_t> first_millijoules_;
  std::chrono::steady_clock::time_point last_sample_ = std::chrono::steady_clock::now();
  double seconds_ = 0;
  double busy_seconds_ = 0;
};

}  // namespace sadvise
