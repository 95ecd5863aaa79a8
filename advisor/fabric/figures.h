// The figures by which interconnects are compared. Distances count links between distinct nodes.
#pragma once

#include "advisor/fabric/topology.h"

namespace sadvise::fabric {

// A node's links should carry about this many bytes for each flop of its peak.
inline constexpr double kRuleOfThumbBytesPerFlop = 0.1;

struct Figures {
  std::uint64_t nodes = 0;
  std::uint64_t switches = 0;
  std::uint64_t links = 0;
  std::uint32_t levels = 0;
  std::uint64_t islands = 0;
  std::uint32_t diameter = 0;  // this and the mean are over pairs that can reach each other
  double mean_distance = 0;
  Bisection bisection;
  std::uint64_t connectivity = 0;               // the fewest links whose loss parts two nodes
  std::optional<double> node_bytes_per_second;  // one way, over all the links of the mean node
  std::optional<double> bytes_per_flop;
};

Figures Measure(const Topology& topology);

// Exact for trees of up to 50,000 nodes, for small graphs, and where a theorem gives it.
Bisection Bisect(const Topology& topology);

}  // namespace sadvise::fabric
