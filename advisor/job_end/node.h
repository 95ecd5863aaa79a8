// The node that this process is on, and what the profiler has left there.
#pragma once

#include "common/profile/staging_folder.h"

namespace sadvise::job_end {

Installation ThisInstallation();

std::string HostName();

// Moves what `staging` holds into `summary`, with its call sites named and its binding checked.
void EmptyStagingFolder(const Path& staging, NodeSummary& summary);

}  // namespace sadvise::job_end
