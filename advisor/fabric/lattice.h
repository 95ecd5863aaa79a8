// A product of lines, rings and cliques: ring, clique, mesh, torus, hypercube and Tofu are all one.
// Its figures have closed forms, so its links are never stored.
#pragma once

#include <cstdint>
#include <vector>

namespace sadvise::fabric {

using Vertex = std::uint32_t;

struct LatticeAxis {
  enum class Kind : std::uint8_t { kLine, kRing, kClique };

  std::uint32_t size = 1;
  Kind kind = Kind::kLine;

  bool Wraps() const { return kind == Kind::kRing && size > 2; }
  std::uint32_t Hops(std::uint32_t from, std::uint32_t to) const;
  bool operator==(const LatticeAxis&) const = default;
};

// The fewest links whose loss leaves two halves of the nodes, with switches on either side.
struct Bisection {
  std::uint64_t links = 0;
  bool exact = false;  // otherwise an upper bound: the best cut that was found
};

// Cells are numbered with the last axis fastest.
struct Lattice {
  std::vector<LatticeAxis> axes;

  Vertex Cells() const;
  std::uint64_t Links() const;
  std::uint64_t LinksAlong(std::size_t axis) const;
  std::uint32_t Diameter() const;
  double MeanDistance() const;
  std::uint32_t LeastDegree() const;
  Bisection Bisect() const;

  std::vector<std::uint32_t> Coordinates(Vertex cell) const;
  std::vector<Vertex> Neighbours(Vertex cell) const;
  // Ends included. Corrects one axis after another, the last first.
  std::vector<Vertex> Route(Vertex from, Vertex to) const;
  std::size_t AxisBetween(Vertex cell, Vertex neighbour) const;
};

}  // namespace sadvise::fabric
