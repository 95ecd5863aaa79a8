// Sends the flows of a file, "FROM TO BYTES" on each line, all at once, and prints the time taken.
// Built with SimGrid's smpicc, whose clock is the simulated one.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks, from, to, bytes, count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Request* requests = malloc(2 * ranks * sizeof *requests);
  char* buffer = SMPI_SHARED_MALLOC(1 << 24);
  FILE* flows = fopen(argv[1], "r");
  const double start = MPI_Wtime();
  while (fscanf(flows, "%d %d %d", &from, &to, &bytes) == 3) {
    if (to == rank) MPI_Irecv(buffer, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, &requests[count++]);
    if (from == rank) MPI_Isend(buffer, bytes, MPI_BYTE, to, 0, MPI_COMM_WORLD, &requests[count++]);
  }
  fclose(flows);
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
  double seconds = MPI_Wtime() - start, slowest;
  MPI_Reduce(&seconds, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("%.9f\n", slowest);
  MPI_Finalize();
  return 0;
}
