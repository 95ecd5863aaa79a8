// State estimation: cuBLAS against OpenBLAS.
#pragma once

#include "tests/workloads/suite/dense.h"

// A square matrix times `columns` columns, or times the transpose of another square one.
inline void Product(int order, int columns, const double* a, const double* b, bool transposed,
                    double* product) {
  const double one = 1;
  const double zero = 0;
  if (on_cpu) {
    cblas_dgemm(CblasColMajor, CblasNoTrans, transposed ? CblasTrans : CblasNoTrans, order, columns,
                order, one, a, order, b, order, zero, product, order);
  } else {
    Require(cublasDgemm(Blas(), CUBLAS_OP_N, transposed ? CUBLAS_OP_T : CUBLAS_OP_N, order, columns,
                        order, &one, a, order, b, order, &zero, product, order));
  }
}

// Takes in a reading of the first state. A belief is a covariance with the mean as one more column.
// Both noises have a variance of 1.
struct Correct {
  const double *covariance, *mean, *reading;
  double *belief, *estimate;
  unsigned order;
  ANYWHERE double Prior(unsigned row, unsigned column) const {
    return covariance[column * order + row] + (row == column ? 1 : 0);
  }
  ANYWHERE void operator()(std::size_t i) const {
    const unsigned row = static_cast<unsigned>(i) % order;
    const unsigned column = static_cast<unsigned>(i) / order;
    const double gain = Prior(row, 0) / (Prior(0, 0) + 1);
    belief[i] = column < order ? Prior(row, column) - gain * Prior(0, column)
                               : mean[row] + gain * (*reading - mean[0]);
    if (column == order && row == 0) *estimate = belief[i];
  }
};

// A small Kalman filter, to which each reading goes alone, as each estimate comes back. Batched,
// 200 steps are one graph between two copies.
inline double Kalman(unsigned order, unsigned steps) {
  const auto n = static_cast<int>(order);
  const std::size_t size = std::size_t{order} * order;
  Field<double> motion(size);
  Field<double> belief(size + order);
  Field<double> readings(batched ? 200 : 1);
  Field<double> estimates(readings.count);
  auto* moved = Allocate<double>(belief.count);
  auto* prior = Allocate<double>(size);
  for (std::size_t i = 0; i < size; ++i)
    motion.host[i] = (i % (order + 1) == 0 ? 0.7 : 0) + (Uniform(i) - 0.5) / order;
  std::fill_n(belief.host, belief.count, 0);
  motion.Up();
  belief.Up();
  Wait();
  cudaStream_t stream = batched ? NewStream() : nullptr;
  const auto predict = [&] {
    Product(n, n + 1, motion.data, belief.data, false, moved);
    Product(n, n, moved, motion.data, true, prior);
  };
  const auto filter = [&] {
    for (std::size_t i = 0; i < readings.count; ++i) {
      predict();
      const Correct correct{prior,       moved + size,       readings.data + i,
                            belief.data, estimates.data + i, order};
      ForEach(belief.count, correct, stream);
    }
  };
  if (batched) {  // so that cuBLAS has nothing to set up during the capture
    constexpr std::size_t kWorkspaceBytes = 32 << 20;
    Require(cublasSetStream(Blas(), stream));
    Require(cublasSetWorkspace(Blas(), OnDevice<char>(kWorkspaceBytes), kWorkspaceBytes));
    predict();
  }
  cudaGraphExec_t graph = batched ? Capture(stream, filter) : nullptr;
  double sum = 0;
  for (unsigned step = 0; step < steps; step += readings.count) {
    readings.Randomise(step).Up();
    if (batched) Wait();
    batched ? Check(cudaGraphLaunch(graph, stream)) : filter();
    if (batched) Wait();
    sum += estimates.Down().Sum();
  }
  return sum;
}
