#include <algorithm>
#include <cmath>
#include <numeric>

#include "advisor/fabric/mapping_search.h"

namespace sadvise::fabric {
namespace {

constexpr std::uint32_t kNear = 4;  // on each side, in compact order
constexpr std::size_t kMaxNeighbours = 64;
constexpr int kCoolingRounds = 24;
constexpr double kMaxTriesForARank = 4000;  // a small job is done sooner

class Annealer {
 public:
  Annealer(const TrafficGraph& graph, const SearchSpace& space,
           const std::vector<std::uint32_t>& slots, RankMapping node_of)
      : graph_(graph),
        space_(space),
        slots_(slots),
        node_of_(std::move(node_of)),
        placed_(slots.size()) {
    for (Rank rank = 0; rank < node_of_.size(); ++rank) placed_[node_of_[rank]].push_back(rank);
  }

  // Cools evenly from `heat`, in units of the mean partner's bytes, to nothing.
  RankMapping Run(double heat, double effort) && {
    double ends = 0;
    double bytes = 0;
    for (const auto& partners : graph_) {
      ends += partners.size();
      for (const Partner& partner : partners) bytes += partner.bytes;
    }
    for (int round = kCoolingRounds; ends > 0 && round-- > 0;) {
      const double temperature = heat * bytes / ends * round / kCoolingRounds;
      looks_ = 0;
      for (double tries = 0; looks_ < effort / kCoolingRounds &&
                             tries < kMaxTriesForARank / kCoolingRounds * graph_.size();
           ++tries) {
        Try(temperature);
      }
    }
    return std::move(node_of_);
  }

 private:
  // What `rank` adds by moving to `node`, while `other` takes its place.
  double Change(Rank rank, std::uint32_t node, Rank other) {
    const std::uint32_t home = node_of_[rank];
    double change = 0;
    for (const Partner& partner : graph_[rank]) {
      if (partner.rank == other) continue;
      const std::uint32_t there = node_of_[partner.rank];
      change += partner.bytes *
                static_cast<int>(space_.distances(node, there) - space_.distances(home, there));
    }
    looks_ += 2.0 * graph_[rank].size();
    return change;
  }

  // Offers a rank a slot on, or next to, the node of one of its partners.
  void Try(double temperature) {
    looks_ += 4;
    const Rank rank = random_.Below(graph_.size());
    if (graph_[rank].empty()) return;
    const std::uint32_t home = node_of_[rank];
    std::uint32_t node = node_of_[graph_[rank][random_.Below(graph_[rank].size())].rank];
    if (const auto& near = space_.near[node];
        !near.empty() && random_.Below(slots_[node] + 3) < 4) {
      node = near[random_.Below(near.size())];
    }
    if (node == home) return;
    std::vector<Rank>& there = placed_[node];
    const std::uint32_t slot = random_.Below(slots_[node]);
    const Rank other = slot < there.size() ? there[slot] : rank;
    const double change =
        Change(rank, node, other) + (other != rank ? Change(other, home, rank) : 0);
    if (change > 0 &&
        (change > 12 * temperature || random_.Fraction() >= std::exp(-change / temperature)))
      return;
    std::vector<Rank>& here = placed_[home];
    if (other != rank) {
      std::swap(*std::ranges::find(here, rank), there[slot]);
      node_of_[other] = home;
    } else {
      std::erase(here, rank);
      there.push_back(rank);
    }
    node_of_[rank] = node;
  }

  const TrafficGraph& graph_;
  const SearchSpace& space_;
  const std::vector<std::uint32_t>& slots_;
  RankMapping node_of_;
  std::vector<std::vector<Rank>> placed_;  // on each node
  SeededRandom random_;
  double looks_ = 0;
};

void Improve(const TrafficGraph& graph, const SearchSpace& space,
             const std::vector<std::uint32_t>& slots, double heat, double effort,
             RankMapping& node_of) {
  RankMapping tried = Annealer(graph, space, slots, node_of).Run(heat, effort);
  if (HopBytes(graph, space.distances, tried) < HopBytes(graph, space.distances, node_of))
    node_of = std::move(tried);
}

void SwapNodes(const TrafficGraph& graph, const SearchSpace& space, double heat, double effort,
               RankMapping& node_of) {
  TrafficMatrix between_nodes{static_cast<std::uint32_t>(space.slots.size())};
  for (Rank rank = 0; rank < graph.size(); ++rank) {
    for (const Partner& partner : graph[rank]) {
      if (partner.rank > rank)
        between_nodes.flows.push_back({node_of[rank], node_of[partner.rank], partner.bytes});
    }
  }
  RankMapping moved(space.slots.size());
  std::iota(moved.begin(), moved.end(), 0);
  Improve(GraphOf(between_nodes), space, std::vector<std::uint32_t>(moved.size(), 1), heat, effort,
          moved);
  for (std::uint32_t& node : node_of) node = moved[node];
}

}  // namespace

Result<SearchSpace> SearchSpace::Of(const Topology& topology, const Allocation& allocation) {
  auto distances = Distances::Among(topology, allocation.nodes);
  if (!distances) return Pass(distances);
  const std::uint32_t count = allocation.nodes.size();
  SearchSpace space{allocation.slots, std::move(*distances),
                    std::vector<std::vector<std::uint32_t>>(count)};
  std::vector<std::uint32_t> index_of(topology.names.size(), kUnreachable);
  for (std::uint32_t i = 0; i < count; ++i) index_of[allocation.nodes[i]] = i;
  const bool few_links = topology.Links() <= kMaxNeighbours * topology.nodes;
  for (std::uint32_t i = 0; i < count; ++i) {
    auto& near = space.near[i];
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
  return space;
}

double HopBytes(const TrafficGraph& graph, const Distances& distances, const RankMapping& node_of) {
  double sum = 0;
  for (Rank rank = 0; rank < graph.size(); ++rank) {
    for (const Partner& partner : graph[rank]) {
      if (partner.rank > rank)
        sum += partner.bytes * distances(node_of[rank], node_of[partner.rank]);
    }
  }
  return sum;
}

void Unload(const TrafficGraph& graph, const SearchSpace& space, RankMapping& node_of) {
  std::vector<std::vector<Rank>> placed(space.slots.size());
  for (Rank rank = 0; rank < node_of.size(); ++rank) placed[node_of[rank]].push_back(rank);
  std::vector<std::uint32_t> roomy;
  for (std::uint32_t node = 0; node < placed.size(); ++node) {
    if (placed[node].size() < space.slots[node]) roomy.push_back(node);
  }
  const auto cost_at = [&](Rank rank, std::uint32_t node) {
    double cost = 0;
    for (const Partner& partner : graph[rank])
      cost += partner.bytes * space.distances(node, node_of[partner.rank]);
    return cost;
  };
  for (std::uint32_t node = 0; node < placed.size(); ++node) {
    while (placed[node].size() > space.slots[node]) {
      const std::uint32_t to = std::ranges::min(
          roomy, {}, [&](std::uint32_t other) { return space.distances(node, other); });
      for (std::uint32_t at = node, next = 0; at != to; at = next) {
        const auto step = std::ranges::find_if(space.near[at], [&](std::uint32_t other) {
          return space.distances(at, other) + space.distances(other, to) == space.distances(at, to);
        });
        next = step != space.near[at].end() ? *step : to;
        const Rank rank = std::ranges::min(
            placed[at], {}, [&](Rank each) { return cost_at(each, next) - cost_at(each, at); });
        std::erase(placed[at], rank);
        placed[node_of[rank] = next].push_back(rank);
      }
      if (placed[to].size() == space.slots[to]) std::erase(roomy, to);
    }
  }
}

void Refine(const TrafficGraph& graph, const SearchSpace& space, double heat, double effort,
            RankMapping& node_of) {
  const auto [fewest, most] = std::ranges::minmax(space.slots);
  if (fewest == most && most > 1) {
    SwapNodes(graph, space, heat, effort / 3, node_of);
    effort -= effort / 3;
  }
  Improve(graph, space, space.slots, heat, effort, node_of);
}

}  // namespace sadvise::fabric
