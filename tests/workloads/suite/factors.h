// Iterated matrix factorisations: cuBLAS and cuSOLVER against OpenBLAS.
#pragma once

#include "tests/workloads/suite/dense.h"

// NOLINTNEXTLINE(readability-identifier-naming): LAPACK's name
extern "C" void dsyevd_(const char* job, const char* half, const int* order, double* matrix,
                        const int* stride, double* values, double* work, const int* work_size,
                        int* indices, const int* indices_size, int* info, std::size_t job_length,
                        std::size_t half_length);

// For small loops between calls of OpenBLAS, whose threads would fight with OpenMP's.
template <typename Body>
void OnOneCore(std::size_t count, Body body) {
  for (std::size_t i = 0; i < count; ++i) body(i);
}

// c = a b, where `a` may be transposed. In `gpu` mode it is a drop-in for the host's routine.
inline void Gemm(bool transposed, int rows, int columns, int inner, const float* a, const float* b,
                 float* c) {
  const int stride = transposed ? inner : rows;
  if (on_cpu) {
    return cblas_sgemm(CblasColMajor, transposed ? CblasTrans : CblasNoTrans, CblasNoTrans, rows,
                       columns, inner, 1, a, stride, b, inner, 0, c, rows);
  }
  const auto multiply = [&](const float* left, const float* right, float* product) {
    const float one = 1;
    const float zero = 0;
    Require(cublasSgemm(Blas(), transposed ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, rows, columns,
                        inner, &one, left, stride, right, inner, &zero, product, rows));
  };
  if (batched) return multiply(a, b, c);
  auto* left = OnDevice<float>(static_cast<std::size_t>(rows) * inner);
  auto* right = OnDevice<float>(static_cast<std::size_t>(inner) * columns);
  auto* product = OnDevice<float>(static_cast<std::size_t>(rows) * columns);
  Check(cudaMemcpy(left, a, sizeof(float) * rows * inner, cudaMemcpyHostToDevice));
  Check(cudaMemcpy(right, b, sizeof(float) * inner * columns, cudaMemcpyHostToDevice));
  multiply(left, right, product);
  Check(cudaMemcpy(c, product, sizeof(float) * rows * columns, cudaMemcpyDeviceToHost));
  for (float* memory : {left, right, product}) Release(memory);
}

struct Rescale {
  float* factor;
  const float *wanted, *got;
  ANYWHERE void operator()(std::size_t i) const {
    factor[i] = factor[i] * wanted[i] / got[i] + 1e-9F;
  }
};

// Non-negative factorisation, in which every product allocates, uploads, downloads and frees.
// Batched, all matrices stay on the device.
inline double Topics(unsigned order, unsigned steps) {
  constexpr int kRank = 64;
  const auto n = static_cast<int>(order);
  const std::size_t size = std::size_t{order} * kRank;
  Field<float> counts(std::size_t{order} * order);
  Field<float> factors(2 * size);
  Field<float> scratch(3 * size);
  const auto place = [](Field<float>& field) { return batched ? field.Up().data : field.host; };
  const float* table = place(counts.Randomise());
  float* mine = place(factors.Randomise(counts.count));
  float* other = mine + size;
  float* wanted = batched ? scratch.data : scratch.host;
  float* got = wanted + size;
  float* gram = got + size;
  for (unsigned half = 0; half < 2 * steps; ++half, std::swap(mine, other)) {
    Gemm(half % 2 == 1, n, kRank, n, table, other, wanted);
    Gemm(true, kRank, kRank, n, other, other, gram);
    Gemm(false, n, kRank, kRank, mine, gram, got);
    const Rescale rescale{mine, wanted, got};
    batched ? ForEach(size, rescale) : OnOneCore(size, rescale);
  }
  return (batched ? factors.Down() : factors).Sum();
}

// The lower half, for a disordered strip that is 16 sites wide.
struct FillHamiltonian {
  double* matrix;
  const double* density;
  unsigned sites;
  ANYWHERE void operator()(std::size_t i) const {
    const unsigned row = static_cast<unsigned>(i) % sites;
    const unsigned below = row - static_cast<unsigned>(i) / sites;
    const double hop = below == 1 || below == 16 ? -1 : 0;
    matrix[i] = below == 0 ? 4 * Uniform(row) + density[row] : hop;
  }
};

struct Occupy {
  const double* orbitals;
  double* density;
  std::size_t sites;
  ANYWHERE void operator()(std::size_t site) const {
    double sum = 0;
    for (std::size_t i = site; i < sites * sites / 2; i += sites) sum += orbitals[i] * orbitals[i];
    density[site] += 0.05 * (sum - density[site]);
  }
};

// A self-consistent field. Its matrix is small, but each needs the one before: no advice helps.
inline double MeanField(unsigned sites, unsigned steps) {
  const auto n = static_cast<int>(sites);
  const std::size_t size = std::size_t{sites} * sites;
  auto* matrix = Allocate<double>(size);
  Field<double> density(sites);
  Field<double> levels(sites);
  const int indices_size = 3 + 5 * n;
  int work_size = 1 + 6 * n + 2 * n * n;
  if (!on_cpu) {
    Require(cusolverDnDsyevd_bufferSize(Solver(), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER,
                                        n, matrix, n, levels.data, &work_size));
  }
  auto* work = Allocate<double>(work_size);
  auto* info = Allocate<int>(1 + indices_size);
  const FillHamiltonian fill{matrix, density.Randomise().Up().data, sites};
  const Occupy occupy{matrix, density.data, sites};
  for (unsigned step = 0; step < steps; ++step) {
    on_cpu ? OnOneCore(size, fill) : ForEach(size, fill);
    on_cpu ? dsyevd_("V", "L", &n, matrix, &n, levels.data, work, &work_size, info + 1,
                     &indices_size, info, 1, 1)
           : Require(cusolverDnDsyevd(Solver(), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, n,
                                      matrix, n, levels.data, work, work_size, info));
    on_cpu ? OnOneCore(sites, occupy) : ForEach(sites, occupy);
  }
  return levels.Down().host[sites - 1] - levels.host[0];
}
