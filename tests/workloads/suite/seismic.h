// Finite differences with output.
#pragma once

#include "tests/workloads/suite/suite.h"

// The acoustic wave equation, to fourth order in space. The next field replaces the one before.
struct Propagate {
  const float* now;
  float* before;
  std::ptrdiff_t width;
  ANYWHERE void operator()(std::size_t i) const {
    const float* at = now + i;
    const float near = at[-1] + at[1] + at[-width] + at[width];
    const float far = at[-2] + at[2] + at[-2 * width] + at[2 * width];
    before[i] = 2 * at[0] - before[i] + 0.015625F * (16 * near - far - 60 * at[0]);
  }
};

struct Intensity {
  const float* pressure;
  float* intensity;
  ANYWHERE void operator()(std::size_t i) const { intensity[i] = pressure[i] * pressure[i]; }
};

// The fields stay on the device, but every fourth step a snapshot comes down to be written, for
// which a sample stands. Batched, it comes into pinned memory while the next steps run.
inline double Seismic(unsigned width, unsigned steps) {
  const unsigned size = width * width;
  const unsigned rim = 2 * width;
  auto* now = Allocate<float>(size);
  auto* before = Allocate<float>(size);
  Field<float> snapshot(size, batched ? Pinned::kYes : Pinned::kNo);
  cudaStream_t output = batched ? NewStream() : nullptr;
  for (float* field : {now, before}) ForEach(size, FillRandomly<float>{field, 0});
  double sum = 0;
  for (unsigned step = 0; step < steps; step += 4) {
    ForEach(size, Intensity{now, snapshot.data});
    if (batched) {
      Wait();
      Check(cudaMemcpyAsync(snapshot.host, snapshot.data, size * sizeof(float),
                            cudaMemcpyDeviceToHost, output));
    } else {
      snapshot.Down();
    }
    for (int i = 0; i < 4; ++i) {
      ForEach(size - 2 * rim, Propagate{now + rim, before + rim, width});
      std::swap(now, before);
    }
    if (batched) Check(cudaStreamSynchronize(output));
    for (unsigned i = 0; i < size; i += 1009) sum += snapshot.host[i];
  }
  Wait();
  return sum;
}
