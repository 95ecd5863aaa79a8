// Stands in for array_add_gpu.cu where there is no CUDA toolkit.
#include <cstdio>
#include <cstdlib>

#include "tests/workloads/array_add.h"

void AddOnGpu(std::vector<float>& /*sum*/, const std::vector<float>& /*step*/, int /*steps*/,
              int /*batch*/) {
  std::fputs("array_add was built without a CUDA toolkit; set SADVISE_MODE=cpu\n", stderr);
  std::exit(1);
}
