// Fourier transforms: cuFFT against FFTW.
#pragma once

#include <cufft.h>
#include <fftw3.h>

#include "tests/workloads/suite/dense.h"

// Forward transforms in place, of `count` arrays of complex numbers.
class Transform {
 public:
  Transform(std::vector<int> shape, int count, float* values) : values_(values) {
    const auto rank = static_cast<int>(shape.size());
    if (on_cpu) {
      auto* numbers = reinterpret_cast<fftwf_complex*>(values);
      fftwf_init_threads();
      fftwf_plan_with_nthreads(rank > 1 ? omp_get_max_threads() : 1);
      on_cores_ = fftwf_plan_dft(rank, shape.data(), numbers, numbers, FFTW_FORWARD, FFTW_ESTIMATE);
    } else {
      Require(cufftPlanMany(&on_gpu_, rank, shape.data(), nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C,
                            count));
    }
  }

  void operator()() const {
    auto* numbers = reinterpret_cast<cufftComplex*>(values_);
    on_cpu ? fftwf_execute(on_cores_)
           : Require(cufftExecC2C(on_gpu_, numbers, numbers, CUFFT_FORWARD));
  }

 private:
  float* values_;
  fftwf_plan on_cores_ = nullptr;
  cufftHandle on_gpu_ = 0;
};

// Each signal goes to the GPU alone. Batched, 200 go together.
inline double Spectra(unsigned length, unsigned steps) {
  const unsigned together = batched ? 200 : 1;
  const std::size_t size = std::size_t{2} * length;
  Field<float> signals(together * size);
  const Transform transform({static_cast<int>(length)}, static_cast<int>(together), signals.data);
  double sum = 0;
  for (unsigned step = 0; step < steps; step += together) {
    signals.Randomise(step * size).Up();
    transform();
    signals.Down();
    for (std::size_t at = 2; at < signals.count; at += size) sum += std::abs(signals.host[at]);
  }
  return sum;
}

struct Scale {
  float* values;
  float by;
  ANYWHERE void operator()(std::size_t i) const { values[i] *= by; }
};

// A cube that stays on the device. There is nothing to mend.
inline double Turbulence(unsigned width, unsigned steps) {
  const auto side = static_cast<int>(width);
  const unsigned size = 2 * width * width * width;
  auto* cube = Allocate<float>(size);
  const Transform transform({side, side, side}, 1, cube);
  ForEach(size, FillRandomly<float>{cube, 0});
  for (unsigned step = 0; step < steps; ++step) {
    transform();
    ForEach(size, Scale{cube, std::pow(static_cast<float>(width), -1.5F)});
  }
  Field<float> line(width);
  (on_cpu ? line.host : line.data) = cube;
  return line.Down().Sum();
}
