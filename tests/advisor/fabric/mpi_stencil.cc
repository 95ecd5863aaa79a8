// mpi_stencil WIDTH HEIGHT STEPS: heat on a periodic grid, with its tiles dealt to the ranks in a
// shuffled order. In each step a rank sends one edge of kEdge doubles to each of four neighbours.
// Rank 0 prints the rank that has each tile, row by row, and then a checksum.
#include <mpi.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr int kEdge = 128;
using Edge = std::array<double, kEdge>;

std::vector<int> Shuffled(int count) {
  std::vector<int> order(count);
  unsigned state = 1;
  for (int i = 0; i < count; ++i) {
    state = state * 1664525 + 1013904223;
    order[i] = i;
    std::swap(order[i], order[(state >> 16) % (i + 1)]);
  }
  return order;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int width = argc == 4 ? std::stoi(argv[1]) : 0;
  if (width < 1 || width * std::stoi(argv[2]) != ranks) {
    std::fputs("usage: mpi_stencil WIDTH HEIGHT STEPS, on WIDTH x HEIGHT ranks\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  const std::vector<int> rank_of_tile = Shuffled(ranks);
  int tile = 0;
  while (rank_of_tile[tile] != rank) ++tile;
  const int row = tile / width * width;
  const std::array neighbours{row + (tile + 1) % width, row + (tile + width - 1) % width,
                              (tile + width) % ranks, (tile + ranks - width) % ranks};

  Edge heat{};
  for (int i = 0; i < kEdge; ++i) heat[i] = (tile * 37 + i) % 101;
  for (int step = std::stoi(argv[3]); step > 0; --step) {
    std::array<Edge, 4> halos{};
    for (int side = 0; side < 4; ++side) {
      MPI_Sendrecv(heat.data(), kEdge, MPI_DOUBLE, rank_of_tile[neighbours[side]], side,
                   halos[side].data(), kEdge, MPI_DOUBLE, rank_of_tile[neighbours[side ^ 1]], side,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    for (int i = 0; i < kEdge; ++i) {
      heat[i] = heat[i] / 2 + (halos[0][i] + halos[1][i] + halos[2][i] + halos[3][i]) / 8;
    }
  }

  // Gathered and summed in rank order, so that the placement cannot change the rounding.
  double mine = 0;
  for (const double value : heat) mine += value * (tile + 1);
  std::vector<double> all(ranks);
  MPI_Gather(&mine, 1, MPI_DOUBLE, all.data(), 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    double checksum = 0;
    for (const double each : all) checksum += each;
    for (const int each : rank_of_tile) std::printf("%d ", each);
    std::printf("\n%.17g\n", checksum);
  }
  MPI_Finalize();
}
