#include "advisor/fabric/shapes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "advisor/fabric/hostlist.h"
#include "common/base/text.h"

namespace sadvise::fabric {
namespace {

using Sizes = std::vector<std::uint32_t>;
using enum LatticeAxis::Kind;

constexpr std::size_t kMaxSizes = 32;

double Product(const Sizes& sizes) {
  double product = 1;
  for (const std::uint32_t size : sizes) product *= size;
  return product;
}

Result<> CheckLimits(double nodes, double switches = 0, double links = 0) {
  if (nodes <= kMaxNodes && switches <= kMaxSwitches && links <= kMaxLinks) return {};
  return Fail("past the limit of {} nodes, {} switches or {} links to switches; use smaller sizes",
              kMaxNodes, kMaxSwitches, kMaxLinks);
}

Topology Numbered(Vertex nodes) {
  Topology topology{.nodes = nodes, .levels = std::vector<std::uint32_t>(nodes)};
  topology.names.reserve(nodes);
  for (Vertex node = 0; node < nodes; ++node) topology.names.push_back(std::to_string(node));
  return topology;
}

// Returns the first of them.
Vertex AddSwitches(Topology& topology, std::string_view name, std::uint32_t level, Vertex count) {
  for (Vertex i = 0; i < count; ++i) topology.names.push_back(Format("{}{}", name, i));
  topology.levels.resize(topology.names.size(), level);
  return topology.names.size() - count;
}

// Joins `count` vertices from `first` to those from `parents`, `each` to a parent.
void Hang(std::vector<Link>& links, Vertex first, Vertex count, Vertex parents, Vertex each) {
  for (Vertex i = 0; i < count; ++i) links.emplace_back(first + i, parents + i / each);
}

Topology Wired(Topology topology, std::vector<Link> links) {
  topology.graph = Graph(topology.names.size(), std::move(links));
  return topology;
}

template <LatticeAxis::Kind kKind>
Result<Topology> Regular(const Sizes& sizes) {
  if (const auto fits = CheckLimits(Product(sizes)); !fits) return Pass(fits);
  Topology topology = Numbered(Product(sizes));
  topology.lattice.emplace();
  for (const std::uint32_t size : sizes) topology.lattice->axes.push_back({size, kKind});
  return topology;
}

Result<Topology> Hypercube(const Sizes& sizes) {
  if (const auto fits = CheckLimits(std::pow(2.0, sizes[0])); !fits) return Pass(fits);
  return Regular<kLine>(Sizes(sizes[0], 2));
}

Result<Topology> Tofu(const Sizes& sizes) {
  return Regular<kRing>({sizes[0], sizes[1], sizes[2], 2, 3, 2});
}

Result<Topology> Star(const Sizes& sizes) {
  std::vector<Link> links;
  Hang(links, 1, sizes[0] - 1, 0, sizes[0]);
  return Wired(Numbered(sizes[0]), std::move(links));
}

Result<Topology> Tree(const Sizes& sizes) {
  double switches = 0;
  for (auto end = sizes.begin(); end != sizes.end(); ++end)
    switches += Product({sizes.begin(), end});
  if (const auto fits = CheckLimits(Product(sizes), switches); !fits) return Pass(fits);
  Topology topology = Numbered(Product(sizes));
  std::vector<Link> links;
  Vertex first = 0;
  Vertex count = topology.nodes;
  for (std::uint32_t level = 1; level <= sizes.size(); ++level) {
    const Vertex each = sizes[sizes.size() - level];
    const Vertex parents = AddSwitches(topology, Format("s{}-", level), level, count / each);
    Hang(links, first, count, parents, each);
    first = parents;
    count /= each;
  }
  return Wired(std::move(topology), std::move(links));
}

Result<Topology> LeafAndSpine(Vertex spines, Vertex leaves, Vertex each) {
  const auto fits =
      CheckLimits(1.0 * leaves * each, leaves + spines, 1.0 * leaves * (each + spines));
  if (!fits) return Pass(fits);
  Topology topology = Numbered(leaves * each);
  const Vertex leaf = AddSwitches(topology, "leaf", 1, leaves);
  const Vertex spine = AddSwitches(topology, "spine", 2, spines);
  std::vector<Link> links;
  Hang(links, 0, topology.nodes, leaf, each);
  for (Vertex i = 0; i < spines; ++i) Hang(links, leaf, leaves, spine + i, leaves);
  if (spines >= each && leaves > 1) topology.known_bisection = topology.nodes / 2;  // non-blocking
  return Wired(std::move(topology), std::move(links));
}

Result<Topology> FatTree(const Sizes& sizes) {
  if (sizes.size() == 3) return LeafAndSpine(sizes[0], sizes[1], sizes[2]);
  if (sizes.size() != 1 || sizes[0] % 2 != 0) {
    return Fail("give an even number of ports, or spines x leaves x nodes a leaf");
  }
  const Vertex half = sizes[0] / 2;
  const double nodes = 2.0 * half * half * half;
  if (const auto fits = CheckLimits(nodes, 5.0 * half * half, 3 * nodes); !fits) return Pass(fits);
  Topology topology = Numbered(nodes);
  const Vertex leaves = 2 * half * half;
  const Vertex leaf = AddSwitches(topology, "leaf", 1, leaves);
  const Vertex spine = AddSwitches(topology, "spine", 2, leaves);
  const Vertex core = AddSwitches(topology, "core", 3, half * half);
  std::vector<Link> links;
  Hang(links, 0, topology.nodes, leaf, half);
  for (Vertex i = 0; i < leaves; ++i) {
    Hang(links, spine + i / half * half, half, leaf + i, half);
    Hang(links, core + i % half * half, half, spine + i, half);
  }
  topology.known_bisection = topology.nodes / 2;  // non-blocking
  return Wired(std::move(topology), std::move(links));
}

Result<Topology> Dragonfly(const Sizes& sizes) {
  const Vertex groups = sizes[0];
  const Vertex each = sizes[1];
  const double cables = Product(sizes) + groups * (each * (each - 1.0) + groups - 1) / 2;
  const auto fits = CheckLimits(Product(sizes), 1.0 * groups * each, cables);
  if (!fits) return Pass(fits);
  Topology topology = Numbered(Product(sizes));
  topology.group_switches = each;
  const Vertex first = AddSwitches(topology, "router", 1, groups * each);
  std::vector<Link> links;
  Hang(links, 0, topology.nodes, first, sizes[2]);
  for (Vertex group = 0; group < groups; ++group) {
    const Vertex here = first + group * each;
    for (Vertex i = 1; i < each; ++i) Hang(links, here, i, here + i, each);
    for (Vertex other = 0; other < group; ++other) {
      links.emplace_back(here + other % each, first + other * each + (group - 1) % each);
    }
  }
  return Wired(std::move(topology), std::move(links));
}

struct Shape {
  std::string_view name;
  std::string_view example;
  std::size_t sizes;  // 0: any number
  Result<Topology> (*make)(const Sizes&);
};

constexpr std::array kShapes{
    Shape{"ring", "16", 1, Regular<kRing>},    Shape{"star", "9", 1, Star},
    Shape{"clique", "8", 1, Regular<kClique>}, Shape{"mesh", "3x3x3", 0, Regular<kLine>},
    Shape{"torus", "8x8", 0, Regular<kRing>},  Shape{"hypercube", "13", 1, Hypercube},
    Shape{"tofu", "4x4x4", 3, Tofu},           Shape{"tree", "4x8x16", 0, Tree},
    Shape{"fattree", "8", 0, FatTree},         Shape{"dragonfly", "9x4x2", 3, Dragonfly},
};

const Shape* FindShape(std::string_view word) {
  std::string name = Lowercase(word);
  std::erase_if(name, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  const auto* shape = std::ranges::find(kShapes, name, &Shape::name);
  return shape == kShapes.end() ? nullptr : shape;
}

Result<Topology> Make(std::string_view text) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  const Shape* shape = FindShape(text.substr(0, colon));
  if (shape == nullptr) {
    std::string known;
    for (const Shape& each : kShapes) known += Format(" {}:{}", each.name, each.example);
    return Fail("no such file or shape; name a file, or a shape like{}", known);
  }
  const std::string rest = Lowercase(text.substr(std::min(colon + 1, text.size())));
  Sizes sizes;
  for (const std::string_view word : Split(rest, "x")) {
    const auto size = ParseNumber<std::uint32_t>(word);
    if (!size || *size < 1 || *size > kMaxNodes) {
      return Fail("'{}' is no size; use a whole number from 1 to the limit of {}", Excerpt(word),
                  kMaxNodes);
    }
    sizes.push_back(*size);
  }
  if (sizes.size() > kMaxSizes) return Fail("past the limit of {} sizes; use fewer", kMaxSizes);
  if (std::ssize(sizes) != 1 + std::ranges::count(rest, 'x') ||
      (shape->sizes != 0 && sizes.size() != shape->sizes)) {
    return Fail("the wrong number of sizes; write it like {}:{}", shape->name, shape->example);
  }
  auto topology = shape->make(sizes);
  if (topology) topology->kind = shape->name;
  return topology;
}

}  // namespace

bool LooksLikeShape(std::string_view text) {
  return FindShape(text) != nullptr || (text.find(':') != text.npos && text.find('/') == text.npos);
}

Result<Topology> MakeShape(std::string_view shape) {
  auto topology = Make(Trim(shape));
  if (!topology) return Fail("{}: {}", Excerpt(shape), topology.error().message);
  return topology;
}

}  // namespace sadvise::fabric
