// Statistical physics on a lattice.
#pragma once

#include "tests/workloads/suite/suite.h"

// Metropolis moves of one colour of a checkerboard, whose neighbours all have the other. No
// rounding enters, so the modes agree exactly.
struct FlipSpins {
  unsigned char* mine;
  const unsigned char* others;
  std::size_t row;
  std::uint32_t seed;
  ANYWHERE void operator()(std::size_t i) const {
    const int up = others[i] + others[i + 1] + others[i + row] + others[i + row + 1];
    const int alike = mine[i] != 0 ? up : 4 - up;
    const float draw = Uniform(seed + static_cast<std::uint32_t>(i));
    // The Boltzmann factors at a temperature of 2.
    const int flips = static_cast<int>(alike < 3) | (alike == 3 ? draw < 0.1353F : draw < 0.0183F);
    mine[i] ^= flips;
  }
};

// Ising's model, on a lattice that stays on the device. There is nothing to mend.
inline double Ising(unsigned width, unsigned sweeps) {
  const unsigned sites = width * width / 2;
  const unsigned row = width / 2;
  const unsigned rim = row + 1;  // of spins that stay up
  Field<unsigned char> spins(std::size_t{2} * (sites + rim));
  std::fill_n(spins.host, spins.count, 1);
  unsigned char* black = spins.Up().data;
  unsigned char* white = black + sites + rim;
  for (unsigned sweep = 0; sweep < sweeps; ++sweep) {
    ForEach(sites, FlipSpins{black + rim, white, row, 2 * sweep * (sites + 7919)});
    ForEach(sites, FlipSpins{white, black, row, (2 * sweep + 1) * (sites + 7919)});
  }
  return spins.Down().Sum();
}
