// Whether a job can safely move to CPUs, and how. A wrong rewrite would reject it, or leave it
// pending for ever, so any doubt is a refusal.
#pragma once

#include "advisor/decide/cluster.h"
#include "advisor/policy/policy.h"
#include "plugin/protocol/messages.h"

namespace sadvise {

// Lowers neither the job's time limit, nor its memory, nor its cores. The error is a clause for the
// user, such as "it asks for several nodes".
Result<CpuMove> PlanCpuMove(const Request& request, const Policy& policy, const Cluster& cluster);

const std::string& PartitionOf(const Request& request, const Cluster& cluster);

}  // namespace sadvise
