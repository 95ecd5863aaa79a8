// Scotch halves the machine again and again, and cannot see which way each half should face. This
// looks at the whole instead: hops between ranks should match, to scale, hops between their nodes.
// A few landmark ranks are placed first, and every other rank by its distances from them.
#include <algorithm>

#include "advisor/fabric/mapping_search.h"

namespace sadvise::fabric {
namespace {

using HopCounts = std::vector<std::uint32_t>;

constexpr std::size_t kLandmarks = 32;
constexpr int kSurveys = 40;
constexpr int kRounds = 6;
constexpr int kPriceRounds = 40;
constexpr std::size_t kMaxLandmarkFits = 300'000;
constexpr std::size_t kMaxFitsForARank = 250;
constexpr int kDraws = 24;  // of a node to descend from

// `order` gets the ranks that were reached, nearest first.
HopCounts HopsFrom(const TrafficGraph& graph, Rank source, std::vector<Rank>& order) {
  HopCounts hops(graph.size(), kUnreachable);
  hops[source] = 0;
  order = {source};
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const Partner& partner : graph[order[i]]) {
      if (hops[partner.rank] != kUnreachable) continue;
      hops[partner.rank] = hops[order[i]] + 1;
      order.push_back(partner.rank);
    }
  }
  return hops;
}

class FleetAggregator {
 public:
  FleetAggregator(const TrafficGraph& graph, const SearchSpace& space)
      : graph_(graph), space_(space), prices_(space.slots.size()) {}

  // Each landmark is as far as can be from those before it. False if the ranks fall apart.
  bool ChooseLandmarks() {
    HopCounts nearest = HopsFrom(graph_, 0, order_);
    if (order_.size() < graph_.size()) return false;
    while (landmarks_.size() < std::min(kLandmarks, graph_.size())) {
      landmarks_.push_back(std::ranges::max_element(nearest) - nearest.begin());
      const HopCounts& hops = hops_.emplace_back(HopsFrom(graph_, landmarks_.back(), order_));
      for (Rank rank = 0; rank < graph_.size(); ++rank)
        nearest[rank] = std::min(nearest[rank], hops[rank]);
    }
    constexpr int kPairs = 4096;
    double between_nodes = 0;
    double between_ranks = 0;
    std::vector<Rank> unused;
    for (std::size_t i = 0; i < kLandmarks; ++i) {
      const HopCounts hops = HopsFrom(graph_, random_.Below(graph_.size()), unused);
      for (int pair = 0; pair < kPairs; ++pair) {
        between_ranks += hops[random_.Below(graph_.size())];
        const std::uint32_t node = AnyNode();
        between_nodes += space_.distances(node, AnyNode());
      }
    }
    scale_ = between_nodes / between_ranks;
    return true;
  }

  void PlaceLandmarks() {
    std::pair<double, RankMapping> best{1e300, {}};
    for (int restart = 0; restart < kSurveys && fits_ < kMaxLandmarkFits; ++restart) {
      nodes_.clear();
      for (const Rank rank : landmarks_) nodes_.push_back(Find(rank, AnyNode(), kDraws).second);
      double misfit = 0;
      for (int round = 0; round < kRounds; ++round) {
        misfit = 0;
        for (std::size_t i = 0; i < landmarks_.size(); ++i) {
          const auto [left, node] = Find(landmarks_[i], nodes_[i], kDraws);
          nodes_[i] = node;
          misfit += left;
        }
      }
      if (misfit < best.first) best = {misfit, nodes_};
    }
    nodes_ = best.second;
  }

  RankMapping PlaceRanks() {
    RankMapping node_of(graph_.size(), nodes_.back());
    const HopCounts& hops = hops_.back();
    for (const Rank rank : order_) {
      const Rank placed =
          std::ranges::min(graph_[rank], {}, [&](auto& each) { return hops[each.rank]; }).rank;
      node_of[rank] = Find(rank, node_of[placed], 2).second;
    }
    // A crowded node grows dearer, and an empty one cheaper, until the ranks have spread out.
    for (int round = 0;
         round < kPriceRounds && fits_ < kMaxLandmarkFits + kMaxFitsForARank * graph_.size();
         ++round) {
      std::vector<double> fill(prices_.size());
      for (const std::uint32_t node : node_of) fill[node] += 1.0 / space_.slots[node];
      if (std::ranges::max(fill) < 1.001) break;
      const double step = 0.5 * kLandmarks * (kPriceRounds - round) / kPriceRounds;
      for (std::size_t node = 0; node < fill.size(); ++node)
        prices_[node] += step * std::min(fill[node] - 1, 2.0);
      for (const Rank rank : order_) node_of[rank] = Find(rank, node_of[rank], 0).second;
    }
    return node_of;
  }

 private:
  using Fit = std::pair<double, std::uint32_t>;  // the misfit at a node

  std::uint32_t AnyNode() { return random_.Below(space_.slots.size()); }

  Fit FitAt(Rank rank, std::uint32_t node) {
    ++fits_;
    double misfit = prices_[node];
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const double error = space_.distances(node, nodes_[i]) - scale_ * hops_[i][rank];
      if (landmarks_[i] != rank) misfit += error * error;
    }
    return {misfit, node};
  }

  Fit Find(Rank rank, std::uint32_t from, int draws) {
    Fit best = FitAt(rank, from);
    while (draws-- > 0) best = std::min(best, FitAt(rank, AnyNode()));
    for (std::uint32_t at = kUnreachable; at != best.second;) {
      at = best.second;
      for (const std::uint32_t next : space_.near[at]) best = std::min(best, FitAt(rank, next));
    }
    return best;
  }

  const TrafficGraph& graph_;
  const SearchSpace& space_;
  std::vector<double> prices_;
  SeededRandom random_;
  std::vector<Rank> landmarks_;
  std::vector<HopCounts> hops_;  // from each landmark
  RankMapping nodes_;            // of the landmarks placed so far
  std::vector<Rank> order_;      // outwards from the last landmark
  double scale_ = 1;
  std::size_t fits_ = 0;
};

}  // namespace

std::optional<RankMapping> MapByLandmarks(const TrafficGraph& graph, const SearchSpace& space) {
  FleetAggregator aggregator(graph, space);
  if (!aggregator.ChooseLandmarks()) return std::nullopt;
  aggregator.PlaceLandmarks();
  return aggregator.PlaceRanks();
}

}  // namespace sadvise::fabric
