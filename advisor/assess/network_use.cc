#include "advisor/assess/network_use.h"

#include <algorithm>
#include <numeric>

#include "advisor/fabric/compact_hint.h"

namespace sadvise::assess {
namespace {

fabric::PastRun EvenlySpread(const model::Communication& seen, const fabric::Topology& topology) {
  fabric::PastRun run{.traffic = {seen.nodes}};
  if (seen.nodes > topology.nodes) return run;
  run.nodes.resize(seen.nodes);
  std::iota(run.nodes.begin(), run.nodes.end(), 0);
  run.node_of = run.nodes;
  const double bytes = seen.port_bytes > 0 ? seen.port_bytes / seen.nodes
                                           : seen.waiting.seconds * seen.network_bytes_per_second;
  for (std::uint32_t node = 0; node < seen.nodes; ++node) {
    for (const std::uint32_t quarters : {1, 2, 3}) {
      const std::uint32_t shift = std::max(seen.nodes * quarters / 4, 1U);
      run.traffic.flows.push_back({node, (node + shift) % seen.nodes, bytes / 3});
    }
  }
  return run;
}

// Fills `names`, to which the rank mapping refers.
fabric::RankMapping RankMappingOf(const model::Communication& seen,
                                  std::vector<std::string>& names) {
  std::map<std::string_view, std::uint32_t> index_of;
  fabric::RankMapping node_of;
  for (const std::string& name : seen.node_of_rank) {
    if (!name.empty() && index_of.emplace(name, names.size()).second) names.push_back(name);
    node_of.push_back(name.empty() ? 0 : index_of.at(name));
  }
  return node_of;
}

// Only in a lattice does the direct way pass through further nodes.
double MeanHops(const fabric::Topology& topology, const fabric::PastRun& run) {
  if (!topology.lattice) return 1;
  const auto distances = fabric::Distances::Among(topology, run.nodes);
  if (!distances) return 1;
  double bytes = 0;
  double hop_bytes = 0;
  for (const Flow& flow : run.traffic.flows) {
    const std::uint32_t hops = (*distances)(run.node_of[flow.from], run.node_of[flow.to]);
    bytes += hops > 0 ? flow.bytes : 0;
    hop_bytes += hops * flow.bytes;
  }
  return bytes > 0 ? hop_bytes / bytes : 1;
}

}  // namespace

LocatedNodes Locate(const std::shared_ptr<const fabric::Fabric>& fabric,
                    const std::vector<std::string>& names) {
  const fabric::Topology& site = fabric->topology;
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ",") + name;
  if (site.nodes > 0) {
    const auto nodes = fabric::FindNodes(site, list);
    if (nodes && nodes->size() == names.size()) return {{fabric, &site}, *nodes};
  }
  const auto count = static_cast<fabric::Vertex>(names.size());
  fabric::Topology flat{"tree", count, names, std::vector<std::uint32_t>(count)};
  flat.names.emplace_back("switch");
  flat.levels.push_back(1);
  flat.rates = site.rates;
  std::vector<fabric::Vertex> nodes(count);
  std::vector<fabric::Link> links(count);
  for (fabric::Vertex node = 0; node < count; ++node) links[node] = {nodes[node] = node, count};
  flat.graph = fabric::Graph(count + 1, std::move(links));
  return {std::make_shared<fabric::Topology>(std::move(flat)), nodes};
}

std::optional<record::NetworkUse> NetworkUseOf(
    const std::optional<model::Communication>& communication, double wall_seconds,
    const policy::Interconnect& interconnect) {
  if (!communication || communication->nodes < 2) return std::nullopt;
  const model::Communication& seen = *communication;
  std::vector<std::string> names;
  fabric::PastRun run{.node_of = RankMappingOf(seen, names), .traffic = seen.matrix};
  const bool has_matrix = names.size() > 1 && !seen.matrix.flows.empty();
  const LocatedNodes place = has_matrix ? Locate(interconnect.fabric, names) : LocatedNodes{};
  const fabric::Topology& topology = has_matrix ? *place.topology : interconnect.fabric->topology;
  run.nodes = place.nodes;
  if (!has_matrix) run = EvenlySpread(seen, topology);
  run.wall_seconds = wall_seconds;
  if (seen.waiting.basis == Basis::kMeasured) run.waiting_seconds = seen.waiting.seconds;

  const fabric::CompactGain gain = fabric::PredictCompactGain(topology, run);
  record::NetworkUse use{
      .nodes = seen.nodes,
      .mappable_ranks = has_matrix && seen.matrix.ranks <= kMostMappedRanks ? seen.matrix.ranks : 0,
      .share = std::max(seen.share, gain.communication_share),
      .compact_saving = gain.saving};
  if (!has_matrix) use.compact_saving.basis = Basis::kAssumed;
  const auto option = fabric::ChooseNetworkOption(
      interconnect.fabric->offers,
      model::OnNetwork(seen, wall_seconds, has_matrix ? MeanHops(topology, run) : 1),
      fabric::kLeastHintSaving);
  if (option) {
    use.offer = option->feature;
    use.offer_saving = option->gain;
  }
  return use;
}

}  // namespace sadvise::assess
