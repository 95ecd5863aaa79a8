// Bisection is NP-hard. Trees and small graphs are solved; for the rest, a few cuts are tried.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "advisor/fabric/figures.h"
#include "advisor/fabric/min_cut.h"

namespace sadvise::fabric {
namespace {

constexpr Vertex kMaxTreeNodes = 50'000;  // the time grows with the square: about a second
constexpr double kMaxSteps = 3e7;         // of trying every cut

// Entry k is the fewest links to cut so that k nodes lie on the other side from the top vertex.
using Cuts = std::vector<std::uint32_t>;

// Hangs `child` from `parent` by a link that costs `price` to cut.
void Join(Cuts& parent, const Cuts& child, std::uint32_t price) {
  Cuts joined(parent.size() + child.size() - 1, kUnreachable / 4);
  for (std::size_t k = 0; k < child.size(); ++k) {
    const std::uint32_t below = std::min(child[k], child[child.size() - 1 - k] + price);
    for (std::size_t i = 0; i < parent.size(); ++i) {
      joined[i + k] = std::min(joined[i + k], parent[i] + below);
    }
  }
  parent = std::move(joined);
}

// Nothing if the graph has a cycle.
std::optional<std::uint64_t> BisectForest(const Graph& graph, Vertex nodes) {
  std::vector<Vertex> parent(graph.vertices(), kUnreachable);
  std::vector<Vertex> order;
  for (Vertex root = graph.vertices(), done = 0; root-- > 0;) {
    if (parent[root] != kUnreachable) continue;
    parent[root] = root;
    for (order.push_back(root); done < order.size(); ++done) {
      const Vertex vertex = order[done];
      for (const Vertex next : graph.Neighbours(vertex)) {
        if (next == parent[vertex]) continue;
        if (parent[next] != kUnreachable) return std::nullopt;
        parent[next] = vertex;
        order.push_back(next);
      }
    }
  }
  std::vector<Cuts> cuts(graph.vertices(), Cuts{0});
  std::fill_n(cuts.begin(), nodes, Cuts{0, kUnreachable / 4});
  Cuts all{0};
  for (std::size_t i = order.size(); i-- > 0;) {
    const Vertex vertex = order[i];
    const bool is_root = parent[vertex] == vertex;
    Join(is_root ? all : cuts[parent[vertex]], std::exchange(cuts[vertex], {}), is_root ? 0 : 1);
  }
  return std::min(all[nodes / 2], all[nodes - nodes / 2]);
}

// Tries each side for every vertex of the core. The nodes that hang from it then follow their
// anchors, and a link is cut for each that the balance sends across.
std::optional<std::uint64_t> TryEveryCut(const Graph& graph, Vertex nodes) {
  std::vector<Vertex> core;
  for (Vertex vertex = 0; vertex < graph.vertices(); ++vertex) {
    if (graph.Anchor(vertex) == vertex) core.push_back(vertex);
  }
  if (std::pow(2.0, core.size()) > kMaxSteps / 2) return std::nullopt;
  std::vector<std::int64_t> hanging(graph.vertices());
  for (Vertex node = 0; node < nodes; ++node) {
    if (graph.Anchor(node) != node) ++hanging[graph.Anchor(node)];
  }
  const std::int64_t all_hanging = std::accumulate(hanging.begin(), hanging.end(), std::int64_t{0});
  std::vector<char> across(graph.vertices());
  std::int64_t cut = 0;
  std::int64_t fixed = 0;  // nodes of the core that are across
  std::int64_t following = 0;
  std::int64_t best = INT64_MAX;
  for (std::uint64_t step = 1;; ++step) {  // in Gray code, so that one vertex moves at a time
    for (const std::int64_t half : {nodes / 2, nodes - nodes / 2}) {
      const std::int64_t wanted = half - fixed;
      if (wanted >= 0 && wanted <= all_hanging)
        best = std::min(best, cut + std::abs(wanted - following));
    }
    if (step == std::uint64_t{1} << (core.size() - 1)) return best;
    const Vertex vertex = core[std::countr_zero(step)];
    const int sign = (across[vertex] ^= 1) != 0 ? 1 : -1;
    for (const Vertex next : graph.CoreNeighbours(vertex))
      cut += across[next] != across[vertex] ? 1 : -1;
    fixed += vertex < nodes ? sign : 0;
    following += sign * hanging[vertex];
  }
}

// Halves the nodes in a few orders, and lets each switch fall on the better side.
std::uint64_t TrySomeCuts(const Topology& topology) {
  const Graph& graph = topology.graph;
  MinCut cut(graph);
  std::uint64_t best = graph.links();
  const auto halve = [&](std::span<const Vertex> order) {
    best = cut.Between(order.first(order.size() / 2), order.subspan(order.size() / 2), best);
  };
  std::vector<Vertex> order = NodesInTreeOrder(topology);
  halve(order);
  std::vector<std::uint32_t> hops(graph.vertices(), kUnreachable);
  graph.Search(graph.Anchor(0), hops);
  std::ranges::stable_sort(order, {}, [&](Vertex node) { return hops[graph.Anchor(node)]; });
  halve(order);
  order.clear();
  for (const auto& island : Islands(topology))
    order.insert(order.end(), island.begin(), island.end());
  halve(order);
  return best;
}

}  // namespace

Bisection Bisect(const Topology& topology) {
  if (topology.known_bisection) return {*topology.known_bisection, true};
  if (topology.lattice) {
    const Bisection bisection = topology.lattice->Bisect();
    if (bisection.exact || topology.nodes > 32) return bisection;
    const auto links = TryEveryCut(GraphOf(*topology.lattice), topology.nodes);
    return links ? Bisection{*links, true} : bisection;
  }
  auto links =
      topology.nodes <= kMaxTreeNodes ? BisectForest(topology.graph, topology.nodes) : std::nullopt;
  if (!links) links = TryEveryCut(topology.graph, topology.nodes);
  if (links) return {*links, true};
  const std::uint64_t found = TrySomeCuts(topology);
  return {found, found == 0 || (found == 1 && Islands(topology).size() == 1)};
}

}  // namespace sadvise::fabric
