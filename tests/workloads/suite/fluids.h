// Fluid flow.
#pragma once

#include "tests/workloads/suite/suite.h"

// D2Q9 with one relaxation time. The lattice wraps as a helix, and stores one direction at a time.
struct StreamAndCollide {
  const float* now;
  float* next;
  int width;
  ANYWHERE float Arriving(int cell, int way) const {
    const int cells = width * width;
    const int from = cell - (way % 3 - 1) - (way / 3 - 1) * width;
    return now[way * cells + from + (from < 0 ? cells : 0) - (from >= cells ? cells : 0)];
  }
  ANYWHERE void operator()(std::size_t i) const {
    const auto cell = static_cast<int>(i);
    float density = 0;
    float x = 0;
    float y = 0;
    for (int way = 0; way < 9; ++way) {
      const int up = way / 3 - 1;
      density += Arriving(cell, way);
      x += Arriving(cell, way) * (way % 3 - 1);
      y += Arriving(cell, way) * up;
    }
    x /= density;
    y /= density;
    for (int way = 0; way < 9; ++way) {
      const int up = way / 3 - 1;
      const float along = 3 * (x * (way % 3 - 1) + y * up);
      const float weight = (way % 3 == 1 ? 4.0F : 1.0F) * (up == 0 ? 4.0F : 1.0F) / 36;
      const float calm = weight * density * (1 + along * (1 + along / 2) - 1.5F * (x * x + y * y));
      next[way * width * width + cell] = 0.2F * Arriving(cell, way) + 0.8F * calm;
    }
  }
};

struct DriveBelt {
  float *west, *east;
  ANYWHERE void operator()(std::size_t i) const {
    west[i] -= 1e-3F;
    east[i] += 1e-3F;
  }
};

// The boundary condition was left on the host, and the lattice comes down for it at every fourth
// step. Batched, it is a kernel.
inline double LatticeBoltzmann(unsigned width, unsigned steps) {
  const std::size_t cells = std::size_t{width} * width;
  Field<float> lattice(9 * cells);
  auto* spare = Allocate<float>(lattice.count);
  std::fill_n(lattice.host, lattice.count, 1.0F / 9);
  lattice.Up();
  for (unsigned step = 0; step < steps; step += 4) {
    if (batched) {
      ForEach(width, DriveBelt{lattice.data + 3 * cells, lattice.data + 5 * cells});
    } else {
      const DriveBelt drive{lattice.Down().host + 3 * cells, lattice.host + 5 * cells};
      for (unsigned i = 0; i < width; ++i) drive(i);
      lattice.Up();
    }
    for (int pair = 0; pair < 2; ++pair) {
      ForEach(cells, StreamAndCollide{lattice.data, spare, static_cast<int>(width)});
      ForEach(cells, StreamAndCollide{spare, lattice.data, static_cast<int>(width)});
    }
  }
  return lattice.Down().host[5 * cells + width];
}

// A patch is a row of ghost cells and 32 rows of its own.
inline constexpr std::size_t kPatchWidth = 32;
inline constexpr std::size_t kPatchCells = kPatchWidth * kPatchWidth;
inline constexpr std::size_t kPatchValues = kPatchCells + kPatchWidth;

struct FillGhosts {
  float* values;
  ANYWHERE void operator()(std::size_t i) const {
    float* last = values + i / kPatchWidth * kPatchValues + kPatchCells + i % kPatchWidth;
    last[kPatchWidth] = *last;
  }
};

// Burgers's equation, upwind.
struct Steepen {
  const float* now;
  float* next;
  ANYWHERE void operator()(std::size_t i) const {
    const std::size_t at = i + (i / kPatchCells + 1) * kPatchWidth;
    const float west = now[at - i % kPatchWidth + (i + kPatchWidth - 1) % kPatchWidth];
    const float south = now[at - kPatchWidth];
    next[at] = now[at] - 0.1F * (2 * now[at] * now[at] - west * west - south * south);
  }
};

// A block-structured mesh, in which each patch has its own ghost copy and launch. Batched, one
// kernel fills all ghosts and one advances all patches.
inline double Patches(unsigned count, unsigned steps) {
  Field<float> now(count * kPatchValues);
  Field<float> next(now.count);
  now.Randomise().Up();
  next.Randomise().Up();
  for (unsigned step = 0; step < steps; ++step, std::swap(now, next)) {
    if (batched) {
      ForEach((count - 1) * kPatchWidth, FillGhosts{now.data});
      ForEach(count * kPatchCells, Steepen{now.data, next.data});
      continue;
    }
    for (std::size_t at = 0; at < now.count; at += kPatchValues) {
      float* patch = now.data + at;
      if (at > 0 && on_cpu) std::copy_n(patch - kPatchWidth, kPatchWidth, patch);
      if (at > 0 && !on_cpu) {
        Check(cudaMemcpy(patch, patch - kPatchWidth, kPatchWidth * sizeof(float),
                         cudaMemcpyDeviceToDevice));
      }
      ForEach(kPatchCells, Steepen{patch, next.data + at});
    }
  }
  return now.Down().Sum();
}
