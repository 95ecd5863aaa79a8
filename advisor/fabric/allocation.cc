#include "advisor/fabric/allocation.h"

#include <algorithm>
#include <numeric>

namespace sadvise::fabric {
namespace {

constexpr std::uint32_t kCellsInATable = 128;  // 32 KiB, which stays in the cache
constexpr std::size_t kMaxAnchors = 16384;     // 512 MiB

}  // namespace

RankMapping BlockOrder(const Allocation& allocation, std::uint32_t ranks) {
  RankMapping node_of;
  for (std::uint32_t node = 0; node < allocation.nodes.size(); ++node) {
    node_of.resize(std::min<std::size_t>(ranks, node_of.size() + allocation.slots[node]), node);
  }
  return node_of;
}

std::vector<std::uint32_t> CompactOrder(const Topology& topology,
                                        const std::vector<Vertex>& nodes) {
  std::vector<std::uint64_t> key(topology.nodes);
  if (topology.lattice) {
    for (const Vertex node : nodes) {  // in cubic shells around the origin
      key[node] = std::uint64_t{std::ranges::max(topology.lattice->Coordinates(node))} << 32 | node;
    }
  } else {
    const std::vector<Vertex> all = NodesInTreeOrder(topology);
    for (Vertex i = 0; i < all.size(); ++i) key[all[i]] = i;
  }
  std::vector<std::uint32_t> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return key[nodes[i]]; });
  return order;
}

std::vector<TreeLevel> LevelsOf(const Topology& topology, const std::vector<Vertex>& nodes) {
  const Graph& graph = topology.graph;
  std::vector<std::uint32_t> hops(graph.vertices(), kUnreachable);
  graph.Search(graph.Anchor(nodes[0]), hops);
  std::vector<TreeLevel> levels;
  std::uint32_t below = 1;
  std::uint32_t farthest = 0;
  for (std::uint32_t i = 1; i <= nodes.size(); ++i) {
    const std::uint32_t here = i < nodes.size() ? hops[graph.Anchor(nodes[i])] + 2 : kUnreachable;
    if (here > farthest && i / below > 1 && (i % below == 0 || i == nodes.size())) {
      levels.push_back({i / below, farthest});
      below = i;
    }
    farthest = std::max(farthest, here);
  }
  return levels;
}

Result<Distances> Distances::Among(const Topology& topology, const std::vector<Vertex>& nodes) {
  Distances distances;
  distances.lift_.resize(nodes.size());
  if (topology.lattice) {
    distances.Tabulate(*topology.lattice, nodes);
  } else if (const auto done = distances.Tabulate(topology, nodes); !done) {
    return Pass(done);
  }
  return distances;
}

void Distances::Tabulate(const Lattice& lattice, const std::vector<Vertex>& nodes) {
  Vertex stride = 1;
  for (auto axis = lattice.axes.rbegin(); axis != lattice.axes.rend();) {
    Part& part = parts_.emplace_back(Part{*axis});
    Lattice few{{*axis++}};
    while (axis != lattice.axes.rend() && few.Cells() * axis->size <= kCellsInATable) {
      few.axes.insert(few.axes.begin(), *axis++);
    }
    const Vertex cells = part.axis.size = few.Cells();
    for (const Vertex node : nodes) part.index.push_back(node / stride % cells);
    stride *= cells;
    for (Vertex pair = 0; cells <= kCellsInATable && pair < cells * cells; ++pair) {
      std::uint16_t& hops = part.table.emplace_back();
      Vertex a = pair / cells;
      Vertex b = pair % cells;
      for (auto each = few.axes.rbegin(); each != few.axes.rend();
           a /= each->size, b /= each++->size) {
        hops += each->Hops(a % each->size, b % each->size);
      }
    }
  }
}

Result<> Distances::Tabulate(const Topology& topology, const std::vector<Vertex>& nodes) {
  const Graph& graph = topology.graph;
  Part& part = parts_.emplace_back();
  std::vector<Vertex> examples;  // a node at each anchor
  std::vector<std::uint32_t> index_of(graph.vertices(), kUnreachable);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    std::uint32_t& index = index_of[graph.Anchor(nodes[i])];
    if (index == kUnreachable) {
      index = examples.size();
      examples.push_back(nodes[i]);
    }
    part.index.push_back(index);
    lift_[i] = graph.Anchor(nodes[i]) != nodes[i] ? 1 : 0;
  }
  if (examples.size() > kMaxAnchors) {
    return Fail("the nodes hang from more than the limit of {} switches; map onto fewer",
                kMaxAnchors);
  }
  part.axis.size = examples.size();
  part.table.reserve(examples.size() * examples.size());
  std::vector<std::uint32_t> hops(graph.vertices(), kUnreachable);
  for (const Vertex from : examples) {
    const std::vector<Vertex> reached = graph.Search(graph.Anchor(from), hops);
    for (const Vertex to : examples) {
      if (hops[graph.Anchor(to)] > UINT16_MAX) {
        return Fail("no path joins {} and {}; map onto the nodes of one island",
                    topology.names[from], topology.names[to]);
      }
      part.table.push_back(hops[graph.Anchor(to)]);
    }
    for (const Vertex vertex : reached) hops[vertex] = kUnreachable;
  }
  return {};
}

}  // namespace sadvise::fabric
