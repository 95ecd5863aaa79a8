// NVIDIA's MPS daemon, kept for as long as one job runs.
#pragma once

#include "common/base/files.h"

namespace sadvise::mps {

// Returns once the daemon takes clients in `folder`, which it makes. A detached process of ours
// then ends it when `owner` has ended and no guest is left, or when StopMps asks.
Result<> StartDaemon(const Path& folder, pid_t owner);

}  // namespace sadvise::mps
