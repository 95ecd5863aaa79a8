#include "profiler/inject/cupti/driver.h"

#include <array>

#include "common/base/dynamic_symbol.h"
#include "common/profile/gpu_uuid.h"

namespace sadvise::inject::cupti {

Driver::Driver() : library_(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD)) {
  bound_ = Bind(library_, "cuDriverGetVersion", version_) &&
           Bind(library_, "cuPointerGetAttributes", pointer_attributes_) &&
           Bind(library_, "cuDeviceGetName", device_name_) &&
           Bind(library_, "cuDeviceGetAttribute", device_attribute_) &&
           Bind(library_, "cuDeviceTotalMem_v2", device_memory_) &&
           Bind(library_, "cuDeviceGetUuid_v2", device_uuid_);
}

int Driver::MajorVersion() const {
  int version = 0;
  return bound_ && version_(&version) == CUDA_SUCCESS ? version / 1000 : 0;
}

MemoryKind Driver::MemoryKindOf(std::uintptr_t address) const {
  // Unlike cuPointerGetAttribute, this form takes plain host memory without an error.
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
  unsigned type = 0;
  unsigned managed = 0;
  std::array<void*, 2> answers{&type, &managed};
  if (!bound_ || pointer_attributes_(attributes.size(), attributes.data(), answers.data(),
                                     address) != CUDA_SUCCESS) {
    return MemoryKind::kUnknown;
  }
  if (managed != 0) return MemoryKind::kManaged;
  if (type == 0) return MemoryKind::kPageable;
  return type == CU_MEMORYTYPE_HOST ? MemoryKind::kPinned : MemoryKind::kDevice;
}

std::optional<Device> Driver::Describe(std::uint32_t device) const {
  const auto handle = static_cast<CUdevice>(device);
  std::array<char, 128> name{};
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  if (!bound_ || device_name_(name.data(), name.size() - 1, handle) != CUDA_SUCCESS ||
      device_attribute_(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, handle) !=
          CUDA_SUCCESS ||
      device_memory_(&memory_bytes, handle) != CUDA_SUCCESS) {
    return std::nullopt;
  }
  return Device{device, name.data(), static_cast<std::uint32_t>(multiprocessors), memory_bytes,
                Uuid(device)};
}

std::string Driver::Uuid(std::uint32_t device) const {
  CUuuid uuid{};
  if (!bound_ || device_uuid_(&uuid, static_cast<CUdevice>(device)) != CUDA_SUCCESS) return "";
  return FormatGpuUuid(uuid.bytes);
}

}  // namespace sadvise::inject::cupti
