#include "advisor/fabric/mapping.h"

#include <algorithm>
#include <memory>

#include "advisor/fabric/seating_search.h"

namespace sadvise {
namespace {

// Together they keep 4,096 ranks near a second.
constexpr double kEffort = 4e7;
constexpr std::size_t kScotchPartners = 50'000;
constexpr double kWarm = 1;
constexpr double kHot = 3;                          // about where a seating melts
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

// A seating, on just the nodes that it may use.
struct Start {
  Part part;
  std::shared_ptr<const Arena> arena;
  Seating seating;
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

  // `seating` is on the whole allocation.
  Result<Start> From(Seating seating) const {
    std::vector<std::uint32_t> within(allocation_.nodes.size(), kUnreachable);
    for (const std::uint32_t index : seating) within[index] = 0;
    Start start;
    for (const std::uint32_t index : all_.indices) {
      if (within[index] == kUnreachable) continue;
      within[index] = start.part.indices.size();
      start.part.Add(allocation_, index, graph_.size());
    }
    for (std::uint32_t& index : seating) index = within[index];
    return WithArena(std::move(start)).map([&](Start ready) {
      return Seated(std::move(ready), seating);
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

  Start Seated(Start start, Seating seating) const {
    start.seating = std::move(seating);
    Unload(graph_, *start.arena, start.seating);
    start.hop_bytes = HopBytes(graph_, start.arena->distances, start.seating);
    return start;
  }

  // Scotch's maps differ by a fifth from one seed to the next, so it runs as often as time allows.
  std::optional<Start> FromScotch(const Start& compact, const TrafficGraph& searched) const {
    if (compact.part.indices.size() == 1) return Seated(compact, Seating(graph_.size()));
    std::size_t partners = 1;
    for (const auto& each : searched) partners += each.size();
    std::optional<Start> best;
    for (int attempt = std::clamp<int>(kScotchPartners / partners, 1, 8); attempt-- > 0;) {
      auto seating = SeatByScotch(topology_, compact.part.allocation, compact.arena->distances,
                                  searched, attempt);
      if (!seating) break;
      Start start = Seated(compact, std::move(*seating));
      if (!best || start.hop_bytes < best->hop_bytes) best = std::move(start);
    }
    return best;
  }

  std::optional<Start> FromFolding(const Grid& grid) const {
    auto seating = SeatByFolding(topology_, all_.allocation, grid);
    if (!seating) return std::nullopt;
    for (std::uint32_t& node : *seating) node = all_.indices[node];
    return IfAny(From(*seating));
  }

 private:
  static std::optional<Start> IfAny(Result<Start> start) {
    return start ? std::optional(std::move(*start)) : std::nullopt;
  }

  Result<Start> WithArena(Start start) const {
    auto arena = Arena::Of(topology_, start.part.allocation);
    if (!arena) return Pass(arena);
    start.arena = std::make_shared<Arena>(std::move(*arena));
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
  if (mapping.seating.size() < traffic.ranks) {
    return Fail(
        "{} ranks do not fit the {} slots of {} nodes; give more nodes, or more ranks a node",
        traffic.ranks, mapping.seating.size(), allocation.nodes.size());
  }
  if (traffic.ranks == 0) return mapping;
  const TrafficGraph graph = GraphOf(traffic);
  const auto grid = FindGrid(graph);
  mapping.pattern = NamePattern(graph, grid);
  const Mapper mapper(topology, allocation, graph);
  const auto block = mapper.From(mapping.seating);
  if (!block) return Pass(block);
  mapping.hop_bytes = mapping.default_hop_bytes = block->hop_bytes;
  if (mapping.hop_bytes == 0) return mapping;

  const TrafficGraph searched = Thinned(graph, std::max(kMaxSearchedPairs, 16 * graph.size()));
  const double effort = kEffort * std::max(1.0, graph.size() / 4096.0);
  Start best = *block;
  const auto refine = [&](const Start& start, double heat, double share) {
    if (start.hop_bytes < best.hop_bytes) best = start;
    Seating seating = start.seating;
    Refine(searched, *start.arena, heat, share * effort, seating);
    Start refined = mapper.Seated(start, std::move(seating));
    if (refined.hop_bytes < best.hop_bytes) best = std::move(refined);
  };
  const auto folded = grid ? mapper.FromFolding(*grid) : std::nullopt;
  if (folded) refine(*folded, 0, 0.05);
  if (const auto compact = mapper.Compact()) {
    if (const auto scotch = mapper.FromScotch(*compact, searched)) {
      mapping.scotch_hop_bytes = scotch->hop_bytes;
      refine(*scotch, kWarm, 0.15);
    }
    const bool survey =
        topology.names.size() == topology.nodes && !(folded && folded->hop_bytes <= best.hop_bytes);
    if (auto seating = survey ? SeatByLandmarks(searched, *compact->arena) : std::nullopt) {
      refine(mapper.Seated(*compact, std::move(*seating)), kWarm, 0.15);
    }
  }
  refine(Start(best), kHot, 0.6);
  refine(Start(best), 0, 0.05);

  // Sums of fractions differ in their last bits from one order to another.
  if (best.hop_bytes >= mapping.default_hop_bytes * (1 - 1e-12)) return mapping;
  mapping.hop_bytes = best.hop_bytes;
  for (Rank rank = 0; rank < traffic.ranks; ++rank)
    mapping.seating[rank] = best.part.indices[best.seating[rank]];
  return mapping;
}

std::string Hostfile(const Topology& topology, const Allocation& allocation,
                     const Seating& seating) {
  std::string text;
  for (const std::uint32_t index : seating) text += topology.names[allocation.nodes[index]] + '\n';
  return text;
}

}  // namespace sadvise
