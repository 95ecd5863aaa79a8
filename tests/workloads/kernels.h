// Kernels that several workloads launch.
#pragma once

#include "tests/workloads/cuda_calls.h"

// NOLINTBEGIN(misc-definitions-in-headers): a kernel cannot be inline, and a workload is one file
__global__ void Nothing() {}

// About 2 ns a step, whatever the grid.
__global__ void Spin(float* out, int steps) {
  float value = *out;
  for (int step = 0; step < steps; ++step) value = value * 0.5F + 1.0F;
  if (threadIdx.x == 0 && blockIdx.x == 0) *out = value;
}

__global__ void Increment(int* values, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) ++values[i];
}
// NOLINTEND(misc-definitions-in-headers)
