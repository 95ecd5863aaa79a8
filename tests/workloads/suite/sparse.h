// A sparse solve.
#pragma once

#include <array>

#include "tests/workloads/suite/dense.h"

// Poisson's equation on a square, with four neighbours a row in a sparse matrix.
struct Multiply {
  const int* neighbours;
  const double* x;
  double* y;
  ANYWHERE void operator()(std::size_t row) const {
    double sum = 4 * x[row];
    for (std::size_t i = 4 * row; i < 4 * row + 4; ++i)
      sum -= neighbours[i] < 0 ? 0 : x[neighbours[i]];
    y[row] = sum;
  }
};

// A quotient, of numbers that the host has read or that are still on the device.
struct Quotient {
  double known;
  const double* above;
  const double* below;
  ANYWHERE double operator()() const { return above != nullptr ? *above / *below : known; }
};

struct Descend {
  double *x, *residual;
  const double *direction, *product;
  Quotient by;
  ANYWHERE void operator()(std::size_t i) const {
    x[i] += by() * direction[i];
    residual[i] -= by() * product[i];
  }
};

struct Turn {
  double* direction;
  const double* residual;
  Quotient by;
  ANYWHERE void operator()(std::size_t i) const {
    direction[i] = residual[i] + by() * direction[i];
  }
};

inline void Dot(unsigned count, const double* a, const double* b, double* result) {
  if (!on_cpu) return Require(cublasDdot(Blas(), static_cast<int>(count), a, 1, b, 1, result));
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (std::size_t i = 0; i < count; ++i) sum += a[i] * b[i];
  *result = sum;
}

// The host reads two dot products in every iteration. Batched, they stay on the device.
inline double ConjugateGradients(unsigned width, unsigned steps) {
  const unsigned size = width * width;
  Field<int> neighbours(std::size_t{4} * size);
  for (std::size_t i = 0; i < neighbours.count; ++i) {
    const std::size_t x = i / 4 % width + std::array{1, -1, 0, 0}[i % 4];
    const std::size_t y = i / 4 / width + std::array{0, 0, 1, -1}[i % 4];
    neighbours.host[i] = x < width && y < width ? static_cast<int>(y * width + x) : -1;
  }
  neighbours.Up();
  Field<double> x(size);
  Field<double> residual(size);
  Field<double> direction(size);
  Field<double> product(size);
  Field<double> dots(3);
  double* dot = batched ? dots.data : dots.host;
  if (batched) Require(cublasSetPointerMode(Blas(), CUBLAS_POINTER_MODE_DEVICE));
  const auto quotient = [&](unsigned above, unsigned below) {
    return batched ? Quotient{0, dot + above, dot + below}
                   : Quotient{dot[above] / dot[below], nullptr, nullptr};
  };
  for (unsigned step = 0; step < steps; ++step) {
    const unsigned now = step % 2;
    if (step % 1000 == 0) {  // a new right-hand side
      for (double* vector : {x.data, residual.data, direction.data})
        ForEach(size, FillRandomly<double>{vector, step});
      Dot(size, residual.data, residual.data, dot + now);
    }
    ForEach(size, Multiply{neighbours.data, direction.data, product.data});
    Dot(size, direction.data, product.data, dot + 2);
    ForEach(size, Descend{x.data, residual.data, direction.data, product.data, quotient(now, 2)});
    Dot(size, residual.data, residual.data, dot + 1 - now);
    ForEach(size, Turn{direction.data, residual.data, quotient(1 - now, now)});
  }
  return x.Down().Sum();
}
