// What the programs of the suite share. Each is written once, and SADVISE_MODE says how it runs:
// `gpu` as a first port would, `batch` as someone who knows the device would mend it, `cpu` on all
// cores. Each returns a checksum, which agrees between the modes but for rounding.
#pragma once

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tests/workloads/cuda_calls.h"

#define ANYWHERE __host__ __device__

inline bool ModeIs(const std::string& name) {
  const char* mode = std::getenv("SADVISE_MODE");
  return name == (mode != nullptr ? mode : "gpu");
}

inline const bool on_cpu = ModeIs("cpu");
inline const bool batched = ModeIs("batch");

// In [0, 1), and the same on either machine.
ANYWHERE inline float Uniform(std::uint32_t seed) {
  seed = (seed ^ seed >> 16) * 0x7feb352dU;
  seed = (seed ^ seed >> 15) * 0x846ca68bU;
  return static_cast<float>(static_cast<int>((seed ^ seed >> 16) >> 8)) / (1 << 24);
}

template <typename Body>
__global__ void Each(unsigned count, Body body) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) body(i);
}

// Calls `body` for each index, in a kernel or on the cores.
template <typename Body>
void ForEach(unsigned count, Body body, cudaStream_t stream = nullptr) {
  if (!on_cpu) return Launch(Each<Body>, count, stream, count, body);
#pragma omp parallel for simd schedule(static) firstprivate(body)
  for (std::size_t i = 0; i < count; ++i) body(i);
}

inline void Wait() {
  if (!on_cpu) Check(cudaDeviceSynchronize());
}

// Memory that kernels work on: the device's, or on CPUs the host's.
template <typename T>
T* Allocate(std::size_t count) {
  return on_cpu ? static_cast<T*>(std::malloc(count * sizeof(T))) : OnDevice<T>(count);
}

inline void Release(void* memory) { on_cpu ? std::free(memory) : Check(cudaFree(memory)); }

enum class Pinned : bool { kNo, kYes };

// An array of the host's with its copy on the device. On CPUs the two are one.
template <typename T>
struct Field {
  explicit Field(std::size_t size, Pinned pinned = Pinned::kNo) : count(size) {
    if (pinned == Pinned::kYes && !on_cpu) {
      Check(cudaMallocHost(&host, count * sizeof(T)));
    } else {
      host = static_cast<T*>(std::malloc(count * sizeof(T)));
    }
    data = on_cpu ? host : OnDevice<T>(count);
  }

  Field& Randomise(std::uint32_t seed = 0) {
    for (std::size_t i = 0; i < count; ++i) host[i] = Uniform(seed + i);
    return *this;
  }
  Field& Up() { return Copy(data, host, cudaMemcpyHostToDevice); }
  Field& Down() { return Copy(host, data, cudaMemcpyDeviceToHost); }
  Field& Copy(T* to, const T* from, cudaMemcpyKind kind) {
    if (!on_cpu) Check(cudaMemcpy(to, from, count * sizeof(T), kind));
    return *this;
  }
  double Sum() const {
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += host[i];
    return sum;
  }

  std::size_t count;
  T* host = nullptr;
  T* data = nullptr;
};

template <typename T>
struct FillRandomly {
  T* values;
  std::uint32_t seed;
  ANYWHERE void operator()(std::size_t i) const { values[i] = Uniform(seed + i); }
};

// The arguments are a program's name, its size and its steps.
using Program = double (*)(unsigned size, unsigned steps);

inline int RunProgram(int argc, char** argv, const std::map<std::string, Program>& programs) {
  if (argc != 4 || !programs.contains(argv[1])) return 2;
  std::printf("result %.9g\n", programs.at(argv[1])(std::stoul(argv[2]), std::stoul(argv[3])));
  return 0;
}
