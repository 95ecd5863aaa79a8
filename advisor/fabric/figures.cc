#include "advisor/fabric/figures.h"

#include <algorithm>
#include <bit>
#include <map>

#include "advisor/fabric/min_cut.h"

namespace sadvise::fabric {
namespace {

// The nodes that one vertex of the core stands for.
struct NodeWeight {
  std::uint32_t nodes = 0;
  std::uint32_t hanging = 0;  // those of them that are one link further out

  auto operator<=>(const NodeWeight&) const = default;
};

// Searches from up to 64 alike vertices at once, a bit for each.
class DistanceCounter {
 public:
  DistanceCounter(const Graph& graph, const std::vector<NodeWeight>& weights)
      : graph_(graph),
        weights_(weights),
        seen_(weights.size()),
        fresh_(weights.size()),
        next_(weights.size()) {}

  void AddFrom(std::span<const Vertex> sources) {
    const NodeWeight from = weights_[sources[0]];
    const double count = sources.size();
    pairs_ += count * from.nodes * (from.nodes - 1);
    hops_ += count * 2 * from.hanging * (from.nodes - 1);
    if (from.nodes > 1) diameter_ = std::max(diameter_, std::min(from.hanging, 2U));

    std::vector<Vertex> front(sources.begin(), sources.end());
    std::vector<Vertex> visited = front;
    for (std::size_t i = 0; i < front.size(); ++i) {
      seen_[front[i]] = fresh_[front[i]] = std::uint64_t{1} << i;
    }
    for (std::uint32_t hops = 1; !front.empty(); ++hops) {
      Advance(front);
      for (const Vertex vertex : front) {
        if (seen_[vertex] == fresh_[vertex]) visited.push_back(vertex);
        const NodeWeight to = weights_[vertex];
        if (to.nodes == 0) continue;
        const double found = std::popcount(fresh_[vertex]);
        const double pairs = found * from.nodes * to.nodes;
        pairs_ += pairs;
        hops_ += pairs * hops + found * from.hanging * to.nodes + found * to.hanging * from.nodes;
        diameter_ =
            std::max(diameter_, hops + std::min(from.hanging, 1U) + std::min(to.hanging, 1U));
      }
    }
    for (const Vertex vertex : visited) seen_[vertex] = 0;
  }

  std::uint32_t diameter() const { return diameter_; }
  double Mean() const { return pairs_ > 0 ? hops_ / pairs_ : 0; }

 private:
  void Advance(std::vector<Vertex>& front) {
    reached_.clear();
    for (const Vertex vertex : front) {
      for (const Vertex next : graph_.CoreNeighbours(vertex)) {
        const std::uint64_t news = fresh_[vertex] & ~seen_[next];
        if (news == 0) continue;
        if (next_[next] == 0) reached_.push_back(next);
        next_[next] |= news;
        seen_[next] |= news;
      }
    }
    for (const Vertex vertex : reached_) fresh_[vertex] = std::exchange(next_[vertex], 0);
    front.swap(reached_);
  }

  const Graph& graph_;
  const std::vector<NodeWeight>& weights_;
  std::vector<std::uint64_t> seen_;
  std::vector<std::uint64_t> fresh_;
  std::vector<std::uint64_t> next_;
  std::vector<Vertex> reached_;
  double pairs_ = 0;
  double hops_ = 0;
  std::uint32_t diameter_ = 0;
};

void MeasureDistances(const Topology& topology, Figures& figures) {
  const Graph& graph = topology.graph;
  std::vector<NodeWeight> weights(graph.vertices());
  for (Vertex node = 0; node < topology.nodes; ++node) {
    ++weights[graph.Anchor(node)].nodes;
    if (graph.Anchor(node) != node) ++weights[graph.Anchor(node)].hanging;
  }
  std::map<NodeWeight, std::vector<Vertex>> alike;
  for (Vertex vertex = 0; vertex < graph.vertices(); ++vertex) {
    if (weights[vertex].nodes > 0) alike[weights[vertex]].push_back(vertex);
  }
  DistanceCounter counter(graph, weights);
  for (const auto& [weight, sources] : alike) {
    for (std::size_t first = 0; first < sources.size(); first += 64) {
      counter.AddFrom(
          std::span(sources).subspan(first, std::min<std::size_t>(64, sources.size() - first)));
    }
  }
  figures.diameter = counter.diameter();
  figures.mean_distance = counter.Mean();
}

// Any cut between nodes parts two that are numbered next to each other.
std::uint64_t Connectivity(const Topology& topology) {
  const Graph& graph = topology.graph;
  std::uint64_t least = topology.nodes > 1 ? graph.links() : 0;
  for (Vertex node = 0; node < topology.nodes; ++node) {
    least = std::min<std::uint64_t>(least, graph.Neighbours(node).size());
  }
  if (least <= 1) return least;
  MinCut cut(graph);
  for (Vertex node = 1; node < topology.nodes && least > 1; ++node) {
    const Vertex before = node - 1;
    if (std::ranges::equal(graph.Neighbours(before), graph.Neighbours(node))) continue;
    least = cut.Between({&before, 1}, {&node, 1}, least);
  }
  return least;
}

std::optional<double> NodeBytesPerSecond(const Topology& topology) {
  const FabricRates& rates = topology.rates;
  if (rates.tier_bytes_per_second.empty()) return std::nullopt;
  double sum = 0;
  if (topology.lattice) {
    for (std::size_t axis = 0; axis < topology.lattice->axes.size(); ++axis) {
      sum += 2 * *rates.LinkBytesPerSecond(axis) * topology.lattice->LinksAlong(axis);
    }
  } else {
    sum = *rates.LinkBytesPerSecond(0) * topology.graph.FirstArc(topology.nodes);
  }
  return sum / topology.nodes;
}

}  // namespace

Figures Measure(const Topology& topology) {
  Figures figures{.nodes = topology.nodes,
                  .switches = topology.names.size() - topology.nodes,
                  .links = topology.Links(),
                  .levels = std::ranges::max(topology.levels),
                  .islands = Islands(topology).size(),
                  .bisection = Bisect(topology),
                  .node_bytes_per_second = NodeBytesPerSecond(topology)};
  if (topology.lattice) {
    figures.diameter = topology.lattice->Diameter();
    figures.mean_distance = topology.lattice->MeanDistance();
    figures.connectivity = topology.lattice->LeastDegree();
  } else {
    MeasureDistances(topology, figures);
    figures.connectivity = figures.islands > 1 ? 0 : Connectivity(topology);
  }
  if (figures.node_bytes_per_second && topology.rates.node_flops > 0) {
    figures.bytes_per_flop = *figures.node_bytes_per_second / topology.rates.node_flops;
  }
  return figures;
}

}  // namespace sadvise::fabric
