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

// Conjugates the light, so that a forward transform serves both ways, and turns its phase: by a
// screen, or without one by the distance to the next.
struct TurnPhase {
  float2* light;
  const float* screen;
  unsigned width;
  ANYWHERE void operator()(std::size_t i) const {
    const unsigned row = static_cast<unsigned>(i) / width;
    const float x = static_cast<float>(static_cast<unsigned>(i + width / 2) % width) / width - 0.5F;
    const float y = static_cast<float>((row + width / 2) % width) / width - 0.5F;
    const float phase = screen != nullptr ? screen[i] : 20 * (x * x + y * y);
    const float2 by{cosf(phase) / width, sinf(phase) / width};
    const float2 was = light[i];
    light[i] = {was.x * by.x + was.y * by.y, was.x * by.y - was.y * by.x};
  }
};

// A laser crosses turbulent air, for which one core makes phase screens. The whole beam comes down
// for the sake of one row. Batched, only that row does, and the screens are pinned.
inline double Beam(unsigned width, unsigned screens) {
  const auto side = static_cast<int>(width);
  Field<float> screen(std::size_t{width} * width, batched ? Pinned::kYes : Pinned::kNo);
  Field<float> beam(2 * screen.count);
  const Transform transform({side, side}, 1, beam.data);
  auto* light = reinterpret_cast<float2*>(beam.Randomise().Up().data);
  if (batched) beam.count = std::size_t{2} * width;
  double power = 0;
  for (unsigned step = 0; step < screens; ++step) {
    float phase = 0;
    for (std::size_t i = 0; i < screen.count; ++i)
      screen.host[i] = phase = 0.9F * phase + 0.1F * (Uniform(step * screen.count + i) - 0.5F);
    ForEach(screen.count, TurnPhase{light, screen.Up().data, width});
    transform();
    ForEach(screen.count, TurnPhase{light, nullptr, width});
    transform();
    beam.Down();
    for (unsigned i = 0; i < 2 * width; ++i) power += beam.host[i] * beam.host[i];
  }
  return power;
}
