// A weather model.
#pragma once

#include "tests/workloads/suite/suite.h"

inline constexpr std::size_t kAirLayers = 64;

// Long waves rise through a column in four bands. The arrays hold one layer after another.
struct Radiate {
  const float *warmth, *pressure, *vapour, *ozone;
  float* heating;
  std::size_t columns;
  ANYWHERE void operator()(std::size_t column) const {
    float4 flux{1, 1, 1, 1};
    for (std::size_t i = column; i < kAirLayers * columns; i += columns) {
      const float glow = warmth[i] * warmth[i] * warmth[i] * warmth[i];
      const auto absorb = [&](float& band, float wet, float dry) {
        const float taken =
            (band - glow) * (1 - expf(-pressure[i] * (wet * vapour[i] + dry * ozone[i])));
        band -= taken;
        return taken;
      };
      heating[i] = absorb(flux.x, 1, 0) + absorb(flux.y, 0.1F, 0.1F) + absorb(flux.z, 0, 1) +
                   absorb(flux.w, 0.01F, 0.02F);
    }
  }
};

// The dynamics run on the host's cores, and each call of the radiation copies all its arguments.
// Batched, the three that never change stay, and the other two are pinned.
inline double Radiation(unsigned columns, unsigned steps) {
  Field<float> warmth(kAirLayers * columns, batched ? Pinned::kYes : Pinned::kNo);
  Field<float> heating(warmth.count, batched ? Pinned::kYes : Pinned::kNo);
  Field<float> pressure(warmth.count);
  Field<float> vapour(warmth.count);
  Field<float> ozone(warmth.count);
  std::uint32_t seed = 0;
  for (Field<float>* field : {&warmth, &pressure, &vapour, &ozone})
    field->Randomise(seed += warmth.count);
  for (unsigned step = 0; step < steps; ++step) {
    if (!batched || step == 0) {
      for (Field<float>* field : {&pressure, &vapour, &ozone}) field->Up();
    }
    ForEach(columns, Radiate{warmth.Up().data, pressure.data, vapour.data, ozone.data, heating.data,
                             columns});
    heating.Down();
#pragma omp parallel for
    for (std::size_t layer = 0; layer < kAirLayers; ++layer) {
      float upwind = warmth.host[(layer + 1) * columns - 1];
      for (std::size_t i = layer * columns; i < (layer + 1) * columns; ++i) {
        const float here = warmth.host[i];
        const float exner = std::pow(0.5F + 0.5F * pressure.host[i], 0.286F);
        warmth.host[i] += 0.3F * (upwind - here) + 0.01F * heating.host[i] / exner;
        upwind = here;
      }
    }
  }
  return warmth.Sum();
}
