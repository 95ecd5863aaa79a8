// Molecular dynamics and docking.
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

inline constexpr std::size_t kMapWidth = 96;
inline constexpr std::size_t kPocketAtoms = 768;

// A helical ligand of 16 atoms feels the protein's bulk through a map, and its pocket atom by atom.
struct ScorePose {
  const float *map, *pocket, *poses;
  float* energies;
  ANYWHERE void operator()(std::size_t i) const {
    const auto cell = [](float at) { return static_cast<std::size_t>(at * (kMapWidth - 1)); };
    float energy = 0;
    for (int atom = 0; atom < 16; ++atom) {
      const float x = 0.2F + 0.6F * poses[4 * i] + 0.1F * cosf(atom + 6 * poses[4 * i + 3]);
      const float y = 0.2F + 0.6F * poses[4 * i + 1] + 0.1F * sinf(atom + 6 * poses[4 * i + 3]);
      const float z = 0.2F + 0.6F * poses[4 * i + 2] + 0.01F * atom;
      energy += map[(cell(z) * kMapWidth + cell(y)) * kMapWidth + cell(x)];
      for (const float* at = pocket; at < pocket + 3 * kPocketAtoms; at += 3) {
        const float3 to{at[0] - x, at[1] - y, at[2] - z};
        energy += 1e-3F / (0.01F + to.x * to.x + to.y * to.y + to.z * to.z);
      }
    }
    energies[i] = energy;
  }
};

// Each generation of poses is bred from the one before, and its scoring allocates and uploads the
// protein anew. Batched, the protein stays, and poses and scores are pinned.
inline double Docking(unsigned count, unsigned generations) {
  std::vector<float> protein(3 * kPocketAtoms + kMapWidth * kMapWidth * kMapWidth);
  for (std::size_t i = 0; i < protein.size(); ++i) protein[i] = Uniform(i);
  Field<float> poses(std::size_t{4} * count, batched ? Pinned::kYes : Pinned::kNo);
  Field<float> energies(count, batched ? Pinned::kYes : Pinned::kNo);
  poses.Randomise();
  float* pocket = protein.data();
  double sum = 0;
  for (unsigned generation = 0; generation < generations; ++generation) {
    if (!on_cpu && (!batched || generation == 0)) {
      pocket = OnDevice<float>(protein.size());
      Check(cudaMemcpy(pocket, protein.data(), protein.size() * sizeof(float),
                       cudaMemcpyHostToDevice));
    }
    ForEach(count, ScorePose{pocket + 3 * kPocketAtoms, pocket, poses.Up().data, energies.data});
    sum += energies.Down().Sum();
    if (!on_cpu && !batched) Release(pocket);
    for (std::size_t i = 0; i < poses.count; ++i) {
      const float kept = 0.5F / (1 + 0.01F * energies.host[i / 4]);
      poses.host[i] = kept * poses.host[i] + (1 - kept) * Uniform(generation * poses.count + i);
    }
  }
  return sum;
}
