// kernel_programs NAME SIZE STEPS: the programs of the suite that bring their own kernels.
#include "tests/workloads/suite/computing.h"
#include "tests/workloads/suite/fluids.h"
#include "tests/workloads/suite/images.h"
#include "tests/workloads/suite/irregular.h"
#include "tests/workloads/suite/making_calls.h"
#include "tests/workloads/suite/molecules.h"
#include "tests/workloads/suite/moving_data.h"
#include "tests/workloads/suite/multigrid.h"
#include "tests/workloads/suite/observations.h"
#include "tests/workloads/suite/particles.h"
#include "tests/workloads/suite/seismic.h"
#include "tests/workloads/suite/sequences.h"
#include "tests/workloads/suite/spins.h"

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
                     {"chains", Chains},
                     {"lattice_boltzmann", LatticeBoltzmann},
                     {"crystal", Crystal},
                     {"primers", Primers},
                     {"micrographs", Micrographs},
                     {"ray_tracing", RayTracing},
                     {"ising", Ising},
                     {"histogram", Histogram},
                     {"light_curves", LightCurves},
                     {"seismic", Seismic},
                     {"multigrid", Multigrid}});
}
