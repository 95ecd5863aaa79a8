// NVML with one simulated device: half busy, on a link of half its width.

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
}
// NOLINTEND(readability-identifier-naming)
