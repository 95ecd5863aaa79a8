// Programs whose kernels branch, gather at random, or follow one another.
#pragma once

#include "tests/workloads/suite/suite.h"

struct Escape {
  float* image;
  unsigned width, limit;
  ANYWHERE void operator()(std::size_t i) const {
    const auto row = static_cast<unsigned>(i) / width;
    const float real = 3.0F * static_cast<float>(i % width) / static_cast<float>(width) - 2;
    const float imaginary =
        3.0F * static_cast<float>(row * 61 % width) / static_cast<float>(width) - 1.5F;
    float x = 0;
    float y = 0;
    unsigned round = 0;
    for (; round < limit && x * x + y * y < 4; ++round) {
      const float next = x * x - y * y + real;
      y = 2 * x * y + imaginary;
      x = next;
    }
    image[i] = static_cast<float>(round);
  }
};

// Its rows are interleaved, so that the cores have equal shares. There is nothing to mend.
inline double Mandelbrot(unsigned width, unsigned limit) {
  Field<float> image(std::size_t{width} * width);
  ForEach(image.count, Escape{image.data, width, limit});
  return image.Down().Sum();
}

inline constexpr std::size_t kLinks = 8;

struct Link {
  unsigned* links;
  unsigned pages;
  ANYWHERE void operator()(std::size_t i) const {
    links[i] = static_cast<unsigned>(static_cast<double>(Uniform(i)) * pages);
  }
};

struct Rank {
  const unsigned* links;
  const float* now;
  float* next;
  ANYWHERE void operator()(std::size_t page) const {
    float sum = 0;
    for (std::size_t i = 0; i < kLinks; ++i) sum += now[links[page * kLinks + i]];
    next[page] = 0.15F + 0.85F * sum / kLinks;
  }
};

// On a random graph that stays on the device. There is nothing to mend.
inline double PageRank(unsigned pages, unsigned steps) {
  auto* links = Allocate<unsigned>(pages * kLinks);
  auto* spare = Allocate<float>(pages);
  Field<float> ranks(pages);
  ForEach(pages * kLinks, Link{links, pages});
  ForEach(pages, FillRandomly<float>{ranks.data, 0});
  for (unsigned step = 0; step < steps; step += 2) {
    ForEach(pages, Rank{links, ranks.data, spare});
    ForEach(pages, Rank{links, spare, ranks.data});
  }
  return ranks.Down().Sum();
}

struct Metropolis {
  float* walkers;
  unsigned moves, seed;
  ANYWHERE void operator()(std::size_t i) const {
    auto at = static_cast<int>(walkers[i]);  // on a lattice, so that no rounding parts the modes
    for (unsigned move = 0; move < moves; ++move) {
      const auto draw = static_cast<std::uint32_t>(2 * ((seed + i) * moves + move));
      const int tried = at + static_cast<int>(Uniform(draw) * 128) - 64;
      const float needed = Uniform(draw + 1) * static_cast<float>(10000 + tried * tried);
      if (needed < static_cast<float>(10000 + at * at) && tried * tried < 90000) at = tried;
    }
    walkers[i] = static_cast<float>(at);
  }
};

// A few Markov chains. Its grid is small, but each kernel needs the one before: no advice helps.
inline double Chains(unsigned count, unsigned steps) {
  Field<float> walkers(count);
  walkers.Randomise().Up();
  for (unsigned step = 0; step < steps; ++step)
    ForEach(count, Metropolis{walkers.data, 5000, step * count});
  return walkers.Down().Sum();
}
