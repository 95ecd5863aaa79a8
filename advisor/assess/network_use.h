// What a run's traffic means for the next: worked out as it ends, so that a submission needs
// neither the matrix nor the topology.
#pragma once

#include "advisor/model/communication.h"
#include "advisor/record/record.h"

namespace sadvise::assess {

// More would take srun longer to map than it waits.
inline constexpr std::uint32_t kMostMappedRanks = 16'384;

// `fabric`'s topology if it has all of `names`. Otherwise those nodes under one switch.
struct LocatedNodes {
  std::shared_ptr<const fabric::Topology> topology;
  std::vector<fabric::Vertex> nodes;  // in the order of `names`
};
LocatedNodes Locate(const std::shared_ptr<const fabric::Fabric>& fabric,
                    const std::vector<std::string>& names);

// Nothing for a run on one node. Without a matrix, the nodes are assumed to have sent their bytes
// evenly across the job.
std::optional<record::NetworkUse> NetworkUseOf(
    const std::optional<model::Communication>& communication, double wall_seconds,
    const policy::Interconnect& interconnect);

}  // namespace sadvise::assess
