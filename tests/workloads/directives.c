// A loop that maps its grid at every step. tests/fixtures/openmp.json is its profile:
//   gcc -g -O2 -fopenmp -foffload=nvptx-none -foffload-options=-misa=sm_80 directives.c
// It also builds with -fopenacc.
#include <stdio.h>

enum { kCells = 1 << 21, kSteps = 400 };

static float grid[kCells];

int main(void) {
  float* cells = grid;
  for (int step = 0; step < kSteps; ++step) {
#pragma omp target teams distribute parallel for simd map(tofrom : cells[0 : kCells])
#pragma acc parallel loop copy(cells[0 : kCells])
    for (int i = 0; i < kCells; ++i) cells[i] = cells[i] / 2 + 1;
  }
  printf("result %g\n", cells[0]);
  return 0;
}
