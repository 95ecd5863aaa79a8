// Reads GPUs through NVML, which is opened at run time. Many toolkits lack nvml.h, so the few
// declarations that we need, all part of its stable interface, are in nvml.cc.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/profile/summary.h"

namespace sadvise::nvml {

// Each reading is absent where the device or the driver does not offer it.
class NvmlDevice {
 public:
  // By index in All(), or by "GPU-" or "MIG-" and the start of a UUID. Nothing where there is no
  // driver or no such device.
  static std::optional<NvmlDevice> Open(const std::string& id);
  // Those that this process may use. A GPU that MIG divides is there by its instances.
  static std::vector<NvmlDevice> All();

  std::string Name() const;
  std::string Uuid() const;
  std::optional<unsigned> BusyPercent() const;  // over the driver's last sampling period
  std::optional<std::uint64_t> UsedMemoryBytes() const;
  std::optional<std::uint64_t> EnergyMillijoules() const;
  PcieLink Link() const;
  PcieLink LinkLimit() const;  // of this device in this slot
  std::string BusId() const;
  std::optional<unsigned> MinorNumber() const;                 // the N of /dev/nvidiaN
  std::map<unsigned, std::uint64_t> BytesOfProcesses() const;  // by pid; 1 where that is not told

  // The means since the first call. Hopper and later.
  std::optional<GpuCounters> Counters();

 private:
  explicit NvmlDevice(void* handle);

  void* handle_;
  void* card_;  // the same, unless this is a MIG instance
  std::shared_ptr<void> first_sample_;
};

}  // namespace sadvise::nvml
