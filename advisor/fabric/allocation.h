// The nodes that a job may use, and the distances among them.
#pragma once

#include "advisor/fabric/topology.h"
#include "common/base/result.h"

namespace sadvise::fabric {

struct Allocation {
  std::vector<Vertex> nodes;         // in the order that Slurm fills them
  std::vector<std::uint32_t> slots;  // the most ranks on each
};

// For each rank, an index into Allocation::nodes.
using RankMapping = std::vector<std::uint32_t>;

// Slurm's default: each node is filled before the next.
RankMapping BlockOrder(const Allocation& allocation, std::uint32_t ranks);

// Indices into `nodes`, ordered so that any first few lie close together.
std::vector<std::uint32_t> CompactOrder(const Topology& topology, const std::vector<Vertex>& nodes);

// One level of the hierarchy that nodes seem to form, seen from the first of them.
struct TreeLevel {
  std::uint32_t children = 0;
  std::uint32_t hops = 0;  // between nodes that part here
};

// Lowest first. `nodes` are in compact order, and the last of them may be left over.
std::vector<TreeLevel> LevelsOf(const Topology& topology, const std::vector<Vertex>& nodes);

// Hops between some nodes, by their index, in constant time.
class Distances {
 public:
  // Fails if two have no path, or if they hang from too many switches for a table.
  static Result<Distances> Among(const Topology& topology, const std::vector<Vertex>& nodes);

  std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
    if (a == b) return 0;
    std::uint32_t hops = lift_[a] + lift_[b];
    for (const Part& part : parts_) {
      hops += part.table.empty() ? part.axis.Hops(part.index[a], part.index[b])
                                 : part.table[part.index[a] * part.axis.size + part.index[b]];
    }
    return hops;
  }

 private:
  // One long axis of a lattice; or, as a table, a few short ones or the core of a graph.
  struct Part {
    LatticeAxis axis;
    std::vector<std::uint32_t> index;
    std::vector<std::uint16_t> table;
  };

  void Tabulate(const Lattice& lattice, const std::vector<Vertex>& nodes);
  Result<> Tabulate(const Topology& topology, const std::vector<Vertex>& nodes);

  std::vector<Part> parts_;
  std::vector<std::uint8_t> lift_;
};

}  // namespace sadvise::fabric
