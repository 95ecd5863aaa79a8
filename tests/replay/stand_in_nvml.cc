// NVML with one simulated device: half busy, on a link of half its width. Its processes are
// those that the file $STAND_IN_GPU_PIDS lists.
#include <cstdlib>
#include <fstream>
#include <string_view>

namespace {

int Give(unsigned* answer, unsigned value) {
  *answer = value;
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int nvmlInit_v2() { return 0; }
int nvmlDeviceGetHandleByUUID(const char* /*uuid*/, void** /*device*/) { return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, void** /*device*/) { return index == 0 ? 0 : 2; }
int nvmlDeviceGetUtilizationRates(void* /*device*/, unsigned* rates) { return Give(rates, 50); }
int nvmlDeviceGetCurrPcieLinkGeneration(void* /*device*/, unsigned* value) {
  return Give(value, 5);
}
int nvmlDeviceGetMaxPcieLinkGeneration(void* /*device*/, unsigned* value) { return Give(value, 5); }
int nvmlDeviceGetCurrPcieLinkWidth(void* /*device*/, unsigned* value) { return Give(value, 8); }
int nvmlDeviceGetMaxPcieLinkWidth(void* /*device*/, unsigned* value) { return Give(value, 16); }
int nvmlDeviceGetPciInfo_v3(void* /*device*/, char* info) {
  std::string_view("00000000:3B:00.0").copy(info + 36, 16);
  return 0;
}
int nvmlDeviceGetComputeRunningProcesses_v2(void* /*device*/, unsigned* count, unsigned* list) {
  const char* path = std::getenv("STAND_IN_GPU_PIDS");
  std::ifstream pids(path != nullptr ? path : "");
  for (*count = 0; pids >> *list; list += 6) ++*count;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
