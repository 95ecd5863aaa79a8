// NVML for a node whose first GPU is busy for BUSY_PERCENT of the time, and whose others are idle.
#include <array>
#include <cstdint>
#include <cstdio>

namespace {

std::array<char, 8> devices;

struct Memory {
  unsigned version;
  std::uint64_t total, reserved, free, used;
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int nvmlInit_v2() { return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, char** device) {
  if (index >= devices.size()) return 2;
  *device = &devices.at(index);
  return 0;
}
int nvmlDeviceGetUUID(char* device, char* text, unsigned size) {
  std::snprintf(text, size, "GPU-%td", device - devices.data());
  return 0;
}
int nvmlDeviceGetUtilizationRates(char* device, unsigned* percent) {
  *percent = 0;
  if (device == devices.data()) *percent = BUSY_PERCENT;
  return 0;
}
int nvmlDeviceGetMemoryInfo_v2(char* device, Memory* memory) {
  memory->used = device == devices.data() ? std::uint64_t{2} << 30 : 0;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
