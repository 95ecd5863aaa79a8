// Sequence alignment.
#pragma once

#include "tests/workloads/suite/suite.h"

inline constexpr std::size_t kReadBases = 100;

// Myers's bit-parallel edit distance of a primer of 32 bases to its best place in a read.
struct AlignPrimer {
  const unsigned char* reads;
  unsigned char* distances;
  std::uint32_t low_bits, high_bits;  // of the primer's bases
  ANYWHERE void operator()(std::size_t read) const {
    std::uint32_t rises = ~0U;
    std::uint32_t falls = 0;
    std::uint32_t distance = 32;
    std::uint32_t least = 32;
    for (std::size_t at = 0; at < kReadBases; ++at) {
      const std::uint32_t base = reads[read * kReadBases + at];
      const std::uint32_t equal = (low_bits ^ ((base & 1) - 1)) & (high_bits ^ ((base >> 1) - 1));
      const std::uint32_t level = (((equal & rises) + rises) ^ rises) | equal | falls;
      const std::uint32_t gains = falls | ~(level | rises);
      const std::uint32_t losses = rises & level;
      distance += (gains >> 31) - (losses >> 31);
      least = distance < least ? distance : least;
      rises = losses << 1 | ~(level | gains << 1);
      falls = level & gains << 1;
    }
    distances[read] = least;
  }
};

// The search for each primer allocates room for the reads, uploads them and frees it. Batched, they
// go up once, and the distances come into pinned memory.
inline double Primers(unsigned count, unsigned primers) {
  std::vector<unsigned char> reads(count * kReadBases);
  for (std::size_t i = 0; i < reads.size(); ++i) reads[i] = static_cast<int>(4 * Uniform(i));
  Field<unsigned char> distances(count, batched ? Pinned::kYes : Pinned::kNo);
  unsigned char* searched = reads.data();
  double hits = 0;
  for (unsigned primer = 0; primer < primers; ++primer) {
    if (!on_cpu && (!batched || primer == 0)) {
      searched = OnDevice<unsigned char>(reads.size());
      Check(cudaMemcpy(searched, reads.data(), reads.size(), cudaMemcpyHostToDevice));
    }
    ForEach(count, AlignPrimer{searched, distances.data, primer * 2654435761U, ~primer * 40503U});
    distances.Down();
    hits += std::count_if(distances.host, distances.host + count, [](int d) { return d < 12; });
    if (!on_cpu && !batched) Release(searched);
  }
  return hits;
}

// One antidiagonal of a band. A cell of the band is a lag between the signals, and counts how far
// along them it has come.
struct WarpDiagonal {
  const float *first, *second;
  float* costs;
  unsigned* reached;
  unsigned band, parity;
  ANYWHERE void operator()(std::size_t i) const {
    const std::size_t lag = 2 * i + parity + 1;
    const std::size_t at = reached[lag]++;
    const float side = costs[lag - 1] < costs[lag + 1] ? costs[lag - 1] : costs[lag + 1];
    costs[lag] = fabsf(first[at + band - i] - second[at + i + parity]) +
                 (side < costs[lag] ? side : costs[lag]);
  }
};

// Dynamic time warping of two long signals, with a wait after each antidiagonal. Batched, 500 of
// them are one graph.
inline double TimeWarping(unsigned band, unsigned diagonals) {
  const std::size_t length = diagonals / 2 + 250 + band + 1;
  Field<float> signals(2 * length);
  Field<float> costs(2 * band + 2);
  Field<unsigned> reached(costs.count);
  std::fill_n(costs.host, costs.count, 0);
  std::fill_n(reached.host, reached.count, 0);
  costs.host[0] = costs.host[costs.count - 1] = 1e30F;
  WarpDiagonal warp{signals.Randomise().Up().data,
                    signals.data + length,
                    costs.Up().data,
                    reached.Up().data,
                    band,
                    0};
  Wait();
  cudaStream_t stream = batched ? NewStream() : nullptr;
  const auto sweep = [&] {
    for (unsigned diagonal = 0; diagonal < 500; ++diagonal) {
      warp.parity = diagonal % 2;
      ForEach(band, warp, stream);
      if (!batched) Wait();
    }
  };
  cudaGraphExec_t graph = batched ? Capture(stream, sweep) : nullptr;
  for (unsigned diagonal = 0; diagonal < diagonals; diagonal += 500) {
    batched ? Check(cudaGraphLaunch(graph, stream)) : sweep();
  }
  Wait();
  return costs.Down().host[band];
}
