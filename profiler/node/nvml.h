// The one seam around NVML, which is opened at run time. Many toolkits lack nvml.h, so the few
// declarations that we need, all part of its stable interface, are in nvml.cc.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "profiler/format/summary.h"

namespace sadvise {

// Each reading is absent where the device or the driver does not offer it.
class NvmlDevice {
 public:
  // By index, or by "GPU-" and a UUID. Nothing where there is no driver or no such device.
  static std::optional<NvmlDevice> Open(const std::string& id);

  std::string Name() const;
  std::string Uuid() const;
  std::optional<unsigned> BusyPercent() const;  // over the driver's last sampling period
  std::optional<std::uint64_t> UsedMemoryBytes() const;
  std::optional<std::uint64_t> EnergyMillijoules() const;
  PcieLink Link() const;
  PcieLink LinkLimit() const;  // of this device in this slot
  std::string BusId() const;
  std::map<unsigned, std::uint64_t> BytesOfProcesses() const;  // by pid; 1 where that is not told

  // The means since the first call. Hopper and later.
  std::optional<GpuCounters> Counters();

 private:
  explicit NvmlDevice(void* handle) : handle_(handle) {}

  void* handle_;
  std::shared_ptr<void> first_sample_;
};

}  // namespace sadvise
