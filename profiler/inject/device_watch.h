// NVML's view of the device on which this process works. For one thread.
#pragma once

#include "profiler/inject/collector.h"
#include "profiler/nvml/nvml.h"

namespace sadvise::inject {

class DeviceWatch {
 public:
  // `device` is absent until the process has used one.
  Collector::Reading Read(const Driver& driver, std::optional<std::uint32_t> device) {
    if (device && device != opened_) {
      opened_ = device;
      nvml_ = nvml::NvmlDevice::Open(driver.Describe(*device).value_or(Device{}).uuid);
    }
    if (!nvml_) return {};
    if (readings_++ % kReadingsForEachList == 0) shared_ = nvml_->BytesOfProcesses().size() > 1;
    return {.busy_percent = nvml_->BusyPercent(), .shared = shared_};
  }

 private:
  static constexpr unsigned kReadingsForEachList = 20;

  std::optional<std::uint32_t> opened_;
  std::optional<nvml::NvmlDevice> nvml_;
  unsigned readings_ = 0;
  bool shared_ = false;
};

}  // namespace sadvise::inject
