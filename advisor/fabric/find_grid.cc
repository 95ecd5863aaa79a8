// Recognises a product of paths and cycles. In one, two links that meet lie on different axes
// exactly if they span a square.
#include <algorithm>
#include <cmath>
#include <map>

#include "advisor/fabric/traffic_graph.h"

namespace sadvise::fabric {
namespace {

using Ranks = std::vector<Rank>;
using Skeleton = std::vector<Ranks>;  // sorted neighbours

constexpr std::size_t kMaxDegree = 80;  // every partner of a cell in four dimensions

Ranks Common(const Ranks& a, const Ranks& b) {
  Ranks both;
  std::ranges::set_intersection(a, b, std::back_inserter(both));
  return both;
}

// The fourth corner of the square that `a` and `b` span from `corner`.
std::optional<Rank> Opposite(const Skeleton& skeleton, Rank corner, Rank a, Rank b) {
  for (const Rank rank : Common(skeleton[a], skeleton[b])) {
    if (rank != corner) return rank;
  }
  return std::nullopt;
}

// Goes straight on from `origin` through `first`, until the row ends or closes.
Ranks RowFrom(const Skeleton& skeleton, Rank origin, Rank first, bool& closes) {
  Ranks row{origin, first};
  while (row.size() <= skeleton.size()) {
    const Rank before = row[row.size() - 2];
    const auto next = std::ranges::find_if(skeleton[row.back()], [&](Rank rank) {
      return rank != before && !Opposite(skeleton, row.back(), before, rank);
    });
    closes = next != skeleton[row.back()].end();
    if (!closes || *next == origin) break;
    row.push_back(*next);
  }
  return row;
}

std::optional<Grid> Factor(const Skeleton& skeleton) {
  const Rank corner = std::ranges::min_element(skeleton, {}, &Ranks::size) - skeleton.begin();
  Grid grid{.rank_of_cell = {corner}};
  Ranks& cells = grid.rank_of_cell;
  std::vector<bool> placed(skeleton.size());
  placed[corner] = true;
  for (const Rank first : skeleton[corner]) {
    if (placed[first]) continue;
    bool closes = false;
    const Ranks row = RowFrom(skeleton, corner, first, closes);
    const std::size_t slab = cells.size();
    if (slab * row.size() > skeleton.size()) return std::nullopt;
    // Each new slab is a copy of the one before it, grown square by square from its corner.
    for (std::size_t cell = slab; cell < slab * row.size(); ++cell) {
      std::optional<Rank> rank = row[cell / slab];
      if (cell % slab != 0) {
        std::size_t back = 1;
        for (auto axis = grid.lattice.axes.rbegin(); cell / back % axis->size == 0; ++axis) {
          back *= axis->size;
        }
        rank =
            Opposite(skeleton, cells[cell - slab - back], cells[cell - slab], cells[cell - back]);
      }
      if (!rank || placed[*rank]) return std::nullopt;
      placed[*rank] = true;
      cells.push_back(*rank);
    }
    grid.lattice.axes.insert(grid.lattice.axes.begin(),
                             {static_cast<std::uint32_t>(row.size()),
                              closes ? LatticeAxis::Kind::kRing : LatticeAxis::Kind::kLine});
  }
  if (cells.size() < skeleton.size() || grid.lattice.axes.empty()) return std::nullopt;
  return grid;
}

// The Cartesian skeleton of Hammack and Imrich: a link is a diagonal if some third rank lies
// between its ends, as their neighbourhoods show.
Skeleton WithoutDiagonals(const Skeleton& skeleton) {
  Skeleton around = skeleton;
  for (Rank rank = 0; rank < around.size(); ++rank) {
    around[rank].insert(std::ranges::lower_bound(around[rank], rank), rank);
  }
  std::vector<std::vector<std::uint8_t>> shared(around.size());
  for (Rank rank = 0; rank < around.size(); ++rank) {
    for (const Rank other : around[rank])
      shared[rank].push_back(Common(around[rank], around[other]).size());
  }
  Skeleton straight(skeleton.size());
  for (Rank a = 0; a < skeleton.size(); ++a) {
    for (const Rank b : skeleton[a]) {
      if (b < a) continue;
      const Ranks both = Common(around[a], around[b]);
      const auto nearer = [&](Rank end, Rank other, Rank third) {
        const std::size_t with =
            shared[end][std::ranges::lower_bound(around[end], third) - around[end].begin()];
        if (with > both.size()) return std::ranges::includes(around[third], both);
        return with == around[end].size() && with < around[third].size() &&
               around[third].size() < around[other].size() &&
               std::ranges::includes(around[other], around[third]);
      };
      if (std::ranges::any_of(
              both, [&](Rank third) { return nearer(a, b, third) && nearer(b, a, third); })) {
        continue;
      }
      straight[a].push_back(b);
      straight[b].push_back(a);
    }
  }
  return straight;
}

// Nothing if some rank would have no partner, or more than a cell can have.
std::optional<Skeleton> PairsFrom(const TrafficGraph& graph, double least_bytes) {
  Skeleton skeleton(graph.size());
  for (Rank rank = 0; rank < graph.size(); ++rank) {
    for (const Partner& partner : graph[rank]) {
      if (partner.bytes >= least_bytes) skeleton[rank].push_back(partner.rank);
    }
    if (skeleton[rank].empty() || skeleton[rank].size() > kMaxDegree) return std::nullopt;
  }
  return skeleton;
}

// Where heavy traffic may end and light traffic begin: the widest gaps among the byte counts.
std::vector<double> Thresholds(const TrafficGraph& graph) {
  constexpr std::size_t kGaps = 6;
  constexpr double kBinsInADoubling = 8;
  std::map<int, double> least_in_bin;
  for (const auto& partners : graph) {
    for (const Partner& partner : partners) {
      const int bin = std::floor(kBinsInADoubling * std::log2(partner.bytes));
      double& least = least_in_bin.try_emplace(bin, partner.bytes).first->second;
      least = std::min(least, partner.bytes);
    }
  }
  std::multimap<int, double, std::greater<>> gaps;
  std::optional<int> before;
  for (const auto& [bin, least] : least_in_bin) {
    if (!before || bin > *before + 1) gaps.emplace(before ? bin - *before : INT32_MAX, least);
    before = bin;
  }
  std::vector<double> thresholds;
  for (const auto& [width, least] : gaps) {
    if (thresholds.size() < kGaps) thresholds.push_back(least);
  }
  std::ranges::sort(thresholds, std::greater());
  return thresholds;
}

void Weigh(const TrafficGraph& graph, Grid& grid) {
  grid.axis_bytes.resize(grid.lattice.axes.size());
  for (Vertex cell = 0; cell < graph.size(); ++cell) {
    const auto& partners = graph[grid.rank_of_cell[cell]];
    for (const Vertex next : grid.lattice.Neighbours(cell)) {
      const auto partner =
          std::ranges::lower_bound(partners, grid.rank_of_cell[next], {}, &Partner::rank);
      if (next < cell || partner == partners.end() || partner->rank != grid.rank_of_cell[next])
        continue;
      grid.axis_bytes[grid.lattice.AxisBetween(cell, next)] += partner->bytes;
    }
  }
}

}  // namespace

std::optional<Grid> FindGrid(const TrafficGraph& graph) {
  const std::vector<double> thresholds = Thresholds(graph);
  for (const bool diagonals : {false, true}) {
    for (const double threshold : thresholds) {
      const auto skeleton = PairsFrom(graph, threshold);
      if (!skeleton) continue;
      if (auto grid = Factor(diagonals ? WithoutDiagonals(*skeleton) : *skeleton)) {
        Weigh(graph, *grid);
        return grid;
      }
    }
  }
  return std::nullopt;
}

}  // namespace sadvise::fabric
