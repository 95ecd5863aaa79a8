// The commands that describe an interconnect, and map ranks onto it.
#include <algorithm>
#include <cstdio>

#include "advisor/cli/commands.h"
#include "advisor/cli/fabric_views.h"
#include "advisor/cli/output.h"
#include "advisor/fabric/fabric.h"
#include "advisor/fabric/matrix_market.h"
#include "advisor/fabric/picture.h"
#include "advisor/fabric/shapes.h"
#include "advisor/fabric/transfer_time.h"
#include "advisor/job_end/node.h"
#include "common/profile/summary_io.h"

namespace sadvise::cli {
namespace {

enum class TopoFormat : std::uint8_t { kText, kJson, kSvg, kDot };
constexpr auto NamesOf(TopoFormat /*tag*/) { return Names("text", "json", "svg", "dot"); }

struct Source {
  std::string text;  // a file or a shape
  std::string name;
};

struct TopoArguments {
  Source source;
  std::vector<std::string> ends;
  double link_gb_per_s = 0;
  double node_gflops = 0;
  TopoFormat format = TopoFormat::kText;
};

struct MapArguments {
  Source source;
  std::string traffic;
  std::uint32_t ranks_per_node = 0;
  std::optional<std::string> nodes;
  std::optional<std::string> hostfile;
  OutputFormat format = OutputFormat::kText;
};

Result<std::string> ReadStandardInput() {
  std::string text(fabric::kMaxTopologyBytes + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), stdin));
  if (text.size() <= fabric::kMaxTopologyBytes) return text;
  return Fail("-: past the limit of {} MiB; check what is piped in",
              fabric::kMaxTopologyBytes >> 20);
}

Result<fabric::Topology> Load(const Source& source) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(source.text, ignored) &&
                               fabric::LooksLikeShape(source.text)) {
    return fabric::MakeShape(source.text);
  }
  const auto read = [&](const std::string& path) {
    return path == "-" && path == source.text ? ReadStandardInput()
                                              : ReadFile(path, fabric::kMaxTopologyBytes);
  };
  auto fabric = fabric::LoadFabric(source.text, source.name, read);
  if (!fabric) return Pass(fabric);
  return std::move(fabric->topology);
}

Result<std::vector<fabric::Vertex>> PathBetween(const fabric::Topology& topology,
                                                const std::vector<std::string>& names) {
  std::vector<fabric::Vertex> ends;
  for (const std::string& name : names) {
    const auto nodes = fabric::FindNodes(topology, name);
    if (!nodes) return Fail("--path: {}", nodes.error().message);
    if (nodes->size() != 1) return Fail("--path: '{}' is not one node; name two nodes", name);
    ends.push_back(nodes->front());
  }
  if (ends.empty()) return ends;
  std::vector<fabric::Vertex> path = fabric::ShortestPath(topology, ends.front(), ends.back());
  if (path.empty()) {
    return Fail("--path: no path joins {} and {}; name nodes of one island", names.front(),
                names.back());
  }
  return path;
}

Result<> Topo(const TopoArguments& arguments) {
  auto topology = Load(arguments.source);
  if (!topology) return Pass(topology);
  if (arguments.link_gb_per_s > 0)
    topology->rates.tier_bytes_per_second = {arguments.link_gb_per_s * 1e9};
  if (arguments.node_gflops > 0) topology->rates.node_flops = arguments.node_gflops * 1e9;
  const auto path = PathBetween(*topology, arguments.ends);
  if (!path) return Pass(path);
  if (arguments.format == TopoFormat::kSvg)
    return fabric::DrawSvg(*topology, *path).and_then(Print);
  if (arguments.format == TopoFormat::kDot)
    return fabric::DrawDot(*topology, *path).and_then(Print);
  const TopoResult result{*topology, fabric::Measure(*topology), *path};
  return Print(arguments.format == TopoFormat::kJson ? AsJson(result) : AsText(result));
}

Result<TrafficMatrix> ReadTraffic(const Path& path) {
  std::error_code ignored;
  const bool folder = std::filesystem::is_directory(path, ignored);
  std::vector<Traffic> parts;
  for (const Path& file : folder ? ListFolder(path, kTrafficFilePrefix) : std::vector{path}) {
    const auto text = ReadFile(file, folder ? kMaxSummaryBytes : fabric::kMaxMatrixBytes);
    if (!text) return Pass(text);
    if (!folder && !Trim(*text).starts_with('{')) return fabric::ReadMatrixMarket(*text, file);
    if (text->size() > kMaxSummaryBytes) {  // parsed, JSON takes many times its size
      return Fail("{}: JSON past the limit of {} MiB; give the traffic as Matrix Market",
                  file.string(), kMaxSummaryBytes >> 20);
    }
    auto part = ParseTraffic(*text, file);
    if (!part) return Pass(part);
    parts.push_back(std::move(*part));
  }
  TrafficMatrix matrix = MatrixOf(Merge(std::move(parts)));
  if (matrix.ranks > 0) return matrix;
  return Fail(
      "{}: holds no traffic between ranks; name a Matrix Market file, or a folder of {}*.json",
      path.string(), kTrafficFilePrefix);
}

Result<TrafficMatrix> LoadTraffic(const Path& path) {
  try {
    return ReadTraffic(path);
  } catch (const std::bad_alloc&) {
    return NoMemoryFor(path);
  }
}

// With no list, the first island that is large enough, or else the largest.
Result<fabric::Allocation> Allocate(const fabric::Topology& topology, const MapArguments& arguments,
                                    std::uint64_t ranks) {
  fabric::Allocation allocation;
  if (arguments.nodes) {
    auto nodes = fabric::FindNodes(topology, *arguments.nodes);
    if (!nodes) return Fail("--nodes: {}", nodes.error().message);
    allocation.nodes = std::move(*nodes);
  } else {
    allocation.nodes = std::ranges::max(
        fabric::Islands(topology), {}, [&](const std::vector<fabric::Vertex>& island) {
          return std::min<std::uint64_t>(island.size() * arguments.ranks_per_node, ranks);
        });
  }
  allocation.slots.resize(allocation.nodes.size(), arguments.ranks_per_node);
  return allocation;
}

Result<> Map(const MapArguments& arguments) {
  const auto topology = Load(arguments.source);
  if (!topology) return Pass(topology);
  const auto traffic = LoadTraffic(arguments.traffic);
  if (!traffic) return Pass(traffic);
  const auto allocation = Allocate(*topology, arguments, traffic->ranks);
  if (!allocation) return Pass(allocation);
  const auto mapping = fabric::MapRanks(*topology, *allocation, *traffic);
  if (!mapping) return Fail("{}: {}", arguments.source.text, mapping.error().message);
  if (arguments.hostfile) {
    auto written = WriteFile(*arguments.hostfile,
                             fabric::Hostfile(*topology, *allocation, mapping->node_of), 0644);
    if (!written) return written;
  }
  MapResult result{*topology, *allocation, *mapping, 0, traffic->dropped_bytes};
  if (mapping->hop_bytes < mapping->default_hop_bytes) {
    const auto seconds = [&](const fabric::RankMapping& node_of) {
      return fabric::TransferSeconds(*topology, allocation->nodes, node_of, *traffic);
    };
    result.predicted_gain =
        1 - seconds(mapping->node_of) / seconds(fabric::BlockOrder(*allocation, traffic->ranks));
  }
  return Print(arguments.format == OutputFormat::kJson ? AsJson(result) : AsText(result));
}

template <typename Number>
Command::Reader Positive(Number& target) {
  return [&target](const std::string& text) -> Result<> {
    target = ParseNumber<Number>(text).value_or(0);
    if (target > 0 && target < 1e12) return {};
    return Fail("'{}' does not fit; use a {}number above 0", text,
                std::is_integral_v<Number> ? "whole " : "");
  };
}

constexpr const char* kSourceHelp =
    "topology.conf, topology.yaml, `scontrol show topology` (- for a pipe), a fabric file, or a "
    "shape";
constexpr const char* kNameHelp =
    "Which topology of a topology.yaml; the cluster's default if not given";
constexpr const char* kShapeHelp =
    "Shapes: ring:16 star:9 clique:8 mesh:3x3x3 torus:8x8 hypercube:13 tofu:4x4x4 tree:4x8x16\n"
    "fattree:PORTS fattree:SPINESxLEAVESxNODES dragonfly:GROUPSxROUTERSxNODES";

}  // namespace

void AddFabricCommands(Command& root) {
  const auto topo = std::make_shared<TopoArguments>();
  root.Add("topo", "Describe or draw an interconnect", [=] { return Topo(*topo); })
      .Option({"FILE|SHAPE", "", kSourceHelp, true}, topo->source.text)
      .Option({"--name", "NAME", kNameHelp}, topo->source.name)
      .Option({"--path", "NODE", "Show a shortest path between two nodes", false, 2, 2}, topo->ends)
      .Read({"--link-gb-per-s", "NUMBER", "The speed of each link, one way"},
            Positive(topo->link_gb_per_s))
      .Read({"--node-gflops", "NUMBER", "The peak of one node"}, Positive(topo->node_gflops))
      .FormatOption(topo->format)
      .Footer(kShapeHelp);

  const auto map = std::make_shared<MapArguments>();
  root.Add("map", "Map ranks onto nodes by their traffic", [=] { return Map(*map); })
      .Option({"--topology", "FILE|SHAPE", kSourceHelp, true}, map->source.text)
      .Option({"--name", "NAME", kNameHelp}, map->source.name)
      .Option({"--traffic", "PATH", "Bytes from row to column, as Matrix Market; or stored traffic",
               true},
              map->traffic)
      .Read({"--ranks-per-node", "N", "The most ranks on one node", true},
            Positive(map->ranks_per_node))
      .Option({"--nodes", "HOSTLIST", "The nodes that were granted; any, if not given"}, map->nodes)
      .Option({"-o,--hostfile", "FILE", "Write each rank's node here, for SLURM_HOSTFILE"},
              map->hostfile)
      .FormatOption(map->format)
      .Footer(kShapeHelp);
}

}  // namespace sadvise::cli
