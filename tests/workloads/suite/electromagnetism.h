// Charges and fields.
#pragma once

#include "tests/workloads/suite/suite.h"

inline constexpr int kPlasmaCells = 1024;

struct PushCharges {
  float *places, *speeds;
  const float* field;
  ANYWHERE void operator()(std::size_t i) const {
    speeds[i] += field[static_cast<int>(places[i]) % kPlasmaCells];
    const float place = places[i] + speeds[i];
    places[i] = place + (place < 0 ? kPlasmaCells : 0) - (place >= kPlasmaCells ? kPlasmaCells : 0);
  }
};

// Particles in cells. Only the push was ported, and it takes and returns all particles. Batched,
// just their places come down, into pinned memory, for the host to deposit their charge.
inline double Plasma(unsigned count, unsigned steps) {
  Field<float> places(count, batched ? Pinned::kYes : Pinned::kNo);
  Field<float> speeds(count);
  Field<float> field(kPlasmaCells);
  for (unsigned i = 0; i < count; ++i) {
    places.host[i] = kPlasmaCells * Uniform(i);
    speeds.host[i] = 2 * Uniform(count + i) - 1;
  }
  for (unsigned step = 0; step < steps; ++step) {
    std::vector<double> charge(kPlasmaCells);
    for (unsigned i = 0; i < count; ++i) {
      const auto cell = static_cast<unsigned>(places.host[i]);
      charge[cell % kPlasmaCells] += 1 - (places.host[i] - cell);
      charge[(cell + 1) % kPlasmaCells] += places.host[i] - cell;
    }
    double flux = 0;
    for (int cell = 0; cell < kPlasmaCells; ++cell)
      field.host[cell] = flux += 0.01 * (charge[cell] * kPlasmaCells / count - 1);
    const double mean = field.Sum() / kPlasmaCells;
    for (int cell = 0; cell < kPlasmaCells; ++cell) field.host[cell] -= mean;
    if (!batched || step == 0) {
      places.Up();
      speeds.Up();
    }
    ForEach(count, PushCharges{places.data, speeds.data, field.Up().data});
    places.Down();
    if (!batched || step + 1 == steps) speeds.Down();
  }
  double energy = 0;
  for (unsigned i = 0; i < count; ++i) energy += speeds.host[i] * speeds.host[i];
  return energy;
}

// Half a step of Yee's scheme in a plane, whose first and last rows are metal.
struct YeeStep {
  float *electric, *across, *along;
  std::size_t width;
  bool magnetic;
  ANYWHERE void operator()(std::size_t i) const {
    if (magnetic) {
      across[i] -= 0.5F * (electric[i + width] - electric[i]);
      along[i] += 0.5F * (electric[i + 1] - electric[i]);
    } else {
      const std::size_t at = i + width;
      electric[at] += 0.5F * (along[at] - along[at - 1] - across[at] + across[i]);
    }
  }
};

struct ReadProbes {
  const float* electric;
  float* readings;
  std::size_t apart;
  ANYWHERE void operator()(std::size_t i) const { readings[i] = electric[(i + 1) * apart]; }
};

// A ringing cavity, whose twelve probes are each copied out at every step. Batched, a kernel logs
// them on the device.
inline double Cavity(unsigned width, unsigned steps) {
  constexpr std::size_t kProbes = 12;
  const std::size_t cells = std::size_t{width} * width;
  const std::size_t apart = cells / (kProbes + 1);
  Field<float> fields(3 * cells);
  Field<float> log(kProbes * steps);
  std::fill_n(fields.host, fields.count, 0);
  for (std::size_t i = width; i < cells - width; ++i) fields.host[i] = Uniform(i) - 0.5F;
  float* electric = fields.Up().data;
  for (std::size_t at = 0; at < log.count; at += kProbes) {
    ForEach(cells - width, YeeStep{electric, electric + cells, electric + 2 * cells, width, true});
    ForEach(cells - width - width,
            YeeStep{electric, electric + cells, electric + 2 * cells, width, false});
    if (batched || on_cpu) {
      ForEach(kProbes, ReadProbes{electric, log.data + at, apart});
      continue;
    }
    for (std::size_t i = 0; i < kProbes; ++i) {
      Check(cudaMemcpy(log.host + at + i, electric + (i + 1) * apart, sizeof(float),
                       cudaMemcpyDeviceToHost));
    }
  }
  if (batched) log.Down();
  double power = 0;
  for (std::size_t i = 0; i < log.count; ++i) power += log.host[i] * log.host[i];
  return power;
}
