// The few questions that we put to the CUDA driver, which has loaded us. None changes its state.
#pragma once

#include <cuda.h>

#include <optional>
#include <string>

#include "common/profile/summary.h"

namespace sadvise::inject::cupti {

enum class MemoryKind : std::uint8_t { kPageable, kPinned, kDevice, kManaged, kUnknown };

class Driver {
 public:
  Driver();

  void* library() const { return library_; }
  int MajorVersion() const;
  MemoryKind MemoryKindOf(std::uintptr_t address) const;
  std::optional<Device> Describe(std::uint32_t device) const;

 private:
  std::string Uuid(std::uint32_t device) const;  // as NVML writes a whole GPU's

  void* library_;
  bool bound_ = false;
  decltype(&cuDriverGetVersion) version_ = nullptr;
  decltype(&cuPointerGetAttributes) pointer_attributes_ = nullptr;
  decltype(&cuDeviceGetName) device_name_ = nullptr;
  decltype(&cuDeviceGetAttribute) device_attribute_ = nullptr;
  decltype(&cuDeviceTotalMem_v2) device_memory_ = nullptr;
  decltype(&cuDeviceGetUuid_v2) device_uuid_ = nullptr;
};

}  // namespace sadvise::inject::cupti
