#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>

#include "advisor/fabric/seating_search.h"

// Last, because it needs <cstdint> and <cstdio> and includes neither.
#include <scotch.h>

// Scotch leaves these two to its caller. A failure shows in a return value, and other searches go
// on.
extern "C" void SCOTCH_errorPrint(const char* /*format*/, ...) {}   // NOLINT(*-identifier-naming)
extern "C" void SCOTCH_errorPrintW(const char* /*format*/, ...) {}  // NOLINT(*-identifier-naming)

namespace sadvise {
namespace {

using Numbers = std::vector<SCOTCH_Num>;

constexpr std::size_t kMaxScotchAxes = 5;

template <typename Object, int (*kInit)(Object*), void (*kExit)(Object*)>
class Owned {
 public:
  Owned() { kInit(&object_); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { kExit(&object_); }

  Object* get() { return &object_; }

 private:
  Object object_{};
};

using ScotchArch = Owned<SCOTCH_Arch, SCOTCH_archInit, SCOTCH_archExit>;
using ScotchGraph = Owned<SCOTCH_Graph, SCOTCH_graphInit, SCOTCH_graphExit>;

// Scotch borrows the arrays.
struct Adjacency {
  Numbers first{0};
  Numbers heads;
  Numbers link_weights;
  Numbers vertex_weights;
  ScotchGraph graph;

  bool Build() {
    const auto or_null = [](Numbers& numbers) {
      return numbers.empty() ? nullptr : numbers.data();
    };
    return SCOTCH_graphBuild(graph.get(), 0, first.size() - 1, first.data(), nullptr,
                             or_null(vertex_weights), nullptr, heads.size(), heads.data(),
                             or_null(link_weights)) == 0;
  }
};

// The targets of two and three dimensions give better maps than the general one.
int MakeGrid(SCOTCH_Arch* arch, Numbers sizes, bool wraps) {
  if (sizes.size() > 3)
    return (wraps ? SCOTCH_archTorusX : SCOTCH_archMeshX)(arch, sizes.size(), sizes.data());
  if (sizes.size() == 3)
    return (wraps ? SCOTCH_archTorus3 : SCOTCH_archMesh3)(arch, sizes[0], sizes[1], sizes[2]);
  sizes.resize(2, 1);
  return (wraps ? SCOTCH_archTorus2 : SCOTCH_archMesh2)(arch, sizes[0], sizes[1]);
}

// The nodes in Scotch's terms. Terminal i is the allocation's node `node_of_terminal[i]`.
class Target {
 public:
  Target(const Topology& topology, const Allocation& allocation)
      : topology_(topology), allocation_(allocation), nodes_(allocation.nodes) {
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) node_of_terminal_.push_back(i);
  }

  // Scotch maps best onto the shapes that it knows by name.
  SCOTCH_Arch* Build() {
    // The last node of a job is often not full.
    const bool even =
        std::ranges::count(allocation_.slots, allocation_.slots[0]) + 1 >= std::ssize(nodes_);
    const bool known = even && (topology_.lattice ? AsLattice() : AsTree());
    return known || AsGraph() ? arch_.get() : nullptr;
  }

  const std::vector<std::uint32_t>& node_of_terminal() const { return node_of_terminal_; }

 private:
  bool AsLattice() {
    std::vector<Axis> axes = topology_.lattice->axes;
    std::erase_if(axes, [](const Axis& axis) { return axis.size == 1; });
    if (axes[0].kind == Axis::Kind::kClique)
      return SCOTCH_archCmplt(arch_.get(), nodes_.size()) == 0;
    Numbers sizes;  // Scotch counts the first axis fastest
    for (const Axis& axis : axes) sizes.insert(sizes.begin(), axis.size);
    const bool cube = std::ranges::max(sizes) == 2;
    if (!cube && sizes.size() > kMaxScotchAxes) return false;
    const bool all = nodes_.size() == topology_.nodes;
    SCOTCH_Arch* arch = all ? arch_.get() : whole_.get();
    if ((cube ? SCOTCH_archHcub(arch, sizes.size())
              : MakeGrid(arch, sizes, std::ranges::any_of(axes, &Axis::Wraps))) != 0) {
      return false;
    }
    if (!all) {
      const Numbers terminals(nodes_.begin(), nodes_.end());
      return SCOTCH_archSub(arch_.get(), arch, terminals.size(), terminals.data()) == 0;
    }
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) node_of_terminal_[nodes_[i]] = i;
    return true;
  }

  bool AsTree() {
    const Graph& graph = topology_.graph;
    Numbers sizes;
    Numbers costs;
    std::size_t leaves = 1;
    std::uint32_t below = 0;
    for (const Level& level : LevelsOf(topology_, nodes_)) {
      sizes.insert(sizes.begin(), level.children);
      costs.insert(costs.begin(), level.hops - std::exchange(below, level.hops));
      leaves *= level.children;
    }
    if (leaves != nodes_.size() || graph.vertices() == topology_.nodes) return false;
    const std::size_t each = sizes.back();
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (graph.Anchor(nodes_[i]) != graph.Anchor(nodes_[i / each * each])) return false;
    }
    return SCOTCH_archTleaf(arch_.get(), sizes.size(), sizes.data(), costs.data()) == 0;
  }

  // Scotch refuses a graph in several pieces, so it gets the nodes' island alone.
  bool AsGraph() {
    std::vector<Vertex> island = nodes_;
    Numbers number(topology_.names.size(), -1);
    for (std::size_t i = 0; i < island.size(); ++i) number[island[i]] = i;
    for (std::size_t i = 0; i < island.size(); ++i) {
      for (const Vertex next : topology_.Neighbours(island[i])) {
        if (number[next] < 0) {
          number[next] = island.size();
          island.push_back(next);
        }
        network_.heads.push_back(number[next]);
      }
      if (network_.heads.size() > 2 * kMaxLinks) return false;
      network_.first.push_back(network_.heads.size());
      network_.vertex_weights.push_back(i < nodes_.size() ? allocation_.slots[i] : 1);
    }
    const Numbers terminals(node_of_terminal_.begin(), node_of_terminal_.end());
    return network_.Build() && SCOTCH_archBuild2(arch_.get(), network_.graph.get(),
                                                 terminals.size(), terminals.data()) == 0;
  }

  const Topology& topology_;
  const Allocation& allocation_;
  const std::vector<Vertex>& nodes_;
  std::vector<std::uint32_t> node_of_terminal_;
  Adjacency network_;
  ScotchArch whole_;
  ScotchArch arch_;
};

// Scotch sums weight times distance in 32 bits. Empty slots become ranks without partners.
void Describe(const TrafficGraph& graph, std::size_t slots, double longest_hops,
              Adjacency& source) {
  double total = 0;
  double heaviest = 0;
  for (const auto& partners : graph) {
    for (const Partner& partner : partners) {
      total += partner.bytes;
      heaviest = std::max(heaviest, partner.bytes);
    }
  }
  const double scale = std::min(1000 / heaviest, 0x1p28 / total / longest_hops);
  for (const auto& partners : graph) {
    for (const Partner& partner : partners) {
      source.heads.push_back(partner.rank);
      source.link_weights.push_back(std::max(1.0, std::round(partner.bytes * scale)));
    }
    source.first.push_back(source.heads.size());
  }
  source.first.resize(slots + 1, source.heads.size());
}

}  // namespace

std::optional<Seating> SeatByScotch(const Topology& topology, const Allocation& allocation,
                                    const TrafficGraph& graph, int attempt) {
  SCOTCH_randomSeed(attempt + 1);
  SCOTCH_randomReset();
  Target target(topology, allocation);
  SCOTCH_Arch* arch = target.Build();
  std::size_t slots = 0;
  for (const std::uint32_t each : allocation.slots) slots += each;
  Adjacency source;
  constexpr double kUsualHops = 16;
  Describe(graph, slots, topology.lattice ? topology.lattice->Diameter() : kUsualHops, source);

  // On one thread, since more give another map each time.
  Owned<SCOTCH_Context, SCOTCH_contextInit, SCOTCH_contextExit> context;
  Owned<SCOTCH_Strat, SCOTCH_stratInit, SCOTCH_stratExit> strategy;
  ScotchGraph bound;
  Numbers terminals(slots);
  if (arch == nullptr || !source.Build() ||
      SCOTCH_contextThreadSpawn(context.get(), 1, nullptr) != 0 ||
      SCOTCH_contextBindGraph(context.get(), source.graph.get(), bound.get()) != 0 ||
      SCOTCH_stratGraphMapBuild(strategy.get(),
                                attempt % 2 == 0 ? SCOTCH_STRATDEFAULT : SCOTCH_STRATQUALITY,
                                allocation.nodes.size(), 0) != 0 ||
      SCOTCH_graphMap(bound.get(), arch, strategy.get(), terminals.data()) != 0) {
    return std::nullopt;
  }
  Seating seating;
  for (Rank rank = 0; rank < graph.size(); ++rank) {
    const std::size_t terminal = terminals[rank];
    if (terminal >= allocation.nodes.size()) return std::nullopt;
    seating.push_back(target.node_of_terminal()[terminal]);
  }
  return seating;
}

}  // namespace sadvise
