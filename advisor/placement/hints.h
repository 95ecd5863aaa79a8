// What a job of several nodes gets of the interconnect: a soft request for nodes, and a map.
#pragma once

#include "advisor/fabric/compact_hint.h"
#include "advisor/placement/choice.h"

namespace sadvise::placement {

// By the last run as submitted; failing a measured reason for or against, the policy's fixed
// `switches`. Slurm rejects a job whose preferred nodes could never run it, so any doubt is a
// refusal. The reason is a clause for the user, and empty where nothing is known of its traffic.
fabric::PlacementHint HintFor(const JobContext& job, const record::Evidence& evidence);

// Whether the site opts in, and the job leaves the layout of its tasks to Slurm.
bool MayMap(const JobContext& job);

// A map is a change like any other: one trial at a time, and only a good run makes it stay. A run
// is good unless it fails or takes a tenth longer than as submitted, and over 5 s longer.
std::optional<Choice> ChooseMap(const record::Ticket& ticket, const record::Evidence& evidence,
                                const policy::Interconnect& interconnect, bool trial_under_way);

}  // namespace sadvise::placement
