// library_programs NAME SIZE STEPS: the programs of the suite that call numerical libraries.
#include "tests/workloads/suite/dense.h"
#include "tests/workloads/suite/factors.h"
#include "tests/workloads/suite/fourier.h"
#include "tests/workloads/suite/sparse.h"
#include "tests/workloads/suite/tracking.h"

int main(int argc, char** argv) {
  return RunProgram(argc, argv,
                    {{"large_products", LargeProducts},
                     {"small_products", SmallProducts},
                     {"large_cholesky", LargeCholesky},
                     {"small_cholesky", SmallCholesky},
                     {"spectra", Spectra},
                     {"turbulence", Turbulence},
                     {"conjugate_gradients", ConjugateGradients},
                     {"kalman", Kalman},
                     {"beam", Beam},
                     {"topics", Topics},
                     {"mean_field", MeanField}});
}
