#include <algorithm>

#include "advisor/fabric/mapping.h"
#include "advisor/fabric/mapping_search.h"

namespace sadvise::fabric {

// Whole nodes change places, in the ways that leave a regular tree, ring or hypercube as it was.
Result<Mapping> WithRankZeroFirst(const Topology& topology, const Allocation& allocation,
                                  const TrafficMatrix& traffic, Mapping mapping) {
  constexpr std::uint32_t kLargestBlock = 64;
  const RankMapping mapped = mapping.node_of;
  const std::uint32_t home = mapped.front();
  if (home == 0) return mapping;
  const auto distances = Distances::Among(topology, allocation.nodes);
  if (!distances) return Pass(distances);
  const TrafficGraph graph = GraphOf(traffic);
  mapping.node_of = BlockOrder(allocation, traffic.ranks);
  mapping.hop_bytes = mapping.default_hop_bytes;
  const auto consider = [&](const RankMapping& node_of) {
    const double hop_bytes = HopBytes(graph, *distances, node_of);
    if (node_of.front() != 0 || hop_bytes >= mapping.hop_bytes) return;
    mapping.node_of = node_of;
    mapping.hop_bytes = hop_bytes;
  };
  const auto nodes = static_cast<std::uint32_t>(allocation.nodes.size());
  const auto consider_moving = [&](const auto& move) {
    RankMapping node_of = mapped;
    for (std::uint32_t& node : node_of) {
      const std::uint32_t to = move(node);
      if (to >= nodes || allocation.slots[to] != allocation.slots[node]) return;
      node = to;
    }
    consider(node_of);
  };

  consider_moving([&](std::uint32_t node) { return node ^ home; });
  for (std::uint32_t block = 1; block <= std::min(nodes, kLargestBlock); ++block) {
    consider_moving([&](std::uint32_t node) {
      const std::uint32_t blocks = (nodes + block - 1) / block;
      return (node / block + blocks - home / block) % blocks * block +
             (node % block + block - home % block) % block;
    });
  }
  consider_moving([&](std::uint32_t node) { return node == 0 ? home : node == home ? 0 : node; });
  RankMapping swapped = mapped;
  if (const auto first = std::ranges::find(swapped, 0U); first != swapped.end()) {
    std::swap(*first, swapped.front());
    consider(swapped);
  }
  return mapping;
}

}  // namespace sadvise::fabric
