// memory_loops NAME STEPS: loops whose time goes on memory. Each prints its result and its seconds.
//
//   uploads    sums frames of 64 MiB that it sends from ordinary memory
//   pinned     the same from pinned memory
//   scratch    allocates and frees its work arrays at each step
//   resident   has nothing to gain: it makes small copies and short launches
#include <chrono>
#include <numeric>
#include <string>
#include <vector>

#include "cuda_calls.h"

__global__ void Accumulate(unsigned* sums, const unsigned* values, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) sums[i] = sums[i] * 3 + values[i] + 1;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string name = argv[1];
  const int steps = std::stoi(argv[2]);
  const std::size_t count = name == "resident" ? 1024 : name == "scratch" ? 1 << 20 : 16 << 20;
  const std::size_t bytes = count * sizeof(unsigned);
  constexpr int kFrames = 4;
  std::vector<unsigned> frames(kFrames * count);
  std::iota(frames.begin(), frames.end(), 0U);
  if (name == "pinned") Check(cudaHostRegister(frames.data(), kFrames * bytes, 0));
  auto* sums = OnDevice<unsigned>(count);
  auto* values = OnDevice<unsigned>(count);
  Check(cudaMemset(sums, 0, bytes));
  Check(cudaMemset(values, 1, bytes));

  const auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < steps; ++step) {
    if (name == "scratch") {
      auto* work = OnDevice<unsigned>(count);
      Check(cudaMemcpy(work, values, bytes, cudaMemcpyDeviceToDevice));
      Launch(Accumulate, count, nullptr, sums, work, count);
      Check(cudaFree(work));
      continue;
    }
    unsigned* frame = frames.data() + step % kFrames * count;
    frame[0] = step;
    Check(cudaMemcpy(values, frame, bytes, cudaMemcpyHostToDevice));
    Launch(Accumulate, count, nullptr, sums, values, count);
  }
  Check(cudaMemcpy(frames.data(), sums, bytes, cudaMemcpyDeviceToHost));
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  std::printf("result %u\nloop %.4f\n", std::accumulate(frames.data(), frames.data() + count, 0U),
              time.count());
}
