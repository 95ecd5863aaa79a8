// Programs whose time goes into kernels.
#pragma once

#include "tests/workloads/suite/suite.h"

struct PricePath {
  float* payoff;
  unsigned steps;
  ANYWHERE void operator()(std::size_t path) const {
    float price = 100;
    float mean = 0;
    for (unsigned step = 0; step < steps; ++step) {
      const auto draw = static_cast<std::uint32_t>(2 * (path * steps + step));
      const float normal =
          sqrtf(-2 * logf(1 - Uniform(draw))) * cosf(6.2831853F * Uniform(draw + 1));
      price *= expf(1e-4F + 0.01F * normal);
      mean += price / static_cast<float>(steps);
    }
    payoff[path] = fmaxf(mean - 100, 0);
  }
};

// An Asian option, by Monte Carlo. There is nothing to mend.
inline double MonteCarlo(unsigned paths, unsigned steps) {
  Field<float> payoff(paths);
  ForEach(paths, PricePath{payoff.data, steps});
  return payoff.Down().Sum() / paths;
}

struct Grow {
  double* cells;
  unsigned steps;
  ANYWHERE void operator()(std::size_t i) const {
    double prey = 0.5 + cells[i];
    double hunters = 0.5;
    for (unsigned step = 0; step < steps; ++step) {
      prey += 1e-4 * prey * (1 - hunters);
      hunters += 1e-4 * hunters * (prey - 1);
    }
    cells[i] = prey + hunters;
  }
};

// Small independent simulations, one kernel of one block after another. Batched, they are one grid.
inline double Ensemble(unsigned members, unsigned steps) {
  Field<double> cells(std::size_t{members} * kBlockThreads);
  cells.Randomise().Up();
  const std::size_t at_once = batched ? cells.count : kBlockThreads;
  for (std::size_t at = 0; at < cells.count; at += at_once) {
    ForEach(at_once, Grow{cells.data + at, steps});
  }
  return cells.Down().Sum();
}
