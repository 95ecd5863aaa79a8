// Classical and quantum spins.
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

// Turns one qubit about the x axis.
struct TurnQubit {
  float2* amplitudes;
  std::size_t bit;
  float cosine, sine;
  ANYWHERE void operator()(std::size_t pair) const {
    const std::size_t low = 2 * pair - (pair & (bit - 1));
    const float2 a = amplitudes[low];
    const float2 b = amplitudes[low + bit];
    amplitudes[low] = {cosine * a.x + sine * b.y, cosine * a.y - sine * b.x};
    amplitudes[low + bit] = {cosine * b.x + sine * a.y, cosine * b.y - sine * a.x};
  }
};

// A state vector that stays on the device. There is nothing to mend.
inline double Circuit(unsigned qubits, unsigned gates) {
  auto* state = Allocate<float>(std::size_t{2} << qubits);
  ForEach(2U << qubits, FillRandomly<float>{state, 0});
  for (unsigned gate = 0; gate < gates; ++gate) {
    const float angle = Uniform(gate);
    ForEach(1U << (qubits - 1),
            TurnQubit{reinterpret_cast<float2*>(state), std::size_t{1} << gate % qubits,
                      std::cos(angle), std::sin(angle)});
  }
  Field<float> first(4096);
  (on_cpu ? first.host : first.data) = state;
  first.Down();
  double weight = 0;
  for (std::size_t i = 0; i < first.count; ++i) weight += first.host[i] * first.host[i];
  return weight;
}
