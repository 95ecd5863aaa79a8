#include "advisor/placement/hints.h"

#include <algorithm>

#include "common/base/quantities.h"

namespace sadvise::placement {
namespace {

// Empty if it has none.
std::string OwnPlacement(const Request& request) {
  if (request.switches > 0) return "--switches";
  for (const std::string& tie : request.ties) {
    if (tie != kTasksPerGpuTie && tie != kExclusiveTie) return tie;
  }
  for (const std::string& option : request.layout) {
    if (option != kDistributionLayout && option != kRangeLayout) return option;
  }
  return "";
}

// What each of `nodes` must have. Nothing if Slurm might ask more of some.
std::optional<slurm::Tres> NeedsOfANode(Request request, std::uint32_t nodes,
                                        const slurm::Partition& partition) {
  request.nodes = nodes;
  const slurm::RequestedResources resources = slurm::ReadRequestedResources(request, partition);
  if (!resources.doubt.empty() || resources.tasks % nodes + resources.gpus % nodes > 0)
    return std::nullopt;
  const auto each = [&](std::uint64_t total) { return (total + nodes - 1) / nodes; };
  slurm::Tres needs{{"cpu", each(resources.cores)}, {"mem", each(resources.memory_mb)}};
  for (const auto* list : {&resources.gpu_gres, &resources.other_gres}) {
    for (const std::string& gres : *list) slurm::AddGresAsSpelled(gres, needs);
  }
  return needs;
}

bool Suffices(const slurm::Tres& node, const std::optional<slurm::Tres>& needs) {
  return needs && std::ranges::all_of(*needs, [&](const auto& need) {
           return slurm::AmountOf(node, need.first) >= need.second;
         });
}

fabric::NodeGroup NodesWith(const std::string& feature, const slurm::Partition& partition,
                            const std::optional<slurm::Tres>& needs) {
  fabric::NodeGroup sum{.feature = feature};
  const auto kinds = partition.features.find(feature);
  if (kinds == partition.features.end()) return sum;
  for (const auto& [node, group] : kinds->second) {
    if (!Suffices(node, needs)) continue;
    sum.nodes += group.nodes;
    sum.idle += group.idle;
  }
  return sum;
}

// No release of Slurm lets a segment be taken back, so the job must be about to start.
std::string WhyNoSegment(const JobContext& job, const slurm::Partition& partition,
                         const std::optional<slurm::Tres>& needs) {
  const Request& request = job.request;
  if (!job.site.policy.interconnect.segments || !job.site.cluster.has_segments) {
    return "the site gives no segments";
  }
  const bool one_size = request.nodes > 0 && std::ranges::count(request.layout, kRangeLayout) == 0;
  if (!one_size || !std::ranges::all_of(partition.nodes, [&](const slurm::Tres& node) {
        return Suffices(node, needs);
      })) {
    return "it may not fit equal segments";
  }
  const bool at_once = !request.deferred && request.array.empty() && !partition.has_queue &&
                       !job.segments_spoken_for;
  return at_once ? "" : "it may not start at once";
}

fabric::PlacementHint MeasuredHint(const JobContext& job, const record::RunRecord& run,
                                   const record::NetworkUse& use) {
  const slurm::Cluster& cluster = job.site.cluster;
  const policy::Interconnect& interconnect = job.site.policy.interconnect;
  const fabric::Fabric& fabric = *interconnect.fabric;
  if (const std::string own = OwnPlacement(job.request); !own.empty()) {
    return {.reason = Format("it has {}", own)};
  }
  const auto found = cluster.partitions.find(job.association.partition);
  if (found == cluster.partitions.end()) return {.reason = "it is not in one known partition"};
  const slurm::Partition& partition = found->second;
  const std::uint32_t nodes = job.request.nodes > 0 ? job.request.nodes : std::max(use.nodes, 1U);
  const std::optional<slurm::Tres> needs = NeedsOfANode(job.request, nodes, partition);

  fabric::HintRequest request{.nodes = nodes,
                              .wall_seconds = run.measured.seconds,
                              .leaves = partition.leaves,
                              .block_nodes = cluster.block_nodes,
                              .segment_obstacle = WhyNoSegment(job, partition, needs),
                              .dragonfly = fabric.topology.group_switches > 0};
  for (const fabric::NodeRegion& region : fabric.regions) {
    request.regions.push_back(NodesWith(region.feature, partition, needs));
  }
  fabric::PlacementHint hint =
      fabric::ChooseHint({use.share, use.compact_saving}, request,
                         {interconnect.least_share, interconnect.wait_seconds});
  const auto option = std::ranges::find(fabric.offers, use.offer, &fabric::NetworkOption::feature);
  if (option == fabric.offers.end() || nodes < 2 || nodes > option->max_nodes ||
      NodesWith(option->feature, partition, needs).nodes < nodes ||
      (hint.Any() && use.compact_saving.seconds > use.offer_saving.seconds)) {
    return hint;
  }
  return {.prefer = option->feature,
          .reason = Format("work in the network saves {}, modelled",
                           FormatDuration(use.offer_saving.seconds))};
}

}  // namespace

fabric::PlacementHint HintFor(const JobContext& job, const record::Evidence& evidence) {
  const policy::Interconnect& interconnect = job.site.policy.interconnect;
  const record::RunRecord* run = evidence.Baseline();
  fabric::PlacementHint hint;
  // The client alone knows for how long `srun --immediate=SECONDS` will wait.
  if (!job.rule.network_hints || job.request.script.empty()) return hint;
  if (run != nullptr && run->network) {
    hint = MeasuredHint(job, *run, *run->network);
    hint.reason += Format("; evidence: job {}", run->job);
    if (hint.Any() || run->network->share < interconnect.least_share) return hint;
  }
  if (interconnect.switches == 0 || job.resources.nodes < 2 || job.resources.gpus == 0 ||
      !OwnPlacement(job.request).empty()) {
    return hint;
  }
  return {.switches = interconnect.switches,
          .wait_seconds = interconnect.wait_seconds,
          .reason = "the site's choice for GPU jobs"};
}

}  // namespace sadvise::placement
