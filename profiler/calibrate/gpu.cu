#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <memory>
#include <stdexcept>

#include "profiler/calibrate/gpu.h"
#include "profiler/calibrate/timing.h"

namespace sadvise::calibrate {
namespace {

constexpr std::size_t kLargestCopy = std::size_t{256} << 20;
constexpr unsigned kThreads = 256;
constexpr int kChains = 8;
constexpr int kChainSteps = 20000;

__global__ void Nothing() {}

template <typename Real>
__global__ void MultiplyAdd(Real* out, Real factor) {
  Real chains[kChains];  // NOLINT(modernize-avoid-c-arrays): std::array is host code
  for (int i = 0; i < kChains; ++i) chains[i] = static_cast<Real>(threadIdx.x + i);
  for (int step = 0; step < kChainSteps; ++step) {
    for (Real& chain : chains) chain = chain * factor + factor;
  }
  Real sum = 0;
  for (const Real chain : chains) sum += chain;
  out[threadIdx.x] = sum;
}

void Check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

using Memory = std::unique_ptr<void, decltype(&cudaFree)>;

Memory Allocate(cudaError_t (*allocate)(void**, std::size_t), decltype(&cudaFree) release,
                std::size_t bytes = kLargestCopy) {
  void* memory = nullptr;
  Check(allocate(&memory, bytes));
  return {memory, release};
}

template <typename... Arguments>
void Launch(void (*kernel)(Arguments...), unsigned blocks, Arguments... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = blocks;
  config.blockDim = kThreads;
  Check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

// The time of one call of `work`, among `repeats` that run back to back.
template <typename Work>
double DeviceSeconds(int repeats, Work work) {
  return MedianSeconds(
             [&] {
               for (int i = 0; i < repeats; ++i) work();
               Check(cudaDeviceSynchronize());
             },
             0.05) /
         repeats;
}

template <typename Real>
double Gflops(unsigned multiprocessors, void* out) {
  const unsigned blocks = multiprocessors * 32;
  return 2e-9 * kChains * kChainSteps * kThreads * blocks / DeviceSeconds(1, [&] {
           Launch(MultiplyAdd<Real>, blocks, static_cast<Real*>(out), Real{0.5});
         });
}

std::vector<LinkPoint> MeasureLink(void* device) {
  std::vector<char> pageable(kLargestCopy, 1);
  const Memory pinned = Allocate(cudaMallocHost, cudaFreeHost);
  std::vector<LinkPoint> link;
  for (std::size_t bytes = 4; bytes <= kLargestCopy; bytes *= 4) {
    const auto microseconds = [&](void* to, const void* from, cudaMemcpyKind kind) {
      return 1e6 * DeviceSeconds(bytes < (1 << 20) ? 20 : 1,
                                 [&] { Check(cudaMemcpy(to, from, bytes, kind)); });
    };
    link.push_back({bytes, microseconds(device, pageable.data(), cudaMemcpyHostToDevice),
                    microseconds(device, pinned.get(), cudaMemcpyHostToDevice),
                    microseconds(pageable.data(), device, cudaMemcpyDeviceToHost),
                    microseconds(pinned.get(), device, cudaMemcpyDeviceToHost)});
  }
  return link;
}

double GraphSeconds(int kernels) {
  cudaGraph_t graph = nullptr;
  Check(cudaGraphCreate(&graph, 0));
  const cudaKernelNodeParams nothing{
      reinterpret_cast<void*>(Nothing), dim3(), dim3(), 0, nullptr, nullptr};
  cudaGraphNode_t last = nullptr;
  for (int i = 0; i < kernels; ++i) {
    cudaGraphNode_t before = last;
    Check(cudaGraphAddKernelNode(&last, graph, i > 0 ? &before : nullptr, i > 0 ? 1 : 0, &nothing));
  }
  cudaGraphExec_t runnable = nullptr;
  Check(cudaGraphInstantiate(&runnable, graph));
  const double seconds = DeviceSeconds(100, [&] { Check(cudaGraphLaunch(runnable, nullptr)); });
  Check(cudaGraphExecDestroy(runnable));
  Check(cudaGraphDestroy(graph));
  return seconds;
}

void MeasureCosts(GpuCosts& costs) {
  constexpr int kGraphKernels = 100;
  constexpr std::size_t kMib = std::size_t{1} << 20;
  costs.wait_us = 1e6 * DeviceSeconds(1, [] { Launch(Nothing, 1); });
  costs.graph_launch_us = 1e6 * GraphSeconds(1);
  costs.graph_kernel_us = 1e6 * GraphSeconds(kGraphKernels) / kGraphKernels;
  costs.allocation_us = 1e6 * MedianSeconds([] { Allocate(cudaMalloc, cudaFree, 4 * kMib); });
  costs.pinning_us =
      1e6 / 64 * MedianSeconds([] { Allocate(cudaMallocHost, cudaFreeHost, 64 * kMib); });
}

}  // namespace

GpuProfile MeasureGpu() {
  GpuProfile gpu;
  gpu.costs.context_us = 1e6 * SecondsOf([] { Check(cudaFree(nullptr)); });
  cudaDeviceProp properties{};
  Check(cudaGetDeviceProperties(&properties, 0));
  gpu.name = properties.name;
  gpu.multiprocessors = static_cast<std::uint32_t>(properties.multiProcessorCount);
  const Memory from = Allocate(cudaMalloc, cudaFree);
  const Memory to = Allocate(cudaMalloc, cudaFree);
  gpu.rates.fp32_gflops = Gflops<float>(gpu.multiprocessors, to.get());
  gpu.rates.fp64_gflops = Gflops<double>(gpu.multiprocessors, to.get());
  gpu.rates.memory_gb_per_s =
      2e-9 * kLargestCopy / DeviceSeconds(20, [&] {
        Check(cudaMemcpyAsync(to.get(), from.get(), kLargestCopy, cudaMemcpyDeviceToDevice));
      });
  gpu.launch_us = 1e6 * DeviceSeconds(2000, [] { Launch(Nothing, 1); });
  MeasureCosts(gpu.costs);
  gpu.link = MeasureLink(to.get());
  return gpu;
}

}  // namespace sadvise::calibrate
