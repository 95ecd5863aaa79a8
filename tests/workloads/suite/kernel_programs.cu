// kernel_programs NAME SIZE STEPS: the programs of the suite that bring their own kernels.
#include "tests/workloads/suite/computing.h"
#include "tests/workloads/suite/irregular.h"
#include "tests/workloads/suite/making_calls.h"
#include "tests/workloads/suite/moving_data.h"
#include "tests/workloads/suite/particles.h"

int main(int argc, char** argv) {
  return RunProgram(argc, argv,
                    {{"heat", Heat},
                     {"coupled", Coupled},
                     {"channels", Channels},
                     {"records", Records},
                     {"managed", Managed},
                     {"oscillators", Oscillators},
                     {"waits", Waits},
                     {"frames", Frames},
                     {"feeder", Feeder},
                     {"monte_carlo", MonteCarlo},
                     {"ensemble", Ensemble},
                     {"tree_code", TreeCode},
                     {"k_means", KMeans},
                     {"mandelbrot", Mandelbrot},
                     {"page_rank", PageRank},
                     {"chains", Chains}});
}
