#include "advisor/fabric/min_cut.h"

#include <algorithm>

namespace sadvise::fabric {

MinCut::MinCut(const Graph& graph)
    : graph_(graph),
      opposite_(2 * graph.links()),
      flow_(2 * graph.links()),
      layer_(graph.vertices(), kUnreachable),
      tried_(graph.vertices()),
      is_sink_(graph.vertices()) {
  std::vector<std::pair<Link, std::uint32_t>> arcs;
  for (Vertex vertex = 0; vertex < graph.vertices(); ++vertex) {
    for (const Vertex next : graph.Neighbours(vertex)) {
      arcs.emplace_back(std::minmax(vertex, next), arcs.size());
    }
  }
  std::sort(arcs.begin(), arcs.end());
  for (std::size_t i = 0; i < arcs.size(); ++i) opposite_[arcs[i].second] = arcs[i ^ 1].second;
}

std::uint64_t MinCut::Between(std::span<const Vertex> sources, std::span<const Vertex> sinks,
                              std::uint64_t enough) {
  for (const Vertex sink : sinks) is_sink_[sink] = true;
  std::uint64_t paths = 0;
  while (paths < enough && Layer(sources)) {
    for (const Vertex source : sources) {
      while (paths < enough && Push(source)) ++paths;
    }
  }
  for (const Vertex sink : sinks) is_sink_[sink] = false;
  for (const std::uint32_t arc : used_) flow_[arc] = flow_[opposite_[arc]] = 0;
  used_.clear();
  return paths;
}

bool MinCut::Layer(std::span<const Vertex> sources) {
  for (const Vertex vertex : layered_) {
    layer_[vertex] = kUnreachable;
    tried_[vertex] = 0;
  }
  layered_.assign(sources.begin(), sources.end());
  for (const Vertex source : sources) layer_[source] = 0;
  for (std::size_t i = 0; i < layered_.size(); ++i) {
    const Vertex vertex = layered_[i];
    if (is_sink_[vertex]) return true;
    std::size_t arc = graph_.FirstArc(vertex);
    for (const Vertex next : graph_.Neighbours(vertex)) {
      if (flow_[arc++] == 1 || layer_[next] != kUnreachable) continue;
      layer_[next] = layer_[vertex] + 1;
      layered_.push_back(next);
    }
  }
  return false;
}

bool MinCut::Push(Vertex source) {
  std::vector<Vertex> path{source};
  while (!is_sink_[path.back()]) {
    const Vertex vertex = path.back();
    const auto neighbours = graph_.Neighbours(vertex);
    std::uint32_t& tried = tried_[vertex];
    if (tried == neighbours.size()) {
      path.pop_back();
      if (path.empty()) return false;
      ++tried_[path.back()];
    } else if (flow_[graph_.FirstArc(vertex) + tried] < 1 &&
               layer_[neighbours[tried]] == layer_[vertex] + 1) {
      path.push_back(neighbours[tried]);
    } else {
      ++tried;
    }
  }
  path.pop_back();
  for (const Vertex vertex : path) {
    used_.push_back(graph_.FirstArc(vertex) + tried_[vertex]);
    ++flow_[used_.back()];
    --flow_[opposite_[used_.back()]];
  }
  return true;
}

}  // namespace sadvise::fabric
