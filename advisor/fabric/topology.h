// An interconnect: compute nodes, switches, and the links between them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "advisor/fabric/lattice.h"

namespace sadvise::fabric {

inline constexpr std::size_t kMaxSwitches = std::size_t{1} << 16;  // Slurm's own index has 16 bits
inline constexpr std::size_t kMaxLinks = std::size_t{1} << 22;     // a lattice has no such limit
inline constexpr std::uint32_t kUnreachable = UINT32_MAX;

using Link = std::pair<Vertex, Vertex>;

// Most vertices of a switched network hang by a single link. Searches skip them, and cross only the
// rest, which is called the core.
class Graph {
 public:
  Graph() = default;
  // A link given twice counts once.
  Graph(Vertex vertices, std::vector<Link> links);

  Vertex vertices() const { return core_end_.size(); }
  std::size_t links() const { return heads_.size() / 2; }

  // Those in the core come first.
  std::span<const Vertex> Neighbours(Vertex vertex) const {
    return {heads_.data() + first_[vertex], heads_.data() + first_[vertex + 1]};
  }
  std::span<const Vertex> CoreNeighbours(Vertex vertex) const {
    return {heads_.data() + first_[vertex], heads_.data() + core_end_[vertex]};
  }
  // An arc is one direction of a link. Those from a vertex are numbered on from this one.
  std::size_t FirstArc(Vertex vertex) const { return first_[vertex]; }
  // What `vertex` hangs from, or itself if it is in the core.
  Vertex Anchor(Vertex vertex) const { return anchor_[vertex]; }

  // Hops from `source`, a vertex of the core. Fills `hops`, which must be all kUnreachable, and
  // returns the vertices of the core that it reached, nearest first.
  std::vector<Vertex> Search(Vertex source, std::vector<std::uint32_t>& hops) const;

 private:
  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> core_end_;
  std::vector<Vertex> heads_;
  std::vector<Vertex> anchor_;
};

// Whatever is not known is empty or 0.
struct FabricRates {
  std::vector<double> tier_bytes_per_second;  // one way; the last stands for all further tiers
  double hop_seconds = 0;
  double node_flops = 0;

  std::optional<double> LinkBytesPerSecond(std::size_t tier) const;
};

struct Topology {
  std::string kind;                   // "tree", "block", or the name of a shape
  Vertex nodes = 0;                   // the vertices from here on are switches
  std::vector<std::string> names;     // of each vertex
  std::vector<std::uint32_t> levels;  // of each vertex: nodes are 0 and leaf switches 1
  std::optional<Lattice> lattice;     // if there is one, `graph` is empty
  Graph graph;
  FabricRates rates;
  std::uint32_t block_nodes = 0;                 // of a block topology: Slurm's base block size
  std::uint32_t group_switches = 0;              // of a dragonfly
  std::optional<std::uint64_t> known_bisection;  // where the shape has a theorem

  std::vector<Vertex> Neighbours(Vertex vertex) const;
  std::uint64_t Links() const { return lattice ? lattice->Links() : graph.links(); }
  // Links of one tier share a speed: an axis of a lattice; the level that a link rises from; in a
  // dragonfly, node, local and global links.
  std::size_t Tier(Vertex vertex, Vertex neighbour) const;
  std::size_t Tiers() const;
};

Graph GraphOf(const Lattice& lattice);

// Ends included; empty if there is none.
std::vector<Vertex> ShortestPath(const Topology& topology, Vertex from, Vertex to);

// The sets of nodes that can reach each other, in the order of their nodes.
std::vector<std::vector<Vertex>> Islands(const Topology& topology);

// All nodes, with those under one switch next to each other, at every level.
std::vector<Vertex> NodesInTreeOrder(const Topology& topology);

}  // namespace sadvise::fabric
