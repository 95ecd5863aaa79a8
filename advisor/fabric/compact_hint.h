// What a compact allocation gains, and how to ask Slurm for one without risk of waiting for ever.
#pragma once

#include "advisor/fabric/allocation.h"
#include "common/profile/estimate.h"
#include "common/profile/traffic.h"

namespace sadvise::fabric {

struct PastRun {
  double wall_seconds = 0;
  std::optional<double> waiting_seconds;  // in communication, if that was measured
  std::vector<Vertex> nodes;
  RankMapping node_of;  // one for each rank of `traffic`
  TrafficMatrix traffic;
};

struct CompactGain {
  double communication_share = 0;  // of the past run, had it been scattered
  Estimate saving;
};

// TransferSeconds on scattered nodes, less that on adjacent ones. Scattered is the worse of where
// the job ran and one node in every four; so a job that was placed well keeps its gain. A measured
// wait scales the result, but may be load imbalance that no placement mends: the low end leaves it
// out. The basis is `assumed` where the fabric has no link speeds.
CompactGain PredictCompactGain(const Topology& topology, const PastRun& run);

// Nodes that a job could get: those under one leaf switch, in one block or with one feature.
struct NodeGroup {
  std::uint32_t nodes = 0;
  std::uint32_t idle = 0;
  std::string feature;
};

struct HintRequest {
  std::uint32_t nodes = 0;
  double wall_seconds = 0;
  std::span<const NodeGroup> leaves;  // as Slurm knows them, the largest first
  std::vector<NodeGroup> regions;     // if there are any, they count instead
  std::uint32_t block_nodes = 0;      // Slurm's base block size, if the leaves are blocks
  std::string segment_obstacle;
  bool dragonfly = false;
};

inline constexpr double kLeastHintSaving = 0.02;  // of the run; assumed

struct HintRules {
  double least_communication_share = 0.05;
  std::uint32_t max_wait_seconds = 300;  // Slurm's default for max_switch_wait
};

// At most one of the three is set.
struct PlacementHint {
  std::uint32_t switches = 0;  // --switches=N@wait
  std::uint32_t wait_seconds = 0;
  std::uint32_t segment = 0;  // --segment
  std::string prefer;         // --prefer
  std::string reason;         // for the hint, or for there being none

  bool Any() const { return switches > 0 || segment > 0 || !prefer.empty(); }
  std::string AsOption() const;  // as sbatch takes it; empty if there is none
};

// The wait is no longer than the low end of the gain. --prefer falls back at once. --segment has no
// wait of its own, so it is given only if the idle nodes can hold the segments now.
PlacementHint ChooseHint(const CompactGain& gain, const HintRequest& request,
                         const HintRules& rules = {});

}  // namespace sadvise::fabric
