// Places ranks on nodes so that the sum of bytes times hops is small.
#pragma once

#include "advisor/fabric/allocation.h"
#include "advisor/fabric/traffic_graph.h"

namespace sadvise::fabric {

struct Mapping {
  RankMapping node_of;
  TrafficPattern pattern = TrafficPattern::kNone;
  double hop_bytes = 0;
  double default_hop_bytes = 0;            // of block order
  std::optional<double> scotch_hop_bytes;  // of Scotch alone, once no node is overfull
};

// Starts from block order, from Scotch, from the traffic's grid folded onto the nodes, and from
// landmarks; then refines the best. Block order stays unless another is strictly better. The same
// input gives the same map. Not for two threads at once: Scotch has one random generator.
Result<Mapping> MapRanks(const Topology& topology, const Allocation& allocation,
                         const TrafficMatrix& traffic);

// The best found that has rank 0 on the first node, where launchers look for it; at worst, block
// order. `mapping` is MapRanks's for the same arguments.
Result<Mapping> WithRankZeroFirst(const Topology& topology, const Allocation& allocation,
                                  const TrafficMatrix& traffic, Mapping mapping);

// A line for each rank, as SLURM_HOSTFILE wants it with --distribution=arbitrary.
std::string Hostfile(const Topology& topology, const Allocation& allocation,
                     const RankMapping& node_of);

}  // namespace sadvise::fabric
