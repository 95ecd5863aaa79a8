#include "advisor/fabric/traffic_graph.h"

#include <algorithm>

namespace sadvise::fabric {
namespace {

constexpr double kMostBytes = 0.75;

void SumPartners(std::vector<Partner>& partners) {
  std::ranges::sort(partners, {}, &Partner::rank);
  std::size_t kept = 0;
  for (const Partner& partner : partners) {
    if (kept > 0 && partners[kept - 1].rank == partner.rank) {
      partners[kept - 1].bytes += partner.bytes;
    } else {
      partners[kept++] = partner;
    }
  }
  partners.resize(kept);
}

// Bytes between cells that touch, at a corner too, counted from both ends.
double TouchingBytes(const TrafficGraph& graph, const Grid& grid) {
  std::vector<std::vector<std::uint32_t>> coordinates(graph.size());
  for (Vertex cell = 0; cell < graph.size(); ++cell) {
    coordinates[grid.rank_of_cell[cell]] = grid.lattice.Coordinates(cell);
  }
  double bytes = 0;
  for (Rank rank = 0; rank < graph.size(); ++rank) {
    for (const Partner& partner : graph[rank]) {
      bool touches = true;
      for (std::size_t i = 0; touches && i < grid.lattice.axes.size(); ++i) {
        touches =
            grid.lattice.axes[i].Hops(coordinates[rank][i], coordinates[partner.rank][i]) <= 1;
      }
      if (touches) bytes += partner.bytes;
    }
  }
  return bytes;
}

}  // namespace

TrafficGraph GraphOf(const TrafficMatrix& matrix) {
  TrafficGraph graph(matrix.ranks);
  for (const Flow& flow : matrix.flows) {
    if (flow.from == flow.to || flow.bytes <= 0) continue;
    graph[flow.from].push_back({flow.to, flow.bytes});
    graph[flow.to].push_back({flow.from, flow.bytes});
  }
  for (auto& partners : graph) SumPartners(partners);
  return graph;
}

TrafficGraph Thinned(const TrafficGraph& graph, std::size_t most) {
  std::size_t ends = 0;
  for (const auto& partners : graph) ends += partners.size();
  if (ends <= 2 * most) return graph;
  const std::size_t each = most / graph.size() + 1;
  TrafficGraph thin(graph.size());
  for (Rank rank = 0; rank < graph.size(); ++rank) {
    std::vector<Partner> heaviest(std::min(each, graph[rank].size()));
    // Among equals the next ranks win, so that no rank becomes a hub.
    std::ranges::partial_sort_copy(graph[rank], heaviest, [&](const Partner& a, const Partner& b) {
      return a.bytes != b.bytes ? a.bytes > b.bytes : a.rank - rank < b.rank - rank;
    });
    for (const Partner& partner : heaviest) {
      thin[rank].push_back(partner);
      thin[partner.rank].push_back({rank, partner.bytes});
    }
  }
  for (auto& partners : thin) {
    std::ranges::sort(partners, {}, &Partner::rank);
    const auto same = [](const Partner& a, const Partner& b) { return a.rank == b.rank; };
    partners.erase(std::unique(partners.begin(), partners.end(), same), partners.end());
  }
  return thin;
}

TrafficPattern NamePattern(const TrafficGraph& graph, const std::optional<Grid>& grid) {
  double total = 0;  // each pair counts twice
  double busiest = 0;
  for (const auto& partners : graph) {
    double bytes = 0;
    for (const Partner& partner : partners) bytes += partner.bytes;
    total += bytes;
    busiest = std::max(busiest, bytes);
  }
  if (total == 0) return TrafficPattern::kNone;
  const double ranks = graph.size();
  const double even_share = total / (ranks * (ranks - 1));
  double even = 0;
  for (const auto& partners : graph) {
    for (const Partner& partner : partners) even += std::min(partner.bytes, even_share);
  }
  if (even >= kMostBytes * total) return TrafficPattern::kAllToAll;
  if (2 * busiest >= kMostBytes * total) return TrafficPattern::kMasterWorkers;
  if (!grid || TouchingBytes(graph, *grid) < kMostBytes * total) return TrafficPattern::kIrregular;
  const auto& axes = grid->lattice.axes;
  return (axes.size() == 1 && axes[0].Wraps()) || (axes.size() == 2 && graph.size() == 4)
             ? TrafficPattern::kRing
             : TrafficPattern::kStencil;
}

}  // namespace sadvise::fabric
