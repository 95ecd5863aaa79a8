#include "advisor/fabric/topology.h"

#include <algorithm>
#include <numeric>

namespace sadvise::fabric {

Graph::Graph(Vertex vertices, std::vector<Link> links) : first_(vertices + 1), anchor_(vertices) {
  for (auto& [a, b] : links) {
    if (a > b) std::swap(a, b);
  }
  std::erase_if(links, [](const Link& link) { return link.first == link.second; });
  std::sort(links.begin(), links.end());
  links.erase(std::unique(links.begin(), links.end()), links.end());
  for (const auto& [a, b] : links) {
    ++first_[a + 1];
    ++first_[b + 1];
  }
  std::iota(anchor_.begin(), anchor_.end(), 0);
  for (const auto& [a, b] : links) {
    if (first_[a + 1] == 1) {
      anchor_[a] = b;
    } else if (first_[b + 1] == 1) {
      anchor_[b] = a;
    }
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  heads_.resize(2 * links.size());
  std::vector<std::uint32_t> next(first_.begin(), first_.end() - 1);
  for (const bool core : {true, false}) {
    for (const auto& [a, b] : links) {
      if ((anchor_[b] == b) == core) heads_[next[a]++] = b;
      if ((anchor_[a] == a) == core) heads_[next[b]++] = a;
    }
    if (core) core_end_ = next;
  }
}

std::vector<Vertex> Graph::Search(Vertex source, std::vector<std::uint32_t>& hops) const {
  std::vector<Vertex> reached{source};
  hops[source] = 0;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Vertex vertex = reached[i];
    for (const Vertex next : CoreNeighbours(vertex)) {
      if (hops[next] != kUnreachable) continue;
      hops[next] = hops[vertex] + 1;
      reached.push_back(next);
    }
  }
  return reached;
}

std::optional<double> FabricRates::LinkBytesPerSecond(std::size_t tier) const {
  if (tier_bytes_per_second.empty()) return std::nullopt;
  return tier_bytes_per_second[std::min(tier, tier_bytes_per_second.size() - 1)];
}

std::vector<Vertex> Topology::Neighbours(Vertex vertex) const {
  if (lattice) return lattice->Neighbours(vertex);
  const auto neighbours = graph.Neighbours(vertex);
  return {neighbours.begin(), neighbours.end()};
}

std::size_t Topology::Tier(Vertex vertex, Vertex neighbour) const {
  if (lattice) return lattice->AxisBetween(vertex, neighbour);
  const std::uint32_t level = std::min(levels[vertex], levels[neighbour]);
  if (group_switches == 0 || level == 0) return level;
  return (vertex - nodes) / group_switches == (neighbour - nodes) / group_switches ? 1 : 2;
}

std::size_t Topology::Tiers() const {
  if (lattice) return lattice->axes.size();
  return group_switches > 0 ? 3 : std::max(*std::max_element(levels.begin(), levels.end()), 1U);
}

Graph GraphOf(const Lattice& lattice) {
  std::vector<Link> links;
  for (Vertex cell = 0, cells = lattice.Cells(); cell < cells; ++cell) {
    for (const Vertex neighbour : lattice.Neighbours(cell)) {
      if (cell < neighbour) links.emplace_back(cell, neighbour);
    }
  }
  return {lattice.Cells(), std::move(links)};
}

std::vector<Vertex> ShortestPath(const Topology& topology, Vertex from, Vertex to) {
  if (topology.lattice) return topology.lattice->Route(from, to);
  std::vector<Vertex> path{from};
  if (from == to) return path;
  const Graph& graph = topology.graph;
  std::vector<std::uint32_t> hops(graph.vertices(), kUnreachable);
  graph.Search(graph.Anchor(to), hops);
  if (hops[graph.Anchor(from)] == kUnreachable) return {};
  while (hops[path.back()] != 0) {
    // Of equal ways, the one through a switch rather than through a node.
    path.push_back(std::ranges::min(graph.CoreNeighbours(path.back()), {}, [&](Vertex next) {
      return std::pair(hops[next], next < topology.nodes);
    }));
  }
  if (path.back() != to) path.push_back(to);
  return path;
}

std::vector<std::vector<Vertex>> Islands(const Topology& topology) {
  std::vector<std::vector<Vertex>> islands;
  if (topology.lattice) {
    islands.emplace_back(topology.nodes);
    std::iota(islands[0].begin(), islands[0].end(), 0);
    return islands;
  }
  const Graph& graph = topology.graph;
  std::vector<std::uint32_t> hops(graph.vertices(), kUnreachable);
  std::vector<std::uint32_t> island_of(graph.vertices());
  for (Vertex node = 0; node < topology.nodes; ++node) {
    const Vertex anchor = graph.Anchor(node);
    if (hops[anchor] == kUnreachable) {
      for (const Vertex vertex : graph.Search(anchor, hops)) island_of[vertex] = islands.size();
      islands.emplace_back();
    }
    islands[island_of[anchor]].push_back(node);
  }
  return islands;
}

std::vector<Vertex> NodesInTreeOrder(const Topology& topology) {
  const auto& levels = topology.levels;
  std::vector<Vertex> stack(levels.size());
  std::iota(stack.begin(), stack.end(), 0);
  if (levels.size() == topology.nodes) return stack;
  std::ranges::sort(stack, {}, [&](Vertex vertex) { return std::pair(levels[vertex], ~vertex); });
  std::vector<Vertex> order;
  std::vector<bool> seen(levels.size());
  while (!stack.empty()) {
    const Vertex vertex = stack.back();
    stack.pop_back();
    if (seen[vertex]) continue;
    seen[vertex] = true;
    if (vertex < topology.nodes) order.push_back(vertex);
    const auto below = topology.graph.Neighbours(vertex);
    std::copy_if(below.rbegin(), below.rend(), std::back_inserter(stack),
                 [&](Vertex next) { return levels[next] < levels[vertex]; });
  }
  return order;
}

}  // namespace sadvise::fabric
