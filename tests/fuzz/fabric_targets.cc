// Topologies and traffic. What is read is also measured, drawn or mapped, if that is quick.
#include <algorithm>

#include "advisor/fabric/fabric.h"
#include "advisor/fabric/figures.h"
#include "advisor/fabric/gpu_affinity.h"
#include "advisor/fabric/mapping.h"
#include "advisor/fabric/matrix_market.h"
#include "advisor/fabric/picture.h"
#include "advisor/fabric/shapes.h"
#include "profiler/traffic/collect.h"
#include "tests/fuzz/targets.h"

namespace sadvise {
namespace {

constexpr std::size_t kMostVerticesUsed = 200;
constexpr std::uint32_t kMostRanksMapped = 16;

void MapOnto(const fabric::Topology& topology, const TrafficMatrix& traffic) {
  fabric::Allocation allocation{fabric::Islands(topology).front()};
  allocation.slots.resize(allocation.nodes.size(), 2);
  const auto mapping = fabric::MapRanks(topology, allocation, traffic);
  if (!mapping) return;
  Require(mapping->node_of.size() == traffic.ranks &&
          mapping->hop_bytes <= mapping->default_hop_bytes);
  for (const std::uint32_t node : mapping->node_of) {
    Require(std::ranges::count(mapping->node_of, node) <= allocation.slots.at(node));
  }
}

// A form feed parts the file from the one that any Include or `file:` names.
bool TopologyFile(const std::string& input) {
  const std::size_t split = std::min(input.find('\f'), input.size());
  const auto fabric =
      fabric::LoadFabric("top", "", [&](const std::string& path) -> Result<std::string> {
        return path == "top" ? input.substr(0, split)
                             : input.substr(std::min(split + 1, input.size()));
      });
  if (!fabric || fabric->topology.names.size() > kMostVerticesUsed) return false;
  const fabric::Topology& topology = fabric->topology;
  const fabric::Figures figures = fabric::Measure(topology);
  Require(figures.mean_distance <= figures.diameter + 1e-9);
  const std::vector<fabric::Vertex> path = fabric::ShortestPath(topology, 0, topology.nodes - 1);
  Require(path.size() <= figures.diameter + 1);
  // Mapping is far slower than reading, so most inputs skip it.
  if (input.size() % 8 == 0) MapOnto(topology, {4, {{0, 3, 9, 1}, {1, 2, 9, 1}, {2, 3, 1, 1}}});
  return fabric::DrawSvg(topology, path) && fabric::DrawDot(topology, path);
}

bool MatrixFile(const std::string& input) {
  static const fabric::Topology torus = fabric::MakeShape("torus:3x3").value();
  const auto matrix = fabric::ReadMatrixMarket(input, "matrix");
  if (matrix && matrix->ranks <= kMostRanksMapped) MapOnto(torus, *matrix);
  return matrix.has_value();
}

// The first line is a list of CPUs.
bool NodeFile(const std::string& input) {
  const std::size_t split = std::min(input.find('\n'), input.size());
  const auto cpus = fabric::ReadCpuList(input.substr(0, split));
  const auto layout = ParseNodeLayout(input.substr(split));
  return cpus && layout &&
         fabric::CheckGpuAffinity(*layout,
                                  {{0, *cpus, "0000:34:00.0"}, {1, *cpus, "0000:b7:00.0"}});
}

bool MonitoringFile(const std::string& input) {
  const auto sender = traffic::ReadOpenMpiFile(input, 0, "mpi.0.prof");
  if (!sender) return false;
  const auto stored = ParseTraffic(ToJson(Traffic{{*sender}}), "traffic");
  Require(stored && MatrixOf(*stored).ranks <= kMaxRanks);
  return true;
}

}  // namespace

FuzzTargetList FabricTargets() {
  return {{"topology_conf", TopologyFile},
          {"topology_yaml", TopologyFile},
          {"fabric", TopologyFile},
          {"matrix", MatrixFile},
          {"layout", NodeFile},
          {"monitoring", MonitoringFile}};
}

}  // namespace sadvise
