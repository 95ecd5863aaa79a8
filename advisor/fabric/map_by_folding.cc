// A coordinate of the grid is written in digits, and each digit goes to one axis of the machine.
// Digits run to and fro, as in a Gray code, so that a step in the grid changes one digit by one.
// The search is for the radices: how much of each axis of the grid goes to each axis of the
// machine.
#include <algorithm>
#include <map>
#include <numeric>

#include "advisor/fabric/mapping_search.h"

namespace sadvise::fabric {
namespace {

using Numbers = std::vector<std::uint32_t>;
using Radices = std::vector<Numbers>;  // by axis of the grid, then axis of the machine

constexpr int kRestarts = 24;
constexpr std::size_t kMaxTrials = 3000;
constexpr std::uint32_t kSampledSteps = 1024;

// Axis 0 is the slots of a node. The rest are those of a box in a lattice, or the levels of a tree.
struct Machine {
  Numbers sizes;
  std::vector<LatticeAxis> axes;
  std::vector<Numbers> coordinates;  // of the box, along each axis
  std::vector<TreeLevel> levels;
  Numbers node_at;  // with axis 1 fastest

  std::uint32_t Hops(const Numbers& a, const Numbers& b) const {
    std::uint32_t hops = 0;
    for (std::size_t i = 0; i + 1 < sizes.size(); ++i) {
      if (a[i + 1] == b[i + 1]) continue;
      hops = axes.empty() ? levels[i].hops
                          : hops + axes[i].Hops(coordinates[i][a[i + 1]], coordinates[i][b[i + 1]]);
    }
    return hops;
  }
};

std::optional<Machine> MachineOf(const Topology& topology, const Allocation& allocation) {
  const std::vector<Vertex>& nodes = allocation.nodes;
  Machine machine{.sizes = {std::ranges::min(allocation.slots)}, .node_at = Numbers(nodes.size())};
  std::iota(machine.node_at.begin(), machine.node_at.end(), 0);
  if (!topology.lattice) {
    machine.levels = LevelsOf(topology, nodes);
    for (const TreeLevel& level : machine.levels) machine.sizes.push_back(level.children);
    return machine;
  }
  machine.axes.assign(topology.lattice->axes.rbegin(), topology.lattice->axes.rend());
  std::size_t cells = 1;
  Vertex stride = 1;
  for (const LatticeAxis& axis : machine.axes) {
    std::vector<bool> used(axis.size);
    for (const Vertex node : nodes) used[node / stride % axis.size] = true;
    Numbers& along = machine.coordinates.emplace_back();
    // Starts after a gap, so that a box may wrap around a torus.
    const std::size_t gap =
        axis.Wraps() ? std::find(used.begin(), used.end(), false) - used.begin() : 0;
    for (std::uint32_t i = 0; i < axis.size; ++i) {
      if (used[(gap + i) % axis.size]) along.push_back((gap + i) % axis.size);
    }
    machine.sizes.push_back(along.size());
    cells *= along.size();
    stride *= axis.size;
  }
  if (cells != nodes.size()) return std::nullopt;
  std::map<Vertex, std::uint32_t> index_of;
  for (std::uint32_t i = 0; i < nodes.size(); ++i) index_of[nodes[i]] = i;
  for (std::uint32_t& node : machine.node_at) {
    Vertex vertex = 0;
    stride = 1;
    for (std::size_t i = 0; i < machine.axes.size(); stride *= machine.axes[i++].size) {
      vertex += machine.coordinates[i][node % machine.sizes[i + 1]] * stride;
      node /= machine.sizes[i + 1];
    }
    node = index_of[vertex];
  }
  return machine;
}

class Folding {
 public:
  Folding(const Grid& grid, const Radices& radices) {
    for (std::uint32_t from = 0; from < radices.size(); ++from) {
      std::uint32_t below = 1;
      for (std::uint32_t to = 0; to < radices[from].size(); below *= radices[from][to++]) {
        if (radices[from][to] > 1) digits_.push_back({from, to, radices[from][to], below});
      }
    }
    // Within an axis of the machine, the digit that changes most often moves least far.
    std::ranges::stable_sort(
        digits_, {}, [&](const Digit& digit) { return grid.axis_bytes[digit.from] / digit.below; });
  }

  void Place(const Numbers& cell, Numbers& place) const {
    std::ranges::fill(place, 0);
    for (const auto& [from, to, radix, below] : digits_) {
      const std::uint32_t rest = cell[from] / below;
      const bool backwards = (rest / radix + place[to]) % 2 != 0;
      place[to] = place[to] * radix + (backwards ? radix - 1 - rest % radix : rest % radix);
    }
  }

 private:
  struct Digit {
    std::uint32_t from, to, radix, below;
  };
  std::vector<Digit> digits_;
};

Numbers PrimesOf(std::uint32_t number) {
  Numbers primes;
  for (std::uint32_t prime = 2; number > 1; ++prime) {
    for (; number % prime == 0; number /= prime) primes.push_back(prime);
  }
  return primes;
}

// Deals the prime factors of the grid's sizes to the machine's axes, and climbs by trading them.
class Search {
 public:
  Search(const Grid& grid, const Machine& machine) : grid_(grid), machine_(machine) {
    const auto& axes = grid.lattice.axes;
    for (std::uint32_t axis = 0; axis < axes.size(); ++axis) {
      for (const std::uint32_t prime : PrimesOf(axes[axis].size)) factors_.push_back({prime, axis});
      const std::uint32_t steps = axes[axis].size - (axes[axis].Wraps() ? 0 : 1);
      const std::uint32_t count =
          steps * std::max<std::size_t>(1, kSampledSteps / axes.size() / steps);
      for (std::uint32_t i = 0; i < count; ++i) {
        Numbers from = grid.lattice.Coordinates(random_.Below(grid.rank_of_cell.size()));
        Numbers to = from;
        from[axis] = i % steps;
        to[axis] = (i % steps + 1) % axes[axis].size;
        steps_.push_back({from, to, grid.axis_bytes[axis] / count});
      }
    }
    std::ranges::stable_sort(factors_, std::greater(), &Factor::prime);
  }

  std::optional<Radices> Run() {
    for (int restart = 0; restart < kRestarts; ++restart) {
      if (Numbers deal; Deal(deal)) Climb(deal);
    }
    if (costs_.empty()) return std::nullopt;
    return std::ranges::min_element(costs_, {}, [](auto& entry) { return entry.second; })->first;
  }

 private:
  struct Factor {
    std::uint32_t prime, axis;
  };
  struct Step {
    Numbers from, to;
    double bytes;
  };

  // Fills the slots first, and prefers an axis whose room the factor divides.
  bool Deal(Numbers& deal) {
    for (std::size_t i = factors_.size(); i-- > 1;) {
      Factor& other = factors_[random_.Below(i + 1)];
      if (other.prime == factors_[i].prime) std::swap(other, factors_[i]);
    }
    Numbers room = machine_.sizes;
    for (const Factor& factor : factors_) {
      std::pair<double, std::uint32_t> best{-1, 0};
      for (std::uint32_t axis = 0; axis < room.size(); ++axis) {
        const double merit = room[axis] % factor.prime != 0 ? 0 : axis == 0 ? 2 : 1;
        if (room[axis] >= factor.prime) best = std::max(best, {merit + random_.Fraction(), axis});
      }
      if (best.first < 0) return false;
      room[best.second] /= factor.prime;
      deal.push_back(best.second);
    }
    return true;
  }

  void Climb(Numbers deal) {
    double cost = CostOf(deal);
    const auto keep_if_better = [&](const Numbers& trial) {
      if (const double tried = CostOf(trial); tried < cost)
        std::tie(cost, deal) = std::tie(tried, trial);
    };
    for (double before = 2 * cost + 1; cost < before;) {
      before = cost;
      for (std::size_t i = 0; i < deal.size(); ++i) {
        for (std::size_t other = 0; other < i + machine_.sizes.size(); ++other) {
          Numbers trial = deal;
          if (other < i) std::swap(trial[i], trial[other]);
          if (other >= i) trial[i] = other - i;
          keep_if_better(trial);
        }
      }
    }
  }

  double CostOf(const Numbers& deal) {
    Radices radices(grid_.lattice.axes.size(), Numbers(machine_.sizes.size(), 1));
    Numbers room = machine_.sizes;
    for (std::size_t i = 0; i < deal.size(); ++i) {
      radices[factors_[i].axis][deal[i]] *= factors_[i].prime;
      if ((room[deal[i]] /= factors_[i].prime) == 0) return kNoFit;
    }
    if (const auto known = costs_.find(radices); known != costs_.end()) return known->second;
    if (costs_.size() == kMaxTrials) return kNoFit;
    const Folding folding(grid_, radices);
    Numbers from(room.size());
    Numbers to(room.size());
    double cost = 0;
    for (const Step& step : steps_) {
      folding.Place(step.from, from);
      folding.Place(step.to, to);
      cost += step.bytes * machine_.Hops(from, to);
    }
    return costs_[radices] = cost;
  }

  static constexpr double kNoFit = 1e300;

  const Grid& grid_;
  const Machine& machine_;
  SeededRandom random_;
  std::vector<Factor> factors_;
  std::vector<Step> steps_;
  std::map<Radices, double> costs_;
};

}  // namespace

std::optional<RankMapping> MapByFolding(const Topology& topology, const Allocation& allocation,
                                        const Grid& grid) {
  const auto machine = MachineOf(topology, allocation);
  const auto radices = machine ? Search(grid, *machine).Run() : std::nullopt;
  if (!radices) return std::nullopt;
  const Folding folding(grid, *radices);
  RankMapping node_of(grid.rank_of_cell.size());
  Numbers place(machine->sizes.size());
  for (Vertex cell = 0; cell < node_of.size(); ++cell) {
    folding.Place(grid.lattice.Coordinates(cell), place);
    std::size_t at = 0;
    for (std::size_t axis = place.size(); axis-- > 1;) at = at * machine->sizes[axis] + place[axis];
    node_of[grid.rank_of_cell[cell]] = machine->node_at[at];
  }
  return node_of;
}

}  // namespace sadvise::fabric
