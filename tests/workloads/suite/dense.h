// Dense linear algebra: cuBLAS and cuSOLVER against OpenBLAS.
#pragma once

#include <cblas.h>
#include <cublas_v2.h>
#include <cusolverDn.h>

#include "tests/workloads/suite/suite.h"

// NOLINTNEXTLINE(readability-identifier-naming): LAPACK's name
extern "C" void dpotrf_(const char* half, const int* order, double* matrix, const int* stride,
                        int* info, std::size_t half_length);

// For the status of any CUDA library.
inline void Require(int status) { Check(status == 0 ? cudaSuccess : cudaErrorUnknown); }

inline cublasHandle_t Blas() {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) Require(cublasCreate(&handle));
  return handle;
}

inline cusolverDnHandle_t Solver() {
  static cusolverDnHandle_t handle = nullptr;
  if (handle == nullptr) Require(cusolverDnCreate(&handle));
  return handle;
}

// Squares each of `count` matrices, and scales it by 2 / order.
inline void Square(int order, int count, const float* factor, float* product) {
  const float scale = 2.0F / static_cast<float>(order);
  const float zero = 0;
  const int size = order * order;
  if (on_cpu) {
    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, order, order, order, scale, factor,
                order, factor, order, zero, product, order);
  } else {
    Require(cublasSgemmStridedBatched(Blas(), CUBLAS_OP_N, CUBLAS_OP_N, order, order, order, &scale,
                                      factor, order, size, factor, order, size, &zero, product,
                                      order, size, count));
  }
}

// On data that stays on the device. There is nothing to mend.
inline double LargeProducts(unsigned order, unsigned steps) {
  float* factor = Allocate<float>(std::size_t{order} * order);
  float* product = Allocate<float>(std::size_t{order} * order);
  ForEach(order * order, FillRandomly<float>{factor, 0});
  for (unsigned step = 0; step < steps; ++step) {
    Square(static_cast<int>(order), 1, factor, product);
    std::swap(factor, product);
  }
  Field<float> column(order);
  (on_cpu ? column.host : column.data) = factor;
  return column.Down().Sum();
}

// Each is made on the host and goes to the GPU alone. Batched, 500 go together.
inline double SmallProducts(unsigned order, unsigned steps) {
  const unsigned together = batched ? 500 : 1;
  const std::size_t size = std::size_t{order} * order;
  Field<float> factors(together * size);
  Field<float> products(factors.count);
  double sum = 0;
  for (unsigned step = 0; step < steps; step += together) {
    factors.Randomise(step * size).Up();
    Square(static_cast<int>(order), static_cast<int>(together), factors.data, products.data);
    products.Down();
    for (std::size_t at = 0; at < products.count; at += size) sum += products.host[at];
  }
  return sum;
}

// Its lower half is that of a positive definite matrix.
struct FillDominant {
  double* matrix;
  unsigned order;
  std::uint32_t seed;
  ANYWHERE void operator()(std::size_t i) const {
    matrix[i] = Uniform(seed + i) + (static_cast<unsigned>(i) % (order + 1) == 0 ? order : 0.0);
  }
};

inline void Cholesky(int order, double* matrix) {
  int size = 0;
  if (on_cpu) return dpotrf_("L", &order, matrix, &order, &size, 1);
  Require(
      cusolverDnDpotrf_bufferSize(Solver(), CUBLAS_FILL_MODE_LOWER, order, matrix, order, &size));
  static auto* const work = OnDevice<double>(size + 1);
  static auto* const info = OnDevice<int>(1);
  Require(
      cusolverDnDpotrf(Solver(), CUBLAS_FILL_MODE_LOWER, order, matrix, order, work, size, info));
}

// There is nothing to mend.
inline double LargeCholesky(unsigned order, unsigned steps) {
  auto* matrix = Allocate<double>(std::size_t{order} * order);
  for (unsigned step = 0; step < steps; ++step) {
    ForEach(order * order, FillDominant{matrix, order, step});
    Cholesky(static_cast<int>(order), matrix);
  }
  Field<double> column(order);
  (on_cpu ? column.host : column.data) = matrix + std::size_t{order} * (order - 1);
  return column.Down().host[order - 1];
}

// Each is made on the host and goes to the GPU alone. Batched, 500 go together.
inline double SmallCholesky(unsigned order, unsigned steps) {
  const unsigned together = batched ? 500 : 1;
  const std::size_t size = std::size_t{order} * order;
  const auto width = static_cast<int>(order);
  Field<double> matrices(together * size);
  Field<double*> starts(together);
  Field<int> infos(together);
  for (unsigned i = 0; i < together; ++i) starts.host[i] = matrices.data + i * size;
  starts.Up();
  double sum = 0;
  for (unsigned step = 0; step < steps; step += together) {
    for (unsigned i = 0; i < together; ++i) {
      const FillDominant fill{matrices.host + i * size, order, step + i};
      for (std::size_t at = 0; at < size; ++at) fill(at);
    }
    matrices.Up();
    if (batched) {
      Require(cusolverDnDpotrfBatched(Solver(), CUBLAS_FILL_MODE_LOWER, width, starts.data, width,
                                      infos.data, static_cast<int>(together)));
    } else {
      Cholesky(width, matrices.data);
    }
    matrices.Down();
    for (std::size_t end = size; end <= matrices.count; end += size) sum += matrices.host[end - 1];
  }
  return sum;
}
