#include "advisor/fabric/lattice.h"

#include <algorithm>
#include <cmath>

namespace sadvise::fabric {
namespace {

bool IsClique(const LatticeAxis& axis) { return axis.kind == LatticeAxis::Kind::kClique; }

// The links between the first `count` places of an axis and the rest.
std::uint64_t CutOf(const LatticeAxis& axis, std::uint64_t count) {
  if (count == 0 || count >= axis.size) return 0;
  return IsClique(axis) ? count * (axis.size - count) : axis.Wraps() ? 2 : 1;
}

// Messages on the axis's busiest link, for each cell, when every cell sends one to every other.
double Congestion(const LatticeAxis& axis) {
  if (axis.size == 1) return 0;
  const std::uint64_t half = axis.size / 2;
  return 2.0 * half * (axis.size - half) / CutOf(axis, half) / axis.size;
}

// The links that leave the first `count` cells, counted slab by slab along `axes`.
std::uint64_t SlabCut(const std::vector<LatticeAxis>& axes, std::uint64_t cells,
                      std::uint64_t count) {
  std::uint64_t links = 0;
  for (const LatticeAxis& axis : axes) {
    cells /= axis.size;
    const std::uint64_t whole = count / cells;
    count %= cells;
    links += count * CutOf(axis, whole + 1) + (cells - count) * CutOf(axis, whole);
  }
  return links;
}

}  // namespace

std::uint32_t LatticeAxis::Hops(std::uint32_t from, std::uint32_t to) const {
  const std::uint32_t apart = from > to ? from - to : to - from;
  if (kind == Kind::kClique) return std::min(apart, 1U);
  return kind == Kind::kRing ? std::min(apart, size - apart) : apart;
}

Vertex Lattice::Cells() const {
  Vertex cells = 1;
  for (const LatticeAxis& axis : axes) cells *= axis.size;
  return cells;
}

std::uint64_t Lattice::LinksAlong(std::size_t axis) const {
  const std::uint64_t size = axes[axis].size;
  const std::uint64_t in_a_row = IsClique(axes[axis]) ? size * (size - 1) / 2
                                 : axes[axis].Wraps() ? size
                                                      : size - 1;
  return Cells() / size * in_a_row;
}

std::uint64_t Lattice::Links() const {
  std::uint64_t links = 0;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) links += LinksAlong(axis);
  return links;
}

std::uint32_t Lattice::Diameter() const {
  std::uint32_t hops = 0;
  for (const LatticeAxis& axis : axes)
    hops += axis.Hops(0, axis.Wraps() ? axis.size / 2 : axis.size - 1);
  return hops;
}

double Lattice::MeanDistance() const {
  double mean = 0;  // over all pairs, a cell with itself included
  for (const LatticeAxis& axis : axes) {
    double sum = 0;
    for (std::uint32_t apart = 1; apart < axis.size; ++apart) {
      sum += 2.0 * (axis.size - apart) * axis.Hops(0, apart);
    }
    mean += sum / axis.size / axis.size;
  }
  return Cells() > 1 ? mean * Cells() / (Cells() - 1) : 0;
}

std::uint32_t Lattice::LeastDegree() const {
  std::uint32_t degree = 0;
  for (const LatticeAxis& axis : axes) degree += CutOf(axis, 1);
  return degree;
}

// Cutting the most congested axes first is known to be the best cut of a mesh and of a torus. For a
// mixture it is proved so only where it meets the lower bound that congestion gives.
Bisection Lattice::Bisect() const {
  std::vector<LatticeAxis> order = axes;
  std::erase_if(order, [](const LatticeAxis& axis) { return axis.size == 1; });
  if (order.empty()) return {0, true};
  std::ranges::stable_sort(order, std::greater(), Congestion);
  const std::uint64_t cells = Cells();
  const std::uint64_t half = cells / 2;
  const double floor = 2.0 * half * (cells - half) / (Congestion(order[0]) * cells);
  std::uint64_t links = SlabCut(order, cells, half);
  for (std::size_t first = 1; first < order.size(); ++first) {
    std::swap(order[0], order[first]);
    links = std::min(links, SlabCut(order, cells, half));
  }
  const bool pure = std::ranges::all_of(order, [&](const LatticeAxis& axis) {
    return !IsClique(axis) && axis.Wraps() == order[0].Wraps();
  });
  return {links, pure || order.size() == 1 || links <= std::ceil(floor - 1e-6)};
}

std::vector<std::uint32_t> Lattice::Coordinates(Vertex cell) const {
  std::vector<std::uint32_t> coordinates(axes.size());
  for (std::size_t i = axes.size(); i-- > 0; cell /= axes[i].size) {
    coordinates[i] = cell % axes[i].size;
  }
  return coordinates;
}

std::vector<Vertex> Lattice::Neighbours(Vertex cell) const {
  std::vector<Vertex> neighbours;
  Vertex stride = 1;
  for (std::size_t i = axes.size(); i-- > 0; stride *= axes[i].size) {
    const LatticeAxis& axis = axes[i];
    const std::uint32_t at = cell / stride % axis.size;
    const auto add = [&](std::uint32_t to) { neighbours.push_back(cell + (to - at) * stride); };
    if (IsClique(axis)) {
      for (std::uint32_t step = 1; step < axis.size; ++step) add((at + step) % axis.size);
      continue;
    }
    if (at + 1 < axis.size || axis.Wraps()) add((at + 1) % axis.size);
    if (at > 0 || axis.Wraps()) add((at + axis.size - 1) % axis.size);
  }
  return neighbours;
}

std::vector<Vertex> Lattice::Route(Vertex from, Vertex to) const {
  std::vector<Vertex> route{from};
  Vertex stride = 1;
  for (std::size_t i = axes.size(); i-- > 0; stride *= axes[i].size) {
    const LatticeAxis& axis = axes[i];
    const std::uint32_t goal = to / stride % axis.size;
    for (std::uint32_t at = from / stride % axis.size; at != goal;) {
      const std::uint32_t up = (at + 1) % axis.size;
      const std::uint32_t down = (at + axis.size - 1) % axis.size;
      const bool rises = axis.Wraps() ? axis.Hops(up, goal) < axis.Hops(at, goal) : at < goal;
      const std::uint32_t next = IsClique(axis) ? goal : rises ? up : down;
      route.push_back(route.back() + (next - at) * stride);
      at = next;
    }
  }
  return route;
}

std::size_t Lattice::AxisBetween(Vertex cell, Vertex neighbour) const {
  std::size_t i = axes.size() - 1;
  for (; i > 0 && cell / axes[i].size != neighbour / axes[i].size; --i) {
    cell /= axes[i].size;
    neighbour /= axes[i].size;
  }
  return i;
}

}  // namespace sadvise::fabric
