// What a run's traffic means for the next: worked out as it ends, so that a submission needs
// neither the matrix nor the topology.
#pragma once

#include "advisor/decide/record.h"
#include "advisor/model/communication.h"

namespace sadvise {

// More would take srun longer to map than it waits.
inline constexpr std::uint32_t kMostMappedRanks = 16'384;

// `fabric`'s topology if it has all of `names`. Otherwise those nodes under one switch.
struct Neighbourhood {
  std::shared_ptr<const Topology> topology;
  std::vector<Vertex> nodes;  // in the order of `names`
};
Neighbourhood Locate(const std::shared_ptr<const Fabric>& fabric,
                     const std::vector<std::string>& names);

// Nothing for a run on one node. Without a matrix, the nodes are assumed to have sent their bytes
// evenly across the job.
std::optional<NetworkUse> SurveyNetwork(const std::optional<Communication>& communication,
                                        double wall_seconds, const Interconnect& interconnect);

}  // namespace sadvise
