// Asks NVML how busy this process's GPU is, and whether others use it. Not thread-safe.
#pragma once

#include "profiler/inject/core/event_source.h"
#include "profiler/inject/cupti/driver.h"
#include "profiler/nvml/nvml.h"

namespace sadvise::inject::cupti {

class UtilisationReader {
 public:
  // `device` is absent until the process has used one.
  core::GpuReading Read(const Driver& driver, std::optional<std::uint32_t> device) {
    if (device && device != opened_) {
      opened_ = device;
      nvml_ = nvml::NvmlDevice::Open(driver.Describe(*device).value_or(Device{}).uuid);
    }
    if (!nvml_) return {};
    if (readings_++ % kReadingsPerProcessList == 0) shared_ = nvml_->BytesOfProcesses().size() > 1;
    return {.busy_percent = nvml_->BusyPercent(), .shared = shared_};
  }

 private:
  static constexpr unsigned kReadingsPerProcessList = 20;

  std::optional<std::uint32_t> opened_;
  std::optional<nvml::NvmlDevice> nvml_;
  unsigned readings_ = 0;
  bool shared_ = false;
};

}  // namespace sadvise::inject::cupti
