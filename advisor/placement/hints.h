// Chooses the topology hints (--switches, --segment, --prefer) for a job of several nodes.
#pragma once

#include "advisor/fabric/compact_hint.h"
#include "advisor/placement/job_context.h"
#include "advisor/record/evidence.h"

namespace sadvise::placement {

// By the last run as submitted; failing a measured reason for or against, the policy's fixed
// `switches`. Slurm rejects a job whose preferred nodes could never run it, so any doubt is a
// refusal. The reason is a clause for the user, and empty where nothing is known of its traffic.
fabric::PlacementHint HintFor(const JobContext& job, const record::Evidence& evidence);

}  // namespace sadvise::placement
