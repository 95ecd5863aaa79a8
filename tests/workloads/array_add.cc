// array_add [ELEMENTS [STEPS]]: adds one array to another, over and over. As written, it copies
// both to the GPU and the sum back at every step. SADVISE_MODE=batch keeps them on the device for
// SADVISE_BATCH steps, and SADVISE_MODE=cpu needs no GPU. All three print the same result.
#include "tests/workloads/array_add.h"

#include <omp.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>

namespace {

std::string Variable(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

void AddOnCpu(std::vector<float>& sum, const std::vector<float>& step, int steps) {
  omp_set_num_threads(
      std::min(std::stoi(Variable("SLURM_CPUS_PER_TASK", "1")), omp_get_num_procs()));
#pragma omp parallel
  for (int done = 0; done < steps; ++done) {
#pragma omp for simd schedule(static) nowait
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += step[i];
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::size_t elements = argc > 1 ? std::stoul(argv[1]) : std::size_t{1} << 18;
  const int steps = argc > 2 ? std::stoi(argv[2]) : 12000;
  const std::string mode = Variable("SADVISE_MODE", "gpu");
  std::vector<float> sum(elements);
  std::vector<float> step(elements);
  // Small whole numbers, so that the sums stay exact.
  for (std::size_t i = 0; i < elements; ++i) step[i] = static_cast<float>(i % 4);
  if (mode == "cpu") {
    AddOnCpu(sum, step, steps);
  } else {
    AddOnGpu(sum, step, steps, mode == "batch" ? std::stoi(Variable("SADVISE_BATCH", "64")) : 1);
  }
  std::printf("mode %s\nresult %.0f\n", mode.c_str(), std::accumulate(sum.begin(), sum.end(), 0.0));
}
