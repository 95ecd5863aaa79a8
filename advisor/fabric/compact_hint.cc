#include "advisor/fabric/compact_hint.h"

#include <algorithm>
#include <cmath>

#include "advisor/fabric/transfer_time.h"
#include "common/base/quantities.h"

namespace sadvise::fabric {
namespace {

constexpr double kScatter = 4;     // assumed of a busy machine: one node in so many is free
constexpr double kModelError = 2;  // assumed, as a factor either way

PlacementHint None(std::string reason) { return {.reason = std::move(reason)}; }

PlacementHint SwitchesHint(const HintRequest& request) {
  PlacementHint hint;
  for (std::uint32_t held = 0; held < request.nodes && hint.switches < request.leaves.size();) {
    held += request.leaves[hint.switches++].nodes;
  }
  if (hint.switches == request.leaves.size()) return None("its size leaves no choice");
  if (request.dragonfly && hint.switches > 1)
    return None("on a dragonfly Slurm can ask only for one switch");
  return hint;
}

PlacementHint SegmentHint(const HintRequest& request) {
  if (request.nodes <= request.block_nodes)
    return None("Slurm keeps a job of this size in one block unasked");
  if (!request.segment_obstacle.empty()) return None(request.segment_obstacle);
  for (std::uint32_t segment = request.block_nodes; segment > 1; --segment) {
    if (request.nodes % segment != 0) continue;
    std::uint32_t held = 0;
    for (const NodeGroup& block : request.leaves) held += block.idle / segment * segment;
    if (held >= request.nodes) return {.segment = segment};
  }
  return None("the idle nodes hold no equal segments of it");
}

// The smallest region that can hold the job now, or else the smallest that ever can.
PlacementHint RegionHint(const HintRequest& request) {
  std::optional<std::tuple<bool, std::size_t, std::string>> best;
  for (const NodeGroup& region : request.regions) {
    if (region.nodes < request.nodes) continue;
    const std::tuple choice(region.idle < request.nodes, region.nodes, region.feature);
    if (!best || choice < *best) best = choice;
  }
  return best ? PlacementHint{.prefer = std::get<2>(*best)}
              : None("no region is large enough for it");
}

}  // namespace

CompactGain PredictCompactGain(const Topology& topology, const PastRun& run) {
  if (run.nodes.size() < 2 || run.wall_seconds <= 0) return {};
  const auto islands = Islands(topology);
  const std::vector<Vertex>& island = *std::ranges::find_if(
      islands, [&](const auto& nodes) { return std::ranges::binary_search(nodes, run.nodes[0]); });
  if (island.size() < run.nodes.size()) return {};
  const std::vector<std::uint32_t> order = CompactOrder(topology, island);
  const auto seconds_on = [&](double stride) {
    std::vector<Vertex> nodes;
    for (std::size_t i = 0; i < run.nodes.size(); ++i) nodes.push_back(island[order[i * stride]]);
    if (topology.lattice) std::ranges::sort(nodes);  // as Slurm fills them
    return TransferSeconds(topology, nodes, run.node_of, run.traffic);
  };
  const double as_run = TransferSeconds(topology, run.nodes, run.node_of, run.traffic);
  if (as_run == 0) return {};
  const double scattered =
      std::max(as_run, seconds_on(std::min(kScatter, 1.0 * island.size() / run.nodes.size())));
  const double compact = std::min(as_run, seconds_on(1));

  // Transfers that overlapped work, or that the model overrates, cannot have cost more than the
  // wait.
  const double waited = std::min(run.waiting_seconds.value_or(as_run), run.wall_seconds);
  const double high = (scattered - compact) * waited / as_run;
  const double low = std::min(high, scattered - compact);
  const bool rated = !topology.rates.tier_bytes_per_second.empty();
  const double spared = (scattered - as_run) * std::min(1.0, waited / as_run);
  return {(waited + spared) / (run.wall_seconds + spared),
          {std::sqrt(low * high), low / kModelError, high * kModelError,
           rated ? Basis::kModelled : Basis::kAssumed}};
}

std::string PlacementHint::AsOption() const {
  if (switches > 0)
    return Format("--switches={}@{}:{:02}", switches, wait_seconds / 60, wait_seconds % 60);
  if (segment > 0) return Format("--segment={}", segment);
  return prefer.empty() ? "" : "--prefer=" + prefer;
}

PlacementHint ChooseHint(const CompactGain& gain, const HintRequest& request,
                         const HintRules& rules) {
  if (request.nodes < 2) return None("its size leaves no choice");
  if (gain.communication_share < rules.least_communication_share)
    return None("it hardly communicates");
  if (request.regions.empty() && request.leaves.empty())
    return None("Slurm knows no switches, and the policy no regions");
  if (gain.saving.seconds < kLeastHintSaving * request.wall_seconds || gain.saving.low < 1) {
    return None("a compact allocation gains it too little");
  }
  PlacementHint hint = !request.regions.empty()  ? RegionHint(request)
                       : request.block_nodes > 0 ? SegmentHint(request)
                                                 : SwitchesHint(request);
  if (!hint.Any()) return hint;
  if (hint.switches > 0) {
    hint.wait_seconds = std::min<double>(gain.saving.low, rules.max_wait_seconds);
    // To Slurm, a wait of 0 means its own default.
    if (hint.wait_seconds == 0) return None("the site allows no wait");
  }
  hint.reason = Format("{} of its time is communication; a compact allocation saves {}, {}",
                       FormatShare(gain.communication_share), FormatDuration(gain.saving.seconds),
                       Name(gain.saving.basis));
  return hint;
}

}  // namespace sadvise::fabric
