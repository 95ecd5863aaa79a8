// Folds NVML samples of one device into a reading.
#pragma once

#include <chrono>

#include "profiler/nvml/nvml.h"

namespace sadvise::node {

class GpuMonitor {
 public:
  explicit GpuMonitor(nvml::NvmlDevice device);

  const GpuReading& Sample();
  std::optional<unsigned> busy_percent() const { return busy_percent_; }  // at the last sample
  const nvml::NvmlDevice& device() const { return device_; }

 private:
  void AddBusyTime(double seconds, unsigned percent);

  nvml::NvmlDevice device_;
  GpuReading reading_;
  std::optional<std::uint64_t> first_millijoules_;
  std::chrono::steady_clock::time_point last_sample_ = std::chrono::steady_clock::now();
  std::optional<unsigned> busy_percent_;
  double seconds_ = 0;
  double busy_seconds_ = 0;
  double step_seconds_ = 0;  // these two of the step of the series that is not yet over
  double step_busy_seconds_ = 0;
};

}  // namespace sadvise::node
