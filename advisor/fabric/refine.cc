#include <algorithm>
#include <cmath>
#include <numeric>

#include "advisor/fabric/seating_search.h"

namespace sadvise {
namespace {

constexpr std::uint32_t kNear = 4;  // on each side, in compact order
constexpr std::size_t kMaxNeighbours = 64;
constexpr int kStages = 24;
constexpr double kMaxTriesForARank = 4000;  // a small job is done sooner

class Annealer {
 public:
  Annealer(const TrafficGraph& graph, const Arena& arena, const std::vector<std::uint32_t>& slots,
           Seating seating)
      : graph_(graph),
        arena_(arena),
        slots_(slots),
        seating_(std::move(seating)),
        seated_(slots.size()) {
    for (Rank rank = 0; rank < seating_.size(); ++rank) seated_[seating_[rank]].push_back(rank);
  }

  // Cools evenly from `heat`, in units of the mean partner's bytes, to nothing.
  Seating Run(double heat, double effort) && {
    double ends = 0;
    double bytes = 0;
    for (const auto& partners : graph_) {
      ends += partners.size();
      for (const Partner& partner : partners) bytes += partner.bytes;
    }
    for (int stage = kStages; ends > 0 && stage-- > 0;) {
      const double temperature = heat * bytes / ends * stage / kStages;
      looks_ = 0;
      for (double tries = 0;
           looks_ < effort / kStages && tries < kMaxTriesForARank / kStages * graph_.size();
           ++tries) {
        Try(temperature);
      }
    }
    return std::move(seating_);
  }

 private:
  // What `rank` adds by moving to `node`, while `other` takes its place.
  double Change(Rank rank, std::uint32_t node, Rank other) {
    const std::uint32_t home = seating_[rank];
    double change = 0;
    for (const Partner& partner : graph_[rank]) {
      if (partner.rank == other) continue;
      const std::uint32_t there = seating_[partner.rank];
      change += partner.bytes *
                static_cast<int>(arena_.distances(node, there) - arena_.distances(home, there));
    }
    looks_ += 2.0 * graph_[rank].size();
    return change;
  }

  // Offers a rank a slot on, or next to, the node of one of its partners.
  void Try(double temperature) {
    looks_ += 4;
    const Rank rank = dice_.Below(graph_.size());
    if (graph_[rank].empty()) return;
    const std::uint32_t home = seating_[rank];
    std::uint32_t node = seating_[graph_[rank][dice_.Below(graph_[rank].size())].rank];
    if (const auto& near = arena_.near[node]; !near.empty() && dice_.Below(slots_[node] + 3) < 4) {
      node = near[dice_.Below(near.size())];
    }
    if (node == home) return;
    std::vector<Rank>& there = seated_[node];
    const std::uint32_t slot = dice_.Below(slots_[node]);
    const Rank other = slot < there.size() ? there[slot] : rank;
    const double change =
        Change(rank, node, other) + (other != rank ? Change(other, home, rank) : 0);
    if (change > 0 &&
        (change > 12 * temperature || dice_.Fraction() >= std::exp(-change / temperature)))
      return;
    std::vector<Rank>& here = seated_[home];
    if (other != rank) {
      std::swap(*std::ranges::find(here, rank), there[slot]);
      seating_[other] = home;
    } else {
      std::erase(here, rank);
      there.push_back(rank);
    }
    seating_[rank] = node;
  }

  const TrafficGraph& graph_;
  const Arena& arena_;
  const std::vector<std::uint32_t>& slots_;
  Seating seating_;
  std::vector<std::vector<Rank>> seated_;  // on each node
  Dice dice_;
  double looks_ = 0;
};

void Improve(const TrafficGraph& graph, const Arena& arena, const std::vector<std::uint32_t>& slots,
             double heat, double effort, Seating& seating) {
  Seating tried = Annealer(graph, arena, slots, seating).Run(heat, effort);
  if (HopBytes(graph, arena.distances, tried) < HopBytes(graph, arena.distances, seating))
    seating = std::move(tried);
}

void SwapNodes(const TrafficGraph& graph, const Arena& arena, double heat, double effort,
               Seating& seating) {
  TrafficMatrix between_nodes{static_cast<std::uint32_t>(arena.slots.size())};
  for (Rank rank = 0; rank < graph.size(); ++rank) {
    for (const Partner& partner : graph[rank]) {
      if (partner.rank > rank)
        between_nodes.flows.push_back({seating[rank], seating[partner.rank], partner.bytes});
    }
  }
  Seating moved(arena.slots.size());
  std::iota(moved.begin(), moved.end(), 0);
  Improve(GraphOf(between_nodes), arena, std::vector<std::uint32_t>(moved.size(), 1), heat, effort,
          moved);
  for (std::uint32_t& node : seating) node = moved[node];
}

}  // namespace

Result<Arena> Arena::Of(const Topology& topology, const Allocation& allocation) {
  auto distances = Distances::Among(topology, allocation.nodes);
  if (!distances) return Pass(distances);
  const std::uint32_t count = allocation.nodes.size();
  Arena arena{allocation.slots, std::move(*distances),
              std::vector<std::vector<std::uint32_t>>(count)};
  std::vector<std::uint32_t> index_of(topology.names.size(), kUnreachable);
  for (std::uint32_t i = 0; i < count; ++i) index_of[allocation.nodes[i]] = i;
  const bool few_links = topology.Links() <= kMaxNeighbours * topology.nodes;
  for (std::uint32_t i = 0; i < count; ++i) {
    auto& near = arena.near[i];
    for (const Vertex next :
         few_links ? topology.Neighbours(allocation.nodes[i]) : std::vector<Vertex>()) {
      if (index_of[next] != kUnreachable) near.push_back(index_of[next]);
    }
    if (near.size() > 1) continue;
    for (std::uint32_t other = i - std::min(i, kNear); other < std::min(count, i + kNear + 1);
         ++other) {
      if (other != i) near.push_back(other);
    }
  }
  return arena;
}

double HopBytes(const TrafficGraph& graph, const Distances& distances, const Seating& seating) {
  double sum = 0;
  for (Rank rank = 0; rank < graph.size(); ++rank) {
    for (const Partner& partner : graph[rank]) {
      if (partner.rank > rank)
        sum += partner.bytes * distances(seating[rank], seating[partner.rank]);
    }
  }
  return sum;
}

void Unload(const TrafficGraph& graph, const Arena& arena, Seating& seating) {
  std::vector<std::vector<Rank>> seated(arena.slots.size());
  for (Rank rank = 0; rank < seating.size(); ++rank) seated[seating[rank]].push_back(rank);
  std::vector<std::uint32_t> roomy;
  for (std::uint32_t node = 0; node < seated.size(); ++node) {
    if (seated[node].size() < arena.slots[node]) roomy.push_back(node);
  }
  const auto cost_at = [&](Rank rank, std::uint32_t node) {
    double cost = 0;
    for (const Partner& partner : graph[rank])
      cost += partner.bytes * arena.distances(node, seating[partner.rank]);
    return cost;
  };
  for (std::uint32_t node = 0; node < seated.size(); ++node) {
    while (seated[node].size() > arena.slots[node]) {
      const std::uint32_t to = std::ranges::min(
          roomy, {}, [&](std::uint32_t other) { return arena.distances(node, other); });
      for (std::uint32_t at = node, next = 0; at != to; at = next) {
        const auto step = std::ranges::find_if(arena.near[at], [&](std::uint32_t other) {
          return arena.distances(at, other) + arena.distances(other, to) == arena.distances(at, to);
        });
        next = step != arena.near[at].end() ? *step : to;
        const Rank rank = std::ranges::min(
            seated[at], {}, [&](Rank each) { return cost_at(each, next) - cost_at(each, at); });
        std::erase(seated[at], rank);
        seated[seating[rank] = next].push_back(rank);
      }
      if (seated[to].size() == arena.slots[to]) std::erase(roomy, to);
    }
  }
}

void Refine(const TrafficGraph& graph, const Arena& arena, double heat, double effort,
            Seating& seating) {
  const auto [fewest, most] = std::ranges::minmax(arena.slots);
  if (fewest == most && most > 1) {
    SwapNodes(graph, arena, heat, effort / 3, seating);
    effort -= effort / 3;
  }
  Improve(graph, arena, arena.slots, heat, effort, seating);
}

}  // namespace sadvise
