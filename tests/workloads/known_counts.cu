// Makes a known number of kernels and copies, from two threads, three streams and a graph, and
// prints the time of its long kernels by CUDA events. The figures are in known_counts.h.
#include <nvtx3/nvToolsExt.h>

#include <thread>
#include <vector>

#include "tests/workloads/kernels.h"
#include "tests/workloads/known_counts.h"

namespace {

using namespace known;  // NOLINT(google-build-using-namespace)

double TimeLongKernels(float* scratch) {
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  Check(cudaEventCreate(&start));
  Check(cudaEventCreate(&end));
  Check(cudaEventRecord(start));
  for (unsigned i = 0; i < kLongKernels; ++i) Launch(Spin, 1, nullptr, scratch, 2'000'000);
  Check(cudaEventRecord(end));
  Check(cudaEventSynchronize(end));
  float milliseconds = 0;
  Check(cudaEventElapsedTime(&milliseconds, start, end));
  return static_cast<double>(milliseconds) * 1e6;
}

void CopyPageable(char* device) {
  std::vector<char> same(kPageableBytes, 1);
  std::vector<char> changing(kPageableBytes);
  nvtxRangePushA("uploads");
  for (unsigned i = 0; i < kUploadsOfEach; ++i) {
    Check(cudaMemcpy(device, same.data(), kPageableBytes, cudaMemcpyHostToDevice));
    changing[kPageableBytes / 3] =
        static_cast<char>(i);  // one byte, which a sampled hash would miss
    Check(cudaMemcpy(device, changing.data(), kPageableBytes, cudaMemcpyHostToDevice));
  }
  nvtxRangePop();
}

void CopyPinned(char* device) {
  cudaStream_t stream = NewStream();
  void* pinned = nullptr;
  Check(cudaMallocHost(&pinned, kPinnedBytes));
  for (unsigned i = 0; i < kDownloads; ++i) {
    Check(cudaMemcpyAsync(pinned, device, kPinnedBytes, cudaMemcpyDeviceToHost, stream));
  }
  Check(cudaStreamSynchronize(stream));
}

}  // namespace

int main() {
  auto* device = OnDevice<char>(2 * kPageableBytes);
  cudaFuncAttributes loaded{};
  // Loads the kernel, so that the events do not time that.
  Check(cudaFuncGetAttributes(&loaded, reinterpret_cast<const void*>(Spin)));
  const double event_ns = TimeLongKernels(reinterpret_cast<float*>(device));
  std::thread other(CopyPinned, device);
  CopyPageable(device);
  other.join();
  for (unsigned i = 0; i < kDeviceCopies; ++i) {
    Check(cudaMemcpy(device + kPageableBytes, device, kPageableBytes, cudaMemcpyDeviceToDevice));
    Check(cudaMemset(device, 0, kPageableBytes));
  }
  Check(cudaDeviceSynchronize());
  cudaStream_t stream = NewStream();
  cudaGraphExec_t graph = Capture(stream, [&] {
    for (unsigned i = 0; i < kGraphNodes; ++i) Launch(Nothing, 1, stream);
  });
  for (unsigned i = 0; i < kGraphReplays; ++i) Check(cudaGraphLaunch(graph, stream));
  Check(cudaDeviceSynchronize());
  std::printf("event_ns %.0f\n", event_ns);
}
