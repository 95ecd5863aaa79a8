// Slurm's topology as the service last saw it. It lies in the spool, so that no job asks slurmctld.
#pragma once

#include "advisor/policy/policy.h"
#include "common/base/files.h"

namespace sadvise::history {

// For the service. `text` is what `scontrol show topology` printed.
Result<> ShareTopology(const Path& spool, const std::string& text);

// Gives the policy's fabric that topology, unless it has its own. Only a file of the spool's owner
// counts.
void AdoptSharedTopology(const Path& spool, policy::Interconnect& interconnect);

}  // namespace sadvise::history
