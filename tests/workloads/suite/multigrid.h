// An implicit solver by multigrid.
#pragma once

#include "tests/workloads/suite/suite.h"

// (4 + mass) u - the four neighbours of u = load, on a periodic square 2^bits wide.
struct Level {
  double *u, *load;
  unsigned bits;
  double mass;
  ANYWHERE unsigned Size() const { return 1U << 2 * bits; }
  ANYWHERE double Residual(unsigned i) const {
    const unsigned row = 1U << bits;
    const auto at = [&](unsigned cell) { return u[cell & (Size() - 1)]; };
    const auto beside = [&](unsigned cell) { return u[(i & ~(row - 1)) | (cell & (row - 1))]; };
    return load[i] - (4 + mass) * u[i] + beside(i - 1) + beside(i + 1) + at(i - row) + at(i + row);
  }
};

struct Smooth {
  Level level;
  double* next;
  ANYWHERE void operator()(std::size_t i) const {
    next[i] = level.u[i] + 0.8 / (4 + level.mass) * level.Residual(i);
  }
};

struct Restrict {
  Level fine, coarse;
  ANYWHERE void operator()(std::size_t i) const {
    const unsigned row = 1U << fine.bits;
    const unsigned at = 2 * (i >> coarse.bits) * row + (2 * i & (row - 1));
    coarse.u[i] = 0;
    coarse.load[i] = 0.5 * (fine.Residual(at) + fine.Residual(at + 1) + fine.Residual(at + row) +
                            fine.Residual(at + row + 1));
  }
};

struct Prolong {
  Level fine, coarse;
  ANYWHERE void operator()(std::size_t i) const {
    const std::size_t column = i & ((1U << fine.bits) - 1);
    fine.u[i] += coarse.u[(i >> (fine.bits + 1) << coarse.bits) + column / 2];
  }
};

struct Warm {
  Level level;
  ANYWHERE void operator()(std::size_t i) const {
    level.load[i] = level.mass * (level.u[i] + Uniform(i));
  }
};

// Takes its scratch space from `arena` if there is one.
inline void VCycle(const Level& level, double* space, cudaStream_t stream) {
  const std::size_t size = level.Size();
  const auto run = [&](unsigned count, auto body) {
    ForEach(count, body, stream);
    if (!batched) Wait();
  };
  double* scratch = space != nullptr ? space : Allocate<double>(size * 3 / 2);
  const auto smooth_twice = [&] {
    run(size, Smooth{level, scratch});
    run(size, Smooth{{scratch, level.load, level.bits, level.mass}, level.u});
  };
  smooth_twice();
  if (level.bits > 2) {
    const Level coarse{scratch + size, scratch + size * 5 / 4, level.bits - 1, 2 * level.mass};
    run(size / 4, Restrict{level, coarse});
    VCycle(coarse, space != nullptr ? space + size * 3 / 2 : nullptr, stream);
    run(size, Prolong{level, coarse});
    smooth_twice();
  }
  if (space == nullptr) Release(scratch);
}

// A heated plate, with one V-cycle a step. Each level allocates its scratch space and waits for
// every kernel. Batched, a step is one graph over space that is kept.
inline double Multigrid(unsigned bits, unsigned steps) {
  Field<double> plate(std::size_t{1} << 2 * bits);
  const Level top{plate.Randomise().Up().data, Allocate<double>(plate.count), bits, 0.01};
  double* space = batched ? Allocate<double>(2 * plate.count) : nullptr;
  Wait();
  cudaStream_t stream = batched ? NewStream() : nullptr;
  const auto advance = [&] {
    ForEach(plate.count, Warm{top}, stream);
    VCycle(top, space, stream);
  };
  cudaGraphExec_t graph = batched ? Capture(stream, advance) : nullptr;
  for (unsigned step = 0; step < steps; ++step)
    batched ? Check(cudaGraphLaunch(graph, stream)) : advance();
  Wait();
  return plate.Down().Sum();
}
