// How long a job's traffic takes, modelled from the load on each link.
#pragma once

#include "advisor/fabric/allocation.h"
#include "common/profile/traffic.h"

namespace sadvise::fabric {

// Where a site gives no rates: those of a 100 Gb/s InfiniBand network, roughly.
inline constexpr double kAssumedLinkBytesPerSecond = 12.5e9;
inline constexpr double kAssumedHopSeconds = 0.3e-6;

// The busiest link's bytes over its speed, plus the hop latency of the rank that has the most.
// A lattice routes axis by axis; other networks spread evenly over the shortest paths. It takes all
// traffic to flow at once, so it is too hopeful for phases that load different links. Traffic
// within a node is free, and traffic between islands is left out.
double TransferSeconds(const Topology& topology, const std::vector<Vertex>& nodes,
                       const RankMapping& node_of, const TrafficMatrix& traffic);

}  // namespace sadvise::fabric
