// Reading topologies, their figures, and `sadvise topo`.
#include <bit>
#include <random>

#include "advisor/fabric/figures.h"
#include "advisor/fabric/hostlist.h"
#include "tests/advisor/fabric/support.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

// Nodes, switches, links, levels, diameter, bisection and connectivity.
std::string Brief(const Result<fabric::Fabric>& fabric) {
  if (!fabric) return fabric.error().message;
  const fabric::Figures f = fabric::Measure(fabric->topology);
  return Format("{} {} {} {} {} {}{} {}", f.nodes, f.switches, f.links, f.levels, f.diameter,
                f.bisection.exact ? "" : "<=", f.bisection.links, f.connectivity);
}

// Works everything out the slow way: all shortest paths, and every cut.
void ExpectTheFiguresOfBruteForce(const fabric::Topology& topology) {
  const fabric::Vertex count = topology.names.size();
  std::vector<fabric::Link> links;
  std::vector hops(count, std::vector<std::uint32_t>(count, count));
  for (fabric::Vertex a = 0; a < count; ++a) {
    hops[a][a] = 0;
    for (const fabric::Vertex b : topology.Neighbours(a)) {
      hops[a][b] = 1;
      if (a < b) links.emplace_back(a, b);
    }
  }
  for (fabric::Vertex via = 0; via < count; ++via) {
    for (auto& from : hops) {
      for (fabric::Vertex to = 0; to < count; ++to)
        from[to] = std::min(from[to], from[via] + hops[via][to]);
    }
  }
  double sum = 0;
  double pairs = 0;
  std::uint32_t diameter = 0;
  for (fabric::Vertex a = 0; a < topology.nodes; ++a) {
    for (fabric::Vertex b = 0; b < a; ++b) {
      EXPECT_EQ(fabric::ShortestPath(topology, a, b).size(),
                hops[a][b] < count ? hops[a][b] + 1 : 0);
      if (hops[a][b] == count) continue;
      sum += hops[a][b];
      ++pairs;
      diameter = std::max(diameter, hops[a][b]);
    }
  }
  std::uint64_t bisection = links.size();
  std::uint64_t connectivity = topology.nodes > 1 ? links.size() : 0;
  for (std::uint32_t side = 0; side < 1U << count; ++side) {
    const fabric::Vertex nodes = std::popcount(side % (1U << topology.nodes));
    std::uint64_t cut = 0;
    for (const auto& [a, b] : links) cut += (side >> a ^ side >> b) & 1;
    if (nodes == topology.nodes / 2) bisection = std::min(bisection, cut);
    if (nodes > 0 && nodes < topology.nodes) connectivity = std::min(connectivity, cut);
  }
  const fabric::Figures figures = fabric::Measure(topology);
  EXPECT_EQ(figures.links, links.size());
  EXPECT_EQ(figures.diameter, diameter);
  EXPECT_NEAR(figures.mean_distance, sum / std::max(pairs, 1.0), 1e-9);
  EXPECT_EQ(figures.bisection.links, bisection);
  EXPECT_TRUE(figures.bisection.exact);
  EXPECT_EQ(figures.connectivity, connectivity);
}

TEST(Figures, OfSmallShapesAreThoseOfBruteForce) {
  for (const char* shape :
       {"ring:1", "ring:2", "ring:7", "star:2", "star:8", "clique:7", "mesh:3x5", "mesh:3x2x2",
        "torus:3x5", "torus:3x4", "torus:5x2", "hypercube:3", "tofu:1x1x1", "tree:3x3", "fattree:2",
        "fattree:2x3x2", "dragonfly:2x2x2"}) {
    SCOPED_TRACE(shape);
    ExpectTheFiguresOfBruteForce(fabric::MakeShape(shape).value());
  }
}

TEST(Figures, OfOddSlurmTreesAreThoseOfBruteForce) {
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    std::string text;
    for (int i = 0; i < 3; ++i)
      text +=
          Format("SwitchName=s{} Nodes=n{},n{},n{}\n", i, random() % 7, random() % 7, random() % 7);
    for (int i = 3; i < 3 + round % 3; ++i)
      text += Format("SwitchName=s{} Switches=s{},s{}\n", i, random() % i, random() % i);
    SCOPED_TRACE(text);
    ExpectTheFiguresOfBruteForce(FabricOf(text).value().topology);
  }
}

TEST(Figures, OfLargeShapesAreTheKnownOnesOrMarkedAsBounds) {
  const auto of = [](const char* shape) {
    return Brief(fabric::Fabric{fabric::MakeShape(shape).value()});
  };
  EXPECT_EQ(of("hypercube:16"), "65536 0 524288 0 16 32768 16");
  EXPECT_EQ(of("mesh:3x3x3"), "27 0 54 0 6 13 3");
  EXPECT_EQ(of("Tofu:4X4X4"), "768 0 3840 0 9 384 10");
  EXPECT_EQ(of("fat-tree:8"), "128 80 384 3 6 64 1");
  EXPECT_EQ(of("dragonfly:8x4x2"), "64 32 140 1 5 <=16 1");
}

TEST(SlurmFiles, RealOnesAreRead) {
  if (!std::filesystem::exists(SharedTopology())) GTEST_SKIP() << "no shared data";
  const auto of = [](const char* file, const char* name = "") {
    return Brief(FabricIn(SharedTopology(file), name));
  };
  EXPECT_EQ(of("slurm_4level.conf"), "10000 529 10528 4 8 1 1");
  EXPECT_EQ(of("topograph_tree.conf"), "96 19 114 3 6 3 1");
  EXPECT_EQ(of("slurm_doc_fattree_linkspeed.conf"), "16 8 32 2 4 8 1");
  EXPECT_EQ(of("slurm_block.conf"), "32 15 46 4 8 1 1");
  EXPECT_EQ(of("azure_block.conf"), "72 5 76 2 4 2 1");
  EXPECT_EQ(of("slurm_doc_ring.conf"), "16 0 16 0 4 0 0");
  EXPECT_EQ(of("slinky_doc.yaml"), "4 3 6 2 4 1 1");
  EXPECT_EQ(of("slurm_doc_all_kinds.yaml", "topo2"), "16 5 20 2 4 2 1");
  EXPECT_EQ(of("slurm_doc_all_kinds.yaml", "topo5"), "32 0 80 0 5 16 5");
  EXPECT_THAT(of("slurm_doc_all_kinds.yaml", "topo3"), HasSubstr("is flat"));
  EXPECT_THAT(of("azure_ib_guids.conf"), HasSubstr("cycle"));
  EXPECT_THAT(of("azure_block_all_commented.conf"), HasSubstr("no nodes"));
}

TEST(SlurmFiles, EverySpellingOfOneTreeReadsAlike) {
  const Scratch scratch;
  scratch.Write("leaves/b.conf", "SwitchName=b Nodes=n[3-4]");
  for (const char* text : {
           "SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n3,n4\nSwitchName=top Switches=a,b\n",
           "\xEF\xBB\xBF# x\r\n\r\nswitchname = top SWITCHES=\"a, b\" # y\r\n"
           "SwitchName=a \\\r\n Nodes=n1,\\\r\nn2 LinkSpeed=9\r\n include leaves/b.conf\r\n",
           "SwitchName=a Level=0 LinkSpeed=1 Nodes=n[1-2]\nSwitchName=b Level=0 LinkSpeed=1 "
           "Nodes=n[3-4]\n"
           "SwitchName=top Level=1 LinkSpeed=1 Nodes=n[1-4] Switches=a,b\n",
           "BlockName=a BlockIndex=0 Nodes=n[1-2] BlockSize=2\nBlockName=b BlockIndex=1 "
           "Nodes=n[3-4] BlockSize=2\n"
           "AggregatedBlock=a,b BlockIndex=2 Nodes=n[1-4] BlockSize=4\n",
           "- {topology: x, flat: true}\n- topology: y\n  Cluster_Default: yes\n  tree:\n    "
           "switches:\n"
           "    - {switch: top, children: 'a,b'}\n    - {switch: a, nodes: 'n[1-2]'}\n    - "
           "{switch: b, nodes: 'n[3-4]'}\n",
       }) {
    EXPECT_EQ(Brief(FabricIn(scratch.Write("topology", text))), "4 3 6 2 4 1 1") << text;
  }
}

TEST(SlurmFiles, ATorusIsFilledWithXFastestAndMayHaveGaps) {
  const fabric::Topology whole =
      FabricOf(
          "TorusName=p Dims=4x3x1 Nodes=n[0-11]\n  TorusName=p PlacementDims=2x1x1(2) Anchors=6")
          ->topology;
  EXPECT_EQ(fabric::ShortestPath(whole, fabric::FindNodes(whole, "n0")->at(0),
                                 fabric::FindNodes(whole, "n4")->at(0))
                .size(),
            2);
  EXPECT_EQ(
      Brief(FabricOf(
          "- topology: t\n  torus3d:\n    toruses:\n    - name: p\n      dims: {x: 4, y: 4, z: 1}\n"
          "      regions: [{anchor: {x: 1, y: 1, z: 0}, dims: {x: 2, y: 2, z: 1}, nodes: "
          "'n[1-4]'}]")),
      "4 0 4 0 2 2 2");
}

TEST(Topologies, FaultsAreNamedWithTheirPlace) {
  const std::string tree = "- topology: t\n  tree:\n    switches:\n    - ";
  for (const auto& [text, place] : std::vector<std::pair<std::string, std::string>>{
           {"SwitchName=a Switches=b\nSwitchName=b Switches=a", "t:2: "},
           {"\nSwitchName=a Switches=b", "t:2: "},
           {"SwitchName=a Nodes=n\nSwitchName=a Nodes=m", "t:2: "},
           {"SwitchName=a Nodes=n Switches=a", "t:1: "},
           {"SwitchName=a Nodes=n[0-99999]x[0-99999]", "t:"},
           {"SwitchName=a Nodes=n[0-18446744073709551615]", "t:"},
           {"SwitchName=a Nodes=n[4-1]", "t:1: "},
           {"SwitchName=a Nodes=n[1-4", "t:"},
           {"SwitchName=a Node=n", "t:1: "},
           {"SwitchName=a Nodes=n1, n2", "t:1: "},
           {"SwitchName=a Nodes=n\nBlockName=b Nodes=m", "t:2: "},
           {"BlockName=b Nodes=m\nBlockSizes=2,6", "t:2: "},
           {"Include t", "t:"},
           {"", "t: "},
           {tree + "{switch: a, node: n}", "t:4: "},
           {std::string(5000, '['), "t:"},
           {"version: 1\nshape: ring:4\nnodes: n[1-3]", "t:3: "},
           {"version: 1\nshape: torus:4x4\ntier_gb_per_s: [1]", "t:3: "},
           {"version: 1\nshape: hypercube:40", "t:2: "},
       }) {
    EXPECT_THAT(ErrorOf(FabricOf(text)),
                testing::AllOf(testing::StartsWith(place), IsGolden("topology/" + text)));
  }
}

TEST(Hostlist, KeepsPaddingOrderAndSuffixes) {
  EXPECT_EQ(fabric::ExpandHostlist("r[1-2]n[09-10]-ib,z[7,3]").value(),
            (std::vector<std::string>{"r1n09-ib", "r1n10-ib", "r2n09-ib", "r2n10-ib", "z7", "z3"}));
}

TEST(TopoCommand, GivesThePathAndBytesPerFlopOfANamedShape) {
  const Scratch scratch;
  scratch.Write(
      "f.yaml",
      "version: 1\nshape: torus:4x2\nnodes: n[1-8]\ntier_gb_per_s: [5, 2]\nnode_gflops: 240\n");
  EXPECT_THAT(scratch.Shell("sadvise topo f.yaml").out, IsGolden("topology/figures of a torus"));
  const Ran ran =
      CheckJson(scratch, "sadvise topo f.yaml --path n1 n8", "topo.schema.json",
                "r['path'] == ['n1', 'n2', 'n8'] and r['node_bytes_per_second'] == 12e9");
  EXPECT_EQ(ran.exit_code, 0) << ran;
  EXPECT_THAT(scratch.Shell("cat f.yaml | sadvise topo -").out,
              IsGolden("topology/figures of a torus"));
  EXPECT_EQ(scratch.Shell("sadvise topo f.yaml --path n1 n9").exit_code, 1);
  EXPECT_EQ(scratch.Shell("sadvise topo f.yaml --node-gflops nan").exit_code, 2);
}

TEST(TopoCommand, KeepsNamesAsTextInPictures) {
  const Scratch scratch;
  scratch.Write("t.conf", "SwitchName=<b>\x1b&\xff Nodes=a\"x,b\\\\\n");
  const Ran svg = scratch.Shell(
      "sadvise topo t.conf --format svg | /usr/bin/python3 -X utf8 -c 'import sys, "
      "xml.etree.ElementTree as x; "
      "print(*(e.text or e.tag[-4:] for e in x.parse(sys.stdin).getroot()))'");
  EXPECT_EQ(svg.out, "path path rect a\"x rect b\xe2\x88\x96 rect <b>?&?\n") << svg;
  EXPECT_THAT(scratch.Shell("sadvise topo t.conf --format dot").out,
              HasSubstr("v0 [label=\"a&#34;x\"];"));
  EXPECT_THAT(scratch.Shell("sadvise topo hypercube:16 --format svg").err,
              IsGolden("topology/too large to draw"));
}

}  // namespace
}  // namespace sadvise
