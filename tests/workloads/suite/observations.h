// Programs that reduce an instrument's data.
#pragma once

#include "tests/workloads/suite/suite.h"

inline constexpr std::size_t kBins = 64;
inline constexpr std::size_t kSliceEvents = 16;

// Each slice of the events has its own histogram, so that no two threads share a counter.
struct BinEvents {
  const float* energies;
  unsigned* counts;
  ANYWHERE void operator()(std::size_t slice) const {
    for (std::size_t i = slice * kSliceEvents; i < (slice + 1) * kSliceEvents; ++i)
      ++counts[slice * kBins + static_cast<int>(fminf(energies[i], kBins - 1))];
  }
};

// One core parses each run's text, and the GPU bins it. No change to the copies or launches helps.
inline double Histogram(unsigned events, unsigned runs) {
  std::string text;
  for (unsigned i = 0; i < events; ++i) text += std::to_string(-8 * std::log(1 - Uniform(i))) + ' ';
  Field<float> energies(events, Pinned::kYes);
  Field<unsigned> counts(events / kSliceEvents * kBins);
  std::fill_n(counts.host, counts.count, 0);
  counts.Up();
  for (unsigned run = 0; run < runs; ++run) {
    char* at = text.data();
    for (unsigned i = 0; i < events; ++i)
      energies.host[i] = std::strtof(at, &at) * (1 + 1e-3F * run);
    ForEach(events / kSliceEvents, BinEvents{energies.Up().data, counts.data});
  }
  counts.Down();
  double moment = 0;
  for (std::size_t i = 0; i < counts.count; ++i) moment += 1.0 * counts.host[i] * (i % kBins);
  return moment;
}

inline constexpr std::size_t kVisits = 128;
inline constexpr std::size_t kFrequencies = 512;

struct Periodogram {
  const float2* visits;  // time and brightness
  float* powers;
  ANYWHERE void operator()(std::size_t i) const {
    const float2* curve = visits + i / kFrequencies * kVisits;
    const float frequency = 0.1F * static_cast<float>(i % kFrequencies + 1);
    float real = 0;
    float imaginary = 0;
    for (std::size_t visit = 0; visit < kVisits; ++visit) {
      real += curve[visit].y * cosf(frequency * curve[visit].x);
      imaginary += curve[visit].y * sinf(frequency * curve[visit].x);
    }
    powers[i] = real * real + imaginary * imaginary;
  }
};

// Each star's light curve is searched for periods alone, by two blocks. Batched, `group` stars go
// together, in pinned memory.
inline double LightCurves(unsigned group, unsigned stars) {
  const unsigned together = batched ? group : 1;
  Field<float2> visits(together * kVisits, batched ? Pinned::kYes : Pinned::kNo);
  Field<float> powers(together * kFrequencies, batched ? Pinned::kYes : Pinned::kNo);
  double sum = 0;
  for (unsigned star = 0; star < stars; star += together) {
    for (std::size_t i = 0; i < visits.count; ++i) {
      const std::uint32_t draw = 2 * (star * kVisits + i);
      visits.host[i] = {(i % kVisits + Uniform(draw)) / kVisits, Uniform(draw + 1) - 0.5F};
    }
    ForEach(powers.count, Periodogram{visits.Up().data, powers.data});
    powers.Down();
    for (std::size_t at = 0; at < powers.count; at += kFrequencies)
      sum += *std::max_element(powers.host + at, powers.host + at + kFrequencies);
  }
  return sum;
}

inline constexpr std::size_t kBlockSamples = 1024;

// A resonator, whose state carries over from one block to the next.
struct BandPower {
  const float* samples;
  float3* states;  // the last two outputs, and the running power
  ANYWHERE void operator()(std::size_t electrode) const {
    float3 state = states[electrode];
    for (std::size_t i = 0; i < kBlockSamples; ++i) {
      const float out =
          samples[electrode * kBlockSamples + i] - 0.5F - 0.8F * state.y + 1.2F * state.x;
      state = {out, state.x, 0.9999F * state.z + out * out};
    }
    states[electrode] = state;
  }
};

// A recording streams through two pinned buffers, in which a few new samples stand for acquisition.
// Copies and kernels take turns. Batched, a block goes up while the one before is filtered.
inline double Electrodes(unsigned count, unsigned blocks) {
  Field<float> block(count * kBlockSamples, Pinned::kYes);
  Field<float> other(block.count, Pinned::kYes);
  Field<float3> states(count);
  block.Randomise();
  other.Randomise(block.count);
  std::fill_n(states.host, count, float3{0, 0, 0});
  states.Up();
  cudaStream_t input = batched ? NewStream() : nullptr;
  for (unsigned step = 0; step < blocks; ++step, std::swap(block, other)) {
    for (std::size_t i = step % 4099; i < block.count; i += 4099) block.host[i] = Uniform(step + i);
    if (batched) {
      Check(cudaMemcpyAsync(block.data, block.host, block.count * sizeof(float),
                            cudaMemcpyHostToDevice, input));
      Wait();
    } else {
      block.Up();
    }
    ForEach(count, BandPower{block.data, states.data});
  }
  states.Down();
  double power = 0;
  for (unsigned i = 0; i < count; ++i) power += states.host[i].z;
  return power;
}
