#include "profiler/calibrate/blas.h"

#include <cmath>

#include "common/base/dynamic_symbol.h"
#include "profiler/calibrate/timing.h"

namespace sadvise::calibrate {
namespace {

constexpr int kColumnMajor = 102;
constexpr int kNotTransposed = 111;

template <typename Real>
using Product = void (*)(int, int, int, int, int, int, Real, const Real*, int, const Real*, int,
                         Real, Real*, int);

template <typename Real>
double Gflops(Product<Real> product, std::uint32_t cores) {
  // The same work for each core, whatever their number.
  const int order = 64 * static_cast<int>(16 * std::cbrt(cores));
  const std::vector<Real> factor(static_cast<std::size_t>(order) * order, 1);
  std::vector<Real> result(factor.size());
  return 2e-9 * std::pow(order, 3) / MedianSeconds([&] {
           product(kColumnMajor, kNotTransposed, kNotTransposed, order, order, order, 1,
                   factor.data(), order, factor.data(), order, 0, result.data(), order);
         });
}

}  // namespace

bool MeasureBlas(CpuProfile& cpu) {
  void* library = dlopen("libopenblas.so.0", RTLD_NOW);
  void (*set_threads)(int) = nullptr;
  Product<float> single = nullptr;
  Product<double> twice = nullptr;
  if (!Bind(library, "openblas_set_num_threads", set_threads) ||
      !Bind(library, "cblas_sgemm", single) || !Bind(library, "cblas_dgemm", twice)) {
    return false;
  }
  for (CpuPoint& point : cpu.scaling) {
    set_threads(static_cast<int>(point.cores));
    point.blas = {Gflops(single, point.cores), Gflops(twice, point.cores)};
  }
  return true;
}

}  // namespace sadvise::calibrate
