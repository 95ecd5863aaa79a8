// nccl_pair STEPS, on one or two ranks of mpirun: in each step a rank sends 1 MiB to the next with
// NCCL, and all sum 4 MiB. Rank 0 prints a checksum.
#include <mpi.h>
#include <nccl.h>

#include <string>
#include <vector>

#include "tests/workloads/cuda_calls.h"

namespace {

constexpr std::size_t kSent = 1 << 18;
constexpr std::size_t kSummed = 1 << 20;

void CheckNccl(ncclResult_t status) {
  if (status == ncclSuccess) return;
  std::fprintf(stderr, "NCCL: %s\n", ncclGetErrorString(status));
  std::exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  // NCCL refuses two ranks on one GPU, unless it takes them for two hosts.
  setenv("NCCL_HOSTID", ("host" + std::to_string(rank)).c_str(), 1);
  ncclUniqueId id{};
  if (rank == 0) CheckNccl(ncclGetUniqueId(&id));
  MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
  ncclComm_t all = nullptr;
  CheckNccl(ncclCommInitRank(&all, ranks, id, rank));

  std::vector<float> values(kSummed, static_cast<float>(rank + 1));
  auto* mine = OnDevice<float>(kSummed);
  auto* theirs = OnDevice<float>(kSummed);
  Check(cudaMemcpy(mine, values.data(), kSummed * sizeof(float), cudaMemcpyHostToDevice));
  Check(cudaDeviceSynchronize());
  cudaStream_t stream = NewStream();
  for (int step = argc > 1 ? std::stoi(argv[1]) : 1; step > 0; --step) {
    CheckNccl(ncclGroupStart());
    CheckNccl(ncclSend(mine, kSent, ncclFloat, (rank + 1) % ranks, all, stream));
    CheckNccl(ncclRecv(theirs, kSent, ncclFloat, (rank + ranks - 1) % ranks, all, stream));
    CheckNccl(ncclGroupEnd());
    CheckNccl(ncclAllReduce(mine, theirs, kSummed, ncclFloat, ncclSum, all, stream));
    Check(cudaStreamSynchronize(stream));
  }
  Check(cudaMemcpy(values.data(), theirs, sizeof(float), cudaMemcpyDeviceToHost));
  if (rank == 0) std::printf("result %g\n", values[0]);
  CheckNccl(ncclCommDestroy(all));
  MPI_Finalize();
}
