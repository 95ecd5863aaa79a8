// Traffic without direction, as searches need it, and the patterns that can be seen in it.
#pragma once

#include <optional>

#include "advisor/fabric/lattice.h"
#include "common/base/names.h"
#include "common/profile/traffic.h"

namespace sadvise::fabric {

using Rank = std::uint32_t;

struct Partner {
  Rank rank = 0;
  double bytes = 0;  // both ways
};

// The partners of each rank, in rising order. No rank is its own.
using TrafficGraph = std::vector<std::vector<Partner>>;

TrafficGraph GraphOf(const TrafficMatrix& matrix);

// Keeps about `most` pairs: the heaviest of each rank.
TrafficGraph Thinned(const TrafficGraph& graph, std::size_t most);

// A numbering of the ranks under which the heavy traffic runs between neighbours of a lattice.
struct Grid {
  Lattice lattice;  // a ring of 4 is the same graph as 2 x 2, and is found as that
  std::vector<Rank> rank_of_cell;
  std::vector<double> axis_bytes;  // between neighbours along each axis, in all
};

// Finds it however the ranks are numbered, also among diagonal partners and lighter traffic.
std::optional<Grid> FindGrid(const TrafficGraph& graph);

enum class TrafficPattern : std::uint8_t {
  kNone,
  kRing,
  kStencil,
  kAllToAll,
  kMasterWorkers,
  kIrregular
};
constexpr auto NamesOf(TrafficPattern /*tag*/) {
  return Names("none", "ring", "stencil", "all_to_all", "master_workers", "irregular");
}

// The pattern that carries at least three quarters of the bytes.
TrafficPattern NamePattern(const TrafficGraph& graph, const std::optional<Grid>& grid);

}  // namespace sadvise::fabric
