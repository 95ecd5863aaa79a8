#include "advisor/fabric/mapping.h"

#include <algorithm>
#include <memory>

#include "advisor/fabric/mapping_search.h"

namespace sadvise::fabric {
namespace {

// Together they keep 4,096 ranks near a second.
constexpr double kEffort = 4e7;
constexpr std::size_t kScotchPartners = 50'000;
constexpr double kWarm = 1;
constexpr double kHot = 3;                          // about where a rank mapping melts
constexpr std::size_t kMaxSearchedPairs = 150'000;  // and 16 a rank, if that is more

// Some of the allocation's nodes, in compact order.
struct Part {
  std::vector<std::uint32_t> indices;
  Allocation allocation;

  void Add(const Allocation& whole, std::uint32_t index, std::uint32_t ranks) {
    indices.push_back(index);
    allocation.nodes.push_back(whole.nodes[index]);
    allocation.slots.push_back(std::min(whole.slots[index], ranks));
  }
};

// A rank mapping, on just the nodes that it may use.
struct Start {
  Part part;
  std::shared_ptr<const SearchSpace> space;
  RankMapping node_of;
  double hop_bytes = 0;
};

class Mapper {
 public:
  Mapper(const Topology& topology, const Allocation& allocation, const TrafficGraph& graph)
      : topology_(topology), allocation_(allocation), graph_(graph) {
    for (const std::uint32_t index : CompactOrder(topology, allocation.nodes)) {
      if (allocation.slots[index] > 0) all_.Add(allocation, index, graph.size());
    }
  }

  // `node_of` is on the whole allocation.
  Result<Start> From(RankMapping node_of) const {
    std::vector<std::uint32_t> within(allocation_.nodes.size(), kUnreachable);
    for (const std::uint32_t index : node_of) within[index] = 0;
    Start start;
    for (const std::uint32_t index : all_.indices) {
      if (within[index] == kUnreachable) continue;
      within[index] = start.part.indices.size();
      start.part.Add(allocation_, index, graph_.size());
    }
    for (std::uint32_t& index : node_of) index = within[index];
    return WithArena(std::move(start)).map([&](Start ready) {
      return Placed(std::move(ready), node_of);
    });
  }

  // On the fewest adjacent nodes that hold the ranks, and not yet seated.
  std::optional<Start> Compact() const {
    Start start;
    for (std::size_t i = 0, slots = 0; slots < graph_.size(); slots += all_.allocation.slots[i++]) {
      start.part.Add(allocation_, all_.indices[i], graph_.size());
    }
    return IfAny(WithArena(std::move(start)));
  }

  Start Placed(Start start, RankMapping node_of) const {
    start.node_of = std::move(node_of);
    Unload(graph_, *start.space, start.node_of);
    start.hop_bytes = HopBytes(graph_, start.space->distances, start.node_of);
    return start;
  }

  // Scotch's maps differ by a fifth from one seed to the next, so it runs as often as time allows.
  std::optional<Start> FromScotch(const Start& compact, const TrafficGraph& searched) const {
    if (compact.part.indices.size() == 1) return Placed(compact, RankMapping(graph_.size()));
    std::size_t partners = 1;
    for (const auto& each : searched) partners += each.size();
    std::optional<Start> best;
    for (int attempt = std::clamp<int>(kScotchPartners / partners, 1, 8); attempt-- > 0;) {
      auto node_of = MapByScotch(topology_, compact.part.allocation, compact.space->distances,
                                 searched, attempt);
      if (!node_of) break;
      Start start = Placed(compact, std::move(*node_of));
      if (!best || start.hop_bytes < best->hop_bytes) best = std::move(start);
    }
    return best;
  }

  std::optional<Start> FromFolding(const Grid& grid) const {
    auto node_of = MapByFolding(topology_, all_.allocation, grid);
    if (!node_of) return std::nullopt;
    for (std::uint32_t& node : *node_of) node = all_.indices[node];
    return IfAny(From(*node_of));
  }

 private:
  static std::optional<Start> IfAny(Result<Start> start) {
    return start ? std::optional(std::move(*start)) : std::nullopt;
  }

  Result<Start> WithArena(Start start) const {
    auto space = SearchSpace::Of(topology_, start.part.allocation);
    if (!space) return Pass(space);
    start.space = std::make_shared<SearchSpace>(std::move(*space));
    return start;
  }

  const Topology& topology_;
  const Allocation& allocation_;
  const TrafficGraph& graph_;
  Part all_;
};

}  // namespace

Result<Mapping> MapRanks(const Topology& topology, const Allocation& allocation,
                         const TrafficMatrix& traffic) {
  Mapping mapping{BlockOrder(allocation, traffic.ranks)};
  if (mapping.node_of.size() < traffic.ranks) {
    return Fail(
        "{} ranks do not fit the {} slots of {} nodes; give more nodes, or more ranks a node",
        traffic.ranks, mapping.node_of.size(), allocation.nodes.size());
  }
  if (traffic.ranks == 0) return mapping;
  const TrafficGraph graph = GraphOf(traffic);
  const auto grid = FindGrid(graph);
  mapping.pattern = NamePattern(graph, grid);
  const Mapper mapper(topology, allocation, graph);
  const auto block = mapper.From(mapping.node_of);
  if (!block) return Pass(block);
  mapping.hop_bytes = mapping.default_hop_bytes = block->hop_bytes;
  if (mapping.hop_bytes == 0) return mapping;

  const TrafficGraph searched = Thinned(graph, std::max(kMaxSearchedPairs, 16 * graph.size()));
  const double effort = kEffort * std::max(1.0, graph.size() / 4096.0);
  Start best = *block;
  const auto refine = [&](const Start& start, double heat, double share) {
    if (start.hop_bytes < best.hop_bytes) best = start;
    RankMapping node_of = start.node_of;
    Refine(searched, *start.space, heat, share * effort, node_of);
    Start refined = mapper.Placed(start, std::move(node_of));
    if (refined.hop_bytes < best.hop_bytes) best = std::move(refined);
  };
  const auto folded = grid ? mapper.FromFolding(*grid) : std::nullopt;
  if (folded) refine(*folded, 0, 0.05);
  if (const auto compact = mapper.Compact()) {
    if (const auto scotch = mapper.FromScotch(*compact, searched)) {
      mapping.scotch_hop_bytes = scotch->hop_bytes;
      refine(*scotch, kWarm, 0.15);
    }
    const bool aggregator =
        topology.names.size() == topology.nodes && !(folded && folded->hop_bytes <= best.hop_bytes);
    if (auto node_of = aggregator ? MapByLandmarks(searched, *compact->space) : std::nullopt) {
      refine(mapper.Placed(*compact, std::move(*node_of)), kWarm, 0.15);
    }
  }
  refine(Start(best), kHot, 0.6);
  refine(Start(best), 0, 0.05);

  // Sums of fractions differ in their last bits from one order to another.
  if (best.hop_bytes >= mapping.default_hop_bytes * (1 - 1e-12)) return mapping;
  mapping.hop_bytes = best.hop_bytes;
  for (Rank rank = 0; rank < traffic.ranks; ++rank)
    mapping.node_of[rank] = best.part.indices[best.node_of[rank]];
  return mapping;
}

std::string Hostfile(const Topology& topology, const Allocation& allocation,
                     const RankMapping& node_of) {
  std::string text;
  for (const std::uint32_t index : node_of) text += topology.names[allocation.nodes[index]] + '\n';
  return text;
}

}  // namespace sadvise::fabric
