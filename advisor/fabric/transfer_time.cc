#include "advisor/fabric/transfer_time.h"

#include <algorithm>
#include <unordered_map>

namespace sadvise::fabric {
namespace {

double SpeedOf(const Topology& topology, Vertex from, Vertex to) {
  return topology.rates.LinkBytesPerSecond(topology.Tier(from, to))
      .value_or(kAssumedLinkBytesPerSecond);
}

// Flows are between nodes. Each function adds, for each sending node, its messages times their
// hops.
double BusiestInLattice(const Topology& topology, const std::vector<Flow>& flows,
                        std::vector<double>& message_hops) {
  std::unordered_map<std::uint64_t, double> bytes;
  for (const Flow& flow : flows) {
    const std::vector<Vertex> route = topology.lattice->Route(flow.from, flow.to);
    message_hops[flow.from] += flow.messages * (route.size() - 1);
    for (std::size_t i = 1; i < route.size(); ++i)
      bytes[std::uint64_t{route[i - 1]} << 32 | route[i]] += flow.bytes;
  }
  double seconds = 0;
  for (const auto& [arc, load] : bytes)
    seconds = std::max(seconds, load / SpeedOf(topology, arc >> 32, arc));
  return seconds;
}

// Passes what waits at each vertex towards the source of the search, from the farthest inwards.
void Drain(const Graph& graph, const std::vector<Vertex>& reached,
           const std::vector<std::uint32_t>& hops, std::vector<double>& waiting,
           std::vector<double>& arc_bytes) {
  for (auto vertex = reached.rbegin(); vertex != reached.rend(); ++vertex) {
    const double bytes = std::exchange(waiting[*vertex], 0);
    if (bytes == 0) continue;
    const auto neighbours = graph.CoreNeighbours(*vertex);
    const auto nearer = [&](Vertex next) { return hops[next] < hops[*vertex]; };
    const double ways = std::ranges::count_if(neighbours, nearer);
    for (std::size_t i = 0; i < neighbours.size(); ++i) {
      if (!nearer(neighbours[i])) continue;
      waiting[neighbours[i]] += bytes / ways;
      arc_bytes[graph.FirstArc(*vertex) + i] += bytes / ways;
    }
  }
}

double BusiestInGraph(const Topology& topology, const std::vector<Flow>& flows,
                      std::vector<double>& message_hops) {
  const Graph& graph = topology.graph;
  std::vector<std::vector<Flow>> bound_for(graph.vertices());
  for (const Flow& flow : flows) bound_for[graph.Anchor(flow.to)].push_back(flow);
  std::vector<double> arc_bytes(2 * graph.links());
  std::vector<double> received(graph.vertices());
  std::vector<double> waiting(graph.vertices());
  std::vector<std::uint32_t> hops(graph.vertices(), kUnreachable);
  for (Vertex goal = 0; goal < graph.vertices(); ++goal) {
    if (bound_for[goal].empty()) continue;
    const std::vector<Vertex> reached = graph.Search(goal, hops);
    for (const Flow& flow : bound_for[goal]) {
      const Vertex start = graph.Anchor(flow.from);
      if (hops[start] == kUnreachable) continue;
      waiting[start] += flow.bytes;
      if (start != flow.from) arc_bytes[graph.FirstArc(flow.from)] += flow.bytes;
      if (goal != flow.to) received[flow.to] += flow.bytes;
      message_hops[flow.from] +=
          flow.messages * (hops[start] + (start != flow.from) + (goal != flow.to));
    }
    Drain(graph, reached, hops, waiting, arc_bytes);
    for (const Vertex vertex : reached) hops[vertex] = kUnreachable;
  }
  double seconds = 0;
  for (Vertex vertex = 0, arc = 0; vertex < graph.vertices(); ++vertex) {
    for (const Vertex next : graph.Neighbours(vertex)) {
      seconds = std::max(
          seconds, std::max(arc_bytes[arc++], received[next]) / SpeedOf(topology, vertex, next));
    }
  }
  return seconds;
}

}  // namespace

double TransferSeconds(const Topology& topology, const std::vector<Vertex>& nodes,
                       const RankMapping& node_of, const TrafficMatrix& traffic) {
  std::vector<Flow> flows;
  for (const Flow& flow : traffic.flows) {
    if (node_of[flow.from] == node_of[flow.to]) continue;
    flows.push_back(
        {nodes[node_of[flow.from]], nodes[node_of[flow.to]], flow.bytes, flow.messages});
  }
  SumPairs(flows);
  std::vector<double> message_hops(topology.nodes);
  const double seconds = topology.lattice ? BusiestInLattice(topology, flows, message_hops)
                                          : BusiestInGraph(topology, flows, message_hops);
  std::vector<std::uint32_t> ranks_on(topology.nodes);
  for (const std::uint32_t index : node_of) ++ranks_on[nodes[index]];
  double most = 0;
  for (const Vertex node : nodes)
    most = std::max(most, message_hops[node] / std::max(ranks_on[node], 1U));
  return seconds +
         most * (topology.rates.hop_seconds > 0 ? topology.rates.hop_seconds : kAssumedHopSeconds);
}

}  // namespace sadvise::fabric
