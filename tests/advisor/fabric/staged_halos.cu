// staged_halos STEPS: each rank smooths a strip on the GPU. In each step it downloads its edge of
// 256 KiB, sends it to the next rank, and uploads the one that it receives. Rank 0 prints a
// checksum.
#include <mpi.h>

#include <string>
#include <vector>

#include "tests/workloads/cuda_calls.h"

namespace {

constexpr std::size_t kEdge = 1 << 16;
constexpr std::size_t kCells = 16 * kEdge;

__global__ void Smooth(float* strip, const float* halo, float source) {
  const unsigned cell = blockIdx.x * blockDim.x + threadIdx.x;
  strip[cell] = (strip[cell] + halo[cell % kEdge]) / 2 + source;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  auto* strip = OnDevice<float>(kCells);
  auto* halo = OnDevice<float>(kEdge);
  Check(cudaMemset(strip, 0, kCells * sizeof(float)));
  std::vector<float> out(kEdge);
  std::vector<float> in(kEdge);
  for (int step = argc > 1 ? std::stoi(argv[1]) : 1; step > 0; --step) {
    Check(cudaMemcpy(out.data(), strip, kEdge * sizeof(float), cudaMemcpyDeviceToHost));
    MPI_Sendrecv(out.data(), kEdge, MPI_FLOAT, (rank + 1) % ranks, 0, in.data(), kEdge, MPI_FLOAT,
                 (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    Check(cudaMemcpy(halo, in.data(), kEdge * sizeof(float), cudaMemcpyHostToDevice));
    Launch(Smooth, kCells, nullptr, strip, halo, static_cast<float>(rank + 1));
  }
  Check(cudaDeviceSynchronize());
  if (rank == 0) std::printf("result %g\n", out[0]);
  MPI_Finalize();
}
