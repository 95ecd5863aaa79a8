#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <set>

#include "advisor/fabric/mapping_search.h"

// Last, because it needs <cstdint> and <cstdio> and includes neither.
#include <scotch.h>

// Scotch leaves these two to its caller. A failure shows in a return value, and other searches go
// on.
extern "C" void SCOTCH_errorPrint(const char* /*format*/, ...) {}   // NOLINT(*-identifier-naming)
extern "C" void SCOTCH_errorPrintW(const char* /*format*/, ...) {}  // NOLINT(*-identifier-naming)

namespace sadvise::fabric {
namespace {

using ScotchNumbers = std::vector<SCOTCH_Num>;

constexpr std::size_t kMaxScotchAxes = 5;
constexpr double kMaxPadding = 64;  // past it, the top levels of a tree become one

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
  ScotchNumbers first{0};
  ScotchNumbers heads;
  ScotchNumbers weights;
  ScotchGraph graph;

  bool Build() {
    return SCOTCH_graphBuild(graph.get(), 0, first.size() - 1, first.data(), nullptr, nullptr,
                             nullptr, heads.size(), heads.data(), weights.data()) == 0;
  }
};

// The targets of two and three dimensions give better maps than the general one.
int MakeGrid(SCOTCH_Arch* arch, ScotchNumbers sizes, bool wraps) {
  if (sizes.size() > 3)
    return (wraps ? SCOTCH_archTorusX : SCOTCH_archMeshX)(arch, sizes.size(), sizes.data());
  if (sizes.size() == 3)
    return (wraps ? SCOTCH_archTorus3 : SCOTCH_archMesh3)(arch, sizes[0], sizes[1], sizes[2]);
  sizes.resize(2, 1);
  return (wraps ? SCOTCH_archTorus2 : SCOTCH_archMesh2)(arch, sizes[0], sizes[1]);
}

// Each of these makes a regular machine, and says which of its terminals each node is. Scotch's
// target for any graph at all took ten seconds for 4,096 nodes, and minutes for a star.
std::optional<ScotchNumbers> MakeLattice(SCOTCH_Arch* arch, const Lattice& lattice,
                                         const std::vector<Vertex>& nodes) {
  ScotchNumbers sizes;  // Scotch counts the first axis fastest
  for (const LatticeAxis& axis : lattice.axes) {
    if (axis.size > 1) sizes.insert(sizes.begin(), axis.size);
  }
  const bool cube = std::ranges::max(sizes) == 2;
  for (; !cube && sizes.size() > kMaxScotchAxes; sizes.erase(sizes.begin())) sizes[1] *= sizes[0];
  const int failed =
      cube ? SCOTCH_archHcub(arch, sizes.size())
           : MakeGrid(arch, sizes, std::ranges::any_of(lattice.axes, &LatticeAxis::Wraps));
  return failed == 0 ? std::optional(ScotchNumbers(nodes.begin(), nodes.end())) : std::nullopt;
}

// A level for each distance at which one node follows another, as wide as its widest branch.
std::optional<ScotchNumbers> MakeTree(SCOTCH_Arch* arch, const Distances& distances,
                                      std::size_t nodes) {
  std::set<std::uint32_t> distinct;
  for (std::uint32_t i = 1; i < nodes; ++i) distinct.insert(distances(i - 1, i));
  for (ScotchNumbers hops(distinct.begin(), distinct.end());; hops.pop_back()) {
    std::vector<ScotchNumbers> digits{ScotchNumbers(hops.size())};
    ScotchNumbers sizes(hops.size(), 1);
    for (std::uint32_t i = 1; i < nodes; ++i) {
      const std::size_t level =
          std::lower_bound(hops.begin(), hops.end() - 1, distances(i - 1, i)) - hops.begin();
      ScotchNumbers& next = digits.emplace_back(ScotchNumbers(digits.back()));
      std::fill_n(next.begin(), level, 0);
      sizes[level] = std::max(sizes[level], ++next[level] + 1);
    }
    if (std::accumulate(sizes.begin(), sizes.end(), 1.0, std::multiplies()) > kMaxPadding * nodes)
      continue;
    ScotchNumbers terminals(nodes);
    for (std::size_t i = 0; i < nodes; ++i) {
      for (std::size_t level = sizes.size(); level-- > 0;)
        terminals[i] = terminals[i] * sizes[level] + digits[i][level];
    }
    std::adjacent_difference(hops.begin(), hops.end(), hops.begin());
    std::ranges::reverse(hops);
    std::ranges::reverse(sizes);
    if (SCOTCH_archTleaf(arch, sizes.size(), sizes.data(), hops.data()) != 0) return std::nullopt;
    return terminals;
  }
}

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
      source.weights.push_back(std::max(1.0, std::round(partner.bytes * scale)));
    }
    source.first.push_back(source.heads.size());
  }
  source.first.resize(slots + 1, source.heads.size());
}

}  // namespace

std::optional<RankMapping> MapByScotch(const Topology& topology, const Allocation& allocation,
                                       const Distances& distances, const TrafficGraph& graph,
                                       int attempt) {
  SCOTCH_randomSeed(attempt + 1);
  SCOTCH_randomReset();
  const std::size_t nodes = allocation.nodes.size();
  ScotchArch whole;
  ScotchArch part;
  const bool grid =
      topology.lattice && topology.lattice->axes[0].kind != LatticeAxis::Kind::kClique;
  const auto terminal_of = grid ? MakeLattice(whole.get(), *topology.lattice, allocation.nodes)
                                : MakeTree(whole.get(), distances, nodes);
  if (!terminal_of) return std::nullopt;
  const bool all = std::cmp_equal(SCOTCH_archSize(whole.get()), nodes);
  if (!all && SCOTCH_archSub(part.get(), whole.get(), nodes, terminal_of->data()) != 0)
    return std::nullopt;
  RankMapping node_of_terminal(nodes);
  for (std::uint32_t i = 0; i < nodes; ++i) node_of_terminal[all ? (*terminal_of)[i] : i] = i;

  std::size_t slots = 0;
  for (const std::uint32_t each : allocation.slots) slots += each;
  Adjacency source;
  constexpr double kUsualHops = 16;
  Describe(graph, slots, topology.lattice ? topology.lattice->Diameter() : kUsualHops, source);

  // On one thread, since more give another map each time.
  Owned<SCOTCH_Context, SCOTCH_contextInit, SCOTCH_contextExit> context;
  Owned<SCOTCH_Strat, SCOTCH_stratInit, SCOTCH_stratExit> strategy;
  ScotchGraph bound;
  ScotchNumbers terminals(slots);
  if (!source.Build() || SCOTCH_contextThreadSpawn(context.get(), 1, nullptr) != 0 ||
      SCOTCH_contextBindGraph(context.get(), source.graph.get(), bound.get()) != 0 ||
      SCOTCH_stratGraphMapBuild(strategy.get(),
                                attempt % 2 == 0 ? SCOTCH_STRATDEFAULT : SCOTCH_STRATQUALITY, nodes,
                                0) != 0 ||
      SCOTCH_graphMap(bound.get(), (all ? whole : part).get(), strategy.get(), terminals.data()) !=
          0) {
    return std::nullopt;
  }
  RankMapping node_of;
  for (Rank rank = 0; rank < graph.size(); ++rank) {
    const std::size_t terminal = terminals[rank];
    if (terminal >= nodes) return std::nullopt;
    node_of.push_back(node_of_terminal[terminal]);
  }
  return node_of;
}

}  // namespace sadvise::fabric
