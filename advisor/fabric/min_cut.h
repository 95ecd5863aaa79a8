// The fewest links that part two sets of vertices, by Dinic's algorithm.
#pragma once

#include "advisor/fabric/topology.h"

namespace sadvise::fabric {

// A call costs only as much as the part of the graph that it visits.
class MinCut {
 public:
  explicit MinCut(const Graph& graph);

  // Stops counting at `enough`.
  std::uint64_t Between(std::span<const Vertex> sources, std::span<const Vertex> sinks,
                        std::uint64_t enough);

 private:
  bool Layer(std::span<const Vertex> sources);
  bool Push(Vertex source);

  const Graph& graph_;
  std::vector<std::uint32_t> opposite_;  // of each arc
  std::vector<int> flow_;                // on each arc: -1, 0 or 1
  std::vector<std::uint32_t> used_;      // arcs
  std::vector<std::uint32_t> layer_;
  std::vector<std::uint32_t> tried_;  // arcs from each vertex, in this layering
  std::vector<Vertex> layered_;
  std::vector<bool> is_sink_;
};

}  // namespace sadvise::fabric
