// Matrix Market, patterns, the mapper, and `sadvise map`.
#include "advisor/fabric/mapping.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "advisor/fabric/matrix_market.h"
#include "advisor/fabric/transfer_time.h"
#include "tests/advisor/fabric/support.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

// Shuffled. Each rank sends 1,000 bytes to its neighbours in `shape`, and `diagonal` across
// corners.
TrafficMatrix Stencil(const char* shape, double diagonal = 0) {
  const fabric::Lattice lattice = fabric::MakeShape(shape)->lattice.value();
  std::vector<fabric::Rank> rank(lattice.Cells());
  std::iota(rank.begin(), rank.end(), 0);
  std::shuffle(rank.begin(), rank.end(), std::mt19937(1));
  TrafficMatrix matrix{lattice.Cells()};
  for (fabric::Vertex cell = 0; cell < matrix.ranks; ++cell) {
    for (const fabric::Vertex next : lattice.Neighbours(cell)) {
      matrix.flows.push_back({rank[cell], rank[next], 1000});
      for (const fabric::Vertex across : lattice.Neighbours(next)) {
        if (diagonal > 0 && lattice.AxisBetween(cell, next) < lattice.AxisBetween(next, across)) {
          matrix.flows.push_back({rank[cell], rank[across], diagonal});
        }
      }
    }
  }
  return matrix;
}

TrafficMatrix Random(fabric::Rank ranks, fabric::Rank flows, int seed) {
  std::mt19937 random(seed);
  TrafficMatrix matrix{ranks};
  while (flows-- > 0)
    matrix.flows.push_back(
        {fabric::Rank(random() % ranks), fabric::Rank(random() % ranks), 1.0 + random() % 1000});
  return matrix;
}

// Also checks the slots, and the hop-bytes by walking every path.
fabric::Mapping Checked(const fabric::Topology& topology, const fabric::Allocation& allocation,
                        const TrafficMatrix& traffic) {
  fabric::Mapping mapping = fabric::MapRanks(topology, allocation, traffic).value();
  for (std::uint32_t node = 0; node < allocation.nodes.size(); ++node) {
    EXPECT_LE(std::ranges::count(mapping.node_of, node), allocation.slots[node]);
  }
  double hop_bytes = 0;
  for (const Flow& flow : traffic.flows) {
    const auto node_of = [&](fabric::Rank rank) {
      return allocation.nodes.at(mapping.node_of.at(rank));
    };
    hop_bytes += flow.bytes *
                 (fabric::ShortestPath(topology, node_of(flow.from), node_of(flow.to)).size() - 1);
  }
  EXPECT_EQ(mapping.hop_bytes, hop_bytes);
  EXPECT_LE(mapping.hop_bytes, mapping.default_hop_bytes);
  EXPECT_LE(mapping.hop_bytes, mapping.scotch_hop_bytes.value_or(-1));
  return mapping;
}

double HopBytesOn(const char* shape, std::uint32_t slots, const TrafficMatrix& traffic) {
  const fabric::Topology topology = fabric::MakeShape(shape).value();
  return Checked(topology, {fabric::Islands(topology)[0], std::vector(topology.nodes, slots)},
                 traffic)
      .hop_bytes;
}

fabric::TrafficPattern PatternOf(const TrafficMatrix& matrix) {
  const fabric::TrafficGraph graph = fabric::GraphOf(matrix);
  return fabric::NamePattern(graph, fabric::FindGrid(graph));
}

TEST(Mapping, RankZeroGoesToTheFirstNodeAtNoCostOnARegularNetwork) {
  for (const char* shape : {"tree:4x3", "torus:3x4"}) {
    const fabric::Topology topology = fabric::MakeShape(shape).value();
    const fabric::Allocation allocation{fabric::Islands(topology)[0],
                                        std::vector(topology.nodes, 4U)};
    for (int seed = 0; seed < 4; ++seed) {
      const TrafficMatrix traffic = Random(4 * topology.nodes, 100, seed);
      const fabric::Mapping free = fabric::MapRanks(topology, allocation, traffic).value();
      const fabric::Mapping tied =
          fabric::WithRankZeroFirst(topology, allocation, traffic, free).value();
      EXPECT_EQ(tied.node_of.front(), 0);
      EXPECT_LE(tied.hop_bytes, free.hop_bytes) << shape;
    }
  }
}

TEST(Mapping, FindsTheOptimumForShuffledStencils) {
  EXPECT_EQ(HopBytesOn("torus:6x10", 1, Stencil("torus:10x6")), 240'000);
  EXPECT_EQ(HopBytesOn("mesh:3x3x3", 8, Stencil("mesh:6x6x6")), 3 * 2 * 36 * 2000);
  EXPECT_EQ(HopBytesOn("tree:4x4", 4, Stencil("mesh:8x8")), (48 + 16) * 2 * 2000);
  EXPECT_EQ(HopBytesOn("torus:16x16", 1, Stencil("mesh:3x7")), 32 * 2000);
}

TEST(Mapping, NeedsNoExactGridToComeNearTheOptimum) {
  TrafficMatrix traffic = Stencil("torus:10x10");
  std::erase_if(traffic.flows, [](const Flow& flow) { return (flow.from + flow.to) % 31 == 0; });
  ASSERT_FALSE(fabric::FindGrid(fabric::GraphOf(traffic)));
  EXPECT_LE(HopBytesOn("torus:10x10", 1, traffic), 1.3 * 1000 * traffic.flows.size());
}

TEST(Mapping, KeepsToTheGrantedNodesAndTheirSlots) {
  int seed = 0;
  for (const char* shape : {"torus:4x5", "tofu:2x1x1", "tree:2x3x4", "dragonfly:3x3x2", "star:20",
                            "clique:20", "hypercube:5"}) {
    SCOPED_TRACE(shape);
    const fabric::Topology topology = fabric::MakeShape(shape).value();
    for (const auto& slots :
         {std::vector<std::uint32_t>{3, 1, 4, 2, 2}, std::vector<std::uint32_t>(5, 3)}) {
      const fabric::Mapping mapping =
          Checked(topology, {{17, 2, 9, 3, 12}, slots}, Random(12, 30, ++seed));
      EXPECT_LT(mapping.hop_bytes, mapping.default_hop_bytes);
    }
  }
}

TEST(Mapping, LeavesBlockOrderAloneWhereNothingIsBetter) {
  TrafficMatrix everyone{12};
  for (fabric::Rank pair = 0; pair < 144; ++pair)
    everyone.flows.push_back({pair / 12, pair % 12, 7});
  const fabric::Allocation allocation{{0, 1, 2, 3, 4, 5}, {2, 2, 2, 2, 2, 2}};
  const fabric::Mapping mapping = Checked(*fabric::MakeShape("tree:2x3"), allocation, everyone);
  EXPECT_EQ(mapping.node_of, fabric::BlockOrder(allocation, 12));
  EXPECT_EQ(mapping.pattern, fabric::TrafficPattern::kAllToAll);
}

TEST(Patterns, AreNamedWhateverTheNumbering) {
  EXPECT_EQ(PatternOf(Stencil("ring:24")), fabric::TrafficPattern::kRing);
  EXPECT_EQ(PatternOf(Stencil("torus:4x5x6")), fabric::TrafficPattern::kStencil);
  EXPECT_EQ(PatternOf(Stencil("mesh:6x7", 1000)), fabric::TrafficPattern::kStencil);
  EXPECT_EQ(PatternOf(Stencil("torus:6x7", 10)), fabric::TrafficPattern::kStencil);
  EXPECT_EQ(PatternOf(Random(64, 300, 1)), fabric::TrafficPattern::kIrregular);
  EXPECT_EQ(PatternOf({8}), fabric::TrafficPattern::kNone);
  TrafficMatrix farm{16};
  for (fabric::Rank worker = 0; worker < 16; ++worker)
    farm.flows.push_back({5, worker, 100.0 + worker});
  EXPECT_EQ(PatternOf(farm), fabric::TrafficPattern::kMasterWorkers);
  TrafficMatrix noisy = Stencil("mesh:8x8");
  for (const Flow& flow : Random(64, 300, 2).flows) noisy.flows.push_back({flow.from, flow.to, 8});
  EXPECT_EQ(PatternOf(noisy), fabric::TrafficPattern::kStencil);
}

TEST(TransferTime, IsTheBusiestLinkPlusLatency) {
  fabric::Topology topology = fabric::MakeShape("fattree:2x2x4").value();
  topology.rates = {{100, 10}, 0.5};
  const TrafficMatrix traffic{4, {{0, 2, 400, 3}, {1, 3, 200, 1}}};
  EXPECT_DOUBLE_EQ(fabric::TransferSeconds(topology, {0, 1, 4, 5}, {0, 1, 2, 3}, traffic),
                   600 / 2.0 / 10 + 3 * 4 * 0.5);
  EXPECT_DOUBLE_EQ(fabric::TransferSeconds(topology, {0, 1, 4, 5}, {0, 2, 1, 3}, traffic),
                   400 / 100.0 + 3 * 2 * 0.5);
}

TEST(MatrixMarket, EveryFormOfOneMatrixReadsAlike) {
  const std::vector<Flow> flows{{0, 1, 5}, {1, 0, 5}, {1, 2, 7}, {2, 1, 7}};
  for (const char* text :
       {"%%MatrixMarket matrix coordinate integer general\n% x\n3 3 5\n3 2 7\n1 2 2\n2 1 5\n2 3 "
        "7\n1 2 3",
        "\r\n%%matrixmarket MATRIX Coordinate Real Symmetric\r\n\r\n3\t3  2\r\n 2 1 5.0\r\n3 2 "
        "+7e0 \r\n\r\n",
        "%%MatrixMarket matrix array real general\n3 3\n0\n5\n0\n5\n0\n7\n0\n7\n0\n",
        "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n5\n0\n0\n7\n0\n"}) {
    EXPECT_EQ(fabric::ReadMatrixMarket(text, "m").value().flows, flows) << text;
  }
}

TEST(MatrixMarket, FaultsAreNamedWithTheirLine) {
  const auto expect = [](const std::string& start, const std::string& text, const char* place) {
    EXPECT_THAT(ErrorOf(fabric::ReadMatrixMarket(start + text, "m")),
                testing::AllOf(testing::StartsWith(place), IsGolden("matrix/" + text)));
  };
  expect("", "2 2 1\n1 2 4", "m:1: ");
  for (const auto& [text, place] : {std::pair{"2 3 0", "m:2: "},
                                    {"9999999999 9999999999 0", "m:2: "},
                                    {"2 2 1\n0 1 5", "m:3: "},
                                    {"2 2 1\n1 2 -5", "m:3: "},
                                    {"2 2 1\n1 2 nan", "m:3: "},
                                    {"2 2 1\n1 2 1,5", "m:3: "},
                                    {"2 2 2\n1 2 5", "m:"},
                                    {"2 2 1\n1 2 5\n2 1 5", "m:4: "}}) {
    expect("%%MatrixMarket matrix coordinate real general\n", text, place);
  }
}

TEST(MapCommand, WritesAHostfileThatKeepsPartnersTogether) {
  const Scratch scratch;
  scratch.Write("t.conf",
                "SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n3\nSwitchName=c "
                "Switches=a,b\nSwitchName=d Nodes=far");
  scratch.Write(
      "m.mtx",
      "%%MatrixMarket matrix coordinate integer general\n4 4 3\n1 3 900\n2 4 900\n1 2 1\n");
  const std::string map = "sadvise map --topology t.conf --traffic m.mtx ";
  const Ran ran = CheckJson(
      scratch, map + "--ranks-per-node 2 --nodes n3,n1 --hostfile hosts", "map.schema.json",
      "(r['nodes'], r['hop_bytes'], r['default_hop_bytes']) == (['n3', 'n1'], 4, 7200)");
  EXPECT_EQ(ran.exit_code, 0) << ran;
  EXPECT_THAT(scratch.Shell(map + "--ranks-per-node 2 --nodes n3,n1").out, IsGolden("map/as text"));
  const std::string hosts = TextOf(scratch.path() / "hosts");
  EXPECT_TRUE(hosts == "n1\nn3\nn1\nn3\n" || hosts == "n3\nn1\nn3\nn1\n") << hosts;
  EXPECT_THAT(scratch.Shell(map + "--ranks-per-node 1").err, IsGolden("map/too many ranks"));
  EXPECT_THAT(scratch.Shell(map + "--ranks-per-node 2 --nodes n1,far").err,
              IsGolden("map/nodes that are not joined"));
  EXPECT_EQ(scratch.Shell(map + "--ranks-per-node 0").exit_code, 2);
}

}  // namespace
}  // namespace sadvise
