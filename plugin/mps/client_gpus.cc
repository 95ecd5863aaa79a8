#include "plugin/mps/client_gpus.h"

#include <array>

#include "common/base/dynamic_symbol.h"
#include "common/base/text.h"
#include "common/profile/gpu_uuid.h"

namespace sadvise::mps {

bool MeansTheSameUnderMps(std::string_view visible) {
  const auto gpus = Split(visible, ",");
  for (std::size_t i = 0; i < gpus.size(); ++i) {
    if (!gpus[i].starts_with("GPU-") && !gpus[i].starts_with("MIG-") &&
        gpus[i] != std::to_string(i))
      return false;
  }
  return true;
}

Result<std::string> VisibleUuids() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  int (*start)(unsigned) = nullptr;
  int (*get_count)(int*) = nullptr;
  int (*get_uuid)(void*, int) = nullptr;
  int count = 0;
  if (!Bind(driver, "cuInit", start) || !Bind(driver, "cuDeviceGetCount", get_count) ||
      !Bind(driver, "cuDeviceGetUuid_v2", get_uuid) || start(0) != 0 || get_count(&count) != 0 ||
      count == 0)
    return Fail("the CUDA driver shows no GPU");
  std::string list;
  for (int device = 0; device < count; ++device) {
    std::array<char, 16> uuid{};
    if (get_uuid(uuid.data(), device) != 0) return Fail("the CUDA driver gives no UUID");
    list += (list.empty() ? "" : ",") + FormatGpuUuid(uuid);
  }
  return list;
}

}  // namespace sadvise::mps
