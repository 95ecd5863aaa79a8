// What every CUDA workload needs. Launches are plain calls, so that clang-tidy can read them.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <cstdio>
#include <cstdlib>

inline void Check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

template <typename T>
T* OnDevice(std::size_t count) {
  T* memory = nullptr;
  Check(cudaMalloc(&memory, count * sizeof(T)));
  return memory;
}

inline cudaStream_t NewStream() {
  cudaStream_t stream = nullptr;
  Check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

inline constexpr unsigned kBlockThreads = 256;

template <typename... Parameters, typename... Arguments>
void Launch(void (*kernel)(Parameters...), std::size_t threads, cudaStream_t stream,
            Arguments... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = static_cast<unsigned>((threads + kBlockThreads - 1) / kBlockThreads);
  config.blockDim = kBlockThreads;
  config.stream = stream;
  Check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

// The graph of whatever `work` puts on `stream`.
template <typename Work>
cudaGraphExec_t Capture(cudaStream_t stream, Work work) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  Check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  work();
  Check(cudaStreamEndCapture(stream, &graph));
  Check(cudaGraphInstantiate(&runnable, graph));
  Check(cudaGraphDestroy(graph));
  return runnable;
}
