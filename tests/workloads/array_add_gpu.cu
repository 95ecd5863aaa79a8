#include "tests/workloads/array_add.h"
#include "tests/workloads/cuda_calls.h"

namespace {

__global__ void Add(float* sum, const float* step, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) sum[i] += step[i];
}

}  // namespace

void AddOnGpu(std::vector<float>& sum, const std::vector<float>& step, int steps, int batch) {
  const std::size_t bytes = sum.size() * sizeof(float);
  auto* device_sum = OnDevice<float>(sum.size());
  auto* device_step = OnDevice<float>(sum.size());
  for (int done = 0; done < steps;) {
    Check(cudaMemcpy(device_sum, sum.data(), bytes, cudaMemcpyHostToDevice));
    Check(cudaMemcpy(device_step, step.data(), bytes, cudaMemcpyHostToDevice));
    for (int i = 0; i < batch && done < steps; ++i, ++done) {
      Launch(Add, sum.size(), nullptr, device_sum, device_step, sum.size());
    }
    Check(cudaMemcpy(sum.data(), device_sum, bytes, cudaMemcpyDeviceToHost));
  }
}
