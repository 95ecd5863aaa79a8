// Molecular dynamics.
#pragma once

#include "tests/workloads/suite/suite.h"

// Bonds to the 26 neighbours in a cubic crystal, which wraps as a helix of 13 by 13 atoms.
struct PullBonds {
  const float3* shifts;
  float3* forces;
  unsigned mask;
  ANYWHERE void operator()(std::size_t i) const {
    float3 force{0, 0, 0};
    for (int bond = 0; bond < 27; ++bond) {
      if (bond == 13) continue;
      const int3 to{bond % 3 - 1, bond / 3 % 3 - 1, bond / 9 - 1};
      const float3 other = shifts[(static_cast<int>(i) + to.x + 13 * to.y + 169 * to.z) & mask];
      const float x = to.x + other.x - shifts[i].x;
      const float y = to.y + other.y - shifts[i].y;
      const float z = to.z + other.z - shifts[i].z;
      const float pull =
          1 - sqrtf((to.x * to.x + to.y * to.y + to.z * to.z) / (x * x + y * y + z * z));
      force = {force.x + pull * x, force.y + pull * y, force.z + pull * z};
    }
    forces[i] = force;
  }
};

// Langevin's thermostat, whose friction also makes the crystal forget rounding errors.
struct MoveAtoms {
  float3 *shifts, *speeds;
  const float3* forces;
  std::uint32_t* draws;
  float* tracer;
  ANYWHERE void operator()(std::size_t i) const {
    const auto move = [&](float& shift, float& speed, float force) {
      speed = 0.95F * speed + 0.05F * force + 0.02F * (Uniform(draws[i]++) - 0.5F);
      shift += 0.05F * speed;
      return speed * speed;
    };
    float energy = move(shifts[i].x, speeds[i].x, forces[i].x);
    energy += move(shifts[i].y, speeds[i].y, forces[i].y);
    energy += move(shifts[i].z, speeds[i].z, forces[i].z);
    if (i == 0) *tracer = energy;
  }
};

// A small crystal, of a power of two of atoms. The host logs one atom's energy at every step.
// Batched, 200 steps are one graph, and their log is one copy.
inline double Crystal(unsigned atoms, unsigned steps) {
  Field<float3> state(std::size_t{3} * atoms);
  Field<std::uint32_t> draws(atoms);
  Field<float> energies(batched ? 200 : 1);
  std::fill_n(state.host, state.count, float3{0, 0, 0});
  for (unsigned i = 0; i < atoms; ++i) draws.host[i] = i * 1000003;
  float3* shifts = state.Up().data;
  float3* speeds = shifts + atoms;
  float3* forces = speeds + atoms;
  draws.Up();
  Wait();
  cudaStream_t stream = batched ? NewStream() : nullptr;
  const auto advance = [&] {
    for (std::size_t i = 0; i < energies.count; ++i) {
      ForEach(atoms, PullBonds{shifts, forces, atoms - 1}, stream);
      ForEach(atoms, MoveAtoms{shifts, speeds, forces, draws.data, energies.data + i}, stream);
    }
  };
  cudaGraphExec_t graph = batched ? Capture(stream, advance) : nullptr;
  double sum = 0;
  for (unsigned step = 0; step < steps; step += energies.count) {
    batched ? Check(cudaGraphLaunch(graph, stream)) : advance();
    if (batched) Wait();
    sum += energies.Down().Sum();
  }
  return sum;
}
