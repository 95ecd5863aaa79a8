// A spool that hangs costs a job one wait on each node, not one for each step.
#pragma once

#include <functional>

#include "common/base/files.h"

namespace sadvise::job_end {

// How the spool treated the earlier steps of a job on this node.
enum class SpoolHealth : std::uint8_t { kAnswered, kHungEarlier, kHungJustNow };
SpoolHealth HealthOfSpool(const Path& staging_parent, std::uint32_t job);

// Ends this process if `write` takes over 5 s. That leaves `staging` with a mark, by which the
// job's later steps know to leave the spool alone for the next ten minutes.
Result<> WriteOrDie(const Path& staging, const std::function<Result<>()>& write);

void RemoveMarkedStagingFolders(const Path& staging_parent, std::uint32_t job);

}  // namespace sadvise::job_end
