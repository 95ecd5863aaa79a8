// The searches that MapRanks draws on. All are deterministic.
#pragma once

#include "advisor/fabric/allocation.h"
#include "advisor/fabric/traffic_graph.h"

namespace sadvise::fabric {

// SplitMix64: the same numbers on every platform, so that a map can be made again.
class SeededRandom {
 public:
  std::uint32_t Below(std::uint64_t bound) { return (Next() >> 32) * bound >> 32; }
  double Fraction() { return (Next() >> 11) * 0x1p-53; }

 private:
  std::uint64_t Next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  std::uint64_t state_ = 0;
};

// Scotch's static mapping. It may overfill a node. Nothing if Scotch fails. Each `attempt` has
// its own seed, and they use the default and the quality strategy by turns.
// The allocation is in compact order.
std::optional<RankMapping> MapByScotch(const Topology& topology, const Allocation& allocation,
                                       const Distances& distances, const TrafficGraph& graph,
                                       int attempt);

// Cuts a grid into equal tiles, and folds its axes onto those of the lattice, or onto the levels of
// the tree. Nothing where the sizes do not divide. The allocation is in compact order.
std::optional<RankMapping> MapByFolding(const Topology& topology, const Allocation& allocation,
                                        const Grid& grid);

// Some nodes, ready for a local search. The allocation is in compact order.
struct SearchSpace {
  std::vector<std::uint32_t> slots;
  Distances distances;
  std::vector<std::vector<std::uint32_t>> near;  // a few nodes close to each

  static Result<SearchSpace> Of(const Topology& topology, const Allocation& allocation);
};

// For networks without switches: keeps distances between ranks to scale. It may overfill a node.
// Nothing if some ranks have no chain of partners to the others.
std::optional<RankMapping> MapByLandmarks(const TrafficGraph& graph, const SearchSpace& space);

double HopBytes(const TrafficGraph& graph, const Distances& distances, const RankMapping& node_of);

// Relieves overfull nodes: each node on the way to the nearest free slot passes one rank along.
void Unload(const TrafficGraph& graph, const SearchSpace& space, RankMapping& node_of);

// Anneals by swapping whole nodes, and then ranks; the result is never worse. `heat` is in units of
// the mean partner's bytes: it frees a poor rank mapping, and spoils a good one. `effort` is in
// looks at a partner, of which a core makes about 10^8 a second.
void Refine(const TrafficGraph& graph, const SearchSpace& space, double heat, double effort,
            RankMapping& node_of);

}  // namespace sadvise::fabric
