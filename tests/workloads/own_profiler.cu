// own_profiler WHEN: a job with a CUPTI client of its own, which prints how many of its 100 kernels
// that client saw. WHEN it starts: `registered` (buffers before CUDA starts, tracing after),
// `early` (both before), `late` (both after) or `between` (once a sampling profiler would have
// detached).
#include <cupti.h>

#include <atomic>
#include <string>

#include "tests/workloads/kernels.h"

namespace {

std::atomic<int> seen = 0;

void CUPTIAPI Lend(std::uint8_t** buffer, std::size_t* size, std::size_t* max_records) {
  *size = std::size_t{1} << 20;
  *buffer = static_cast<std::uint8_t*>(std::malloc(*size));
  *max_records = 0;
}

void CUPTIAPI TakeBack(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                       std::size_t /*size*/, std::size_t used) {
  for (CUpti_Activity* record = nullptr;
       cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) ++seen;
  }
  std::free(buffer);
}

void LaunchAndWait(int kernels) {
  for (int i = 0; i < kernels; ++i) Launch(Nothing, 1, nullptr);
  Check(cudaDeviceSynchronize());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const std::string when = argv[1];
  const bool registers_first = when == "registered" || when == "early";
  if (registers_first) cuptiActivityRegisterCallbacks(Lend, TakeBack);
  if (when != "early") LaunchAndWait(7);
  for (int round = 0; when == "between" && round < 2000; ++round) LaunchAndWait(100);
  if (!registers_first) cuptiActivityRegisterCallbacks(Lend, TakeBack);
  cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  LaunchAndWait(100);
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  std::printf("seen %d\n", seen.load());
}
