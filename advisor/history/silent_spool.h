// A spool that hangs costs a job one wait on each node, not one for each step.
#pragma once

#include <functional>

#include "profiler/format/files.h"

namespace sadvise {

// How the spool treated the earlier steps of a job on this node.
enum class SpoolHealth : std::uint8_t { kAnswered, kHungEarlier, kHungJustNow };
SpoolHealth HealthOfSpool(const Path& stages, std::uint32_t job);

// Ends this process if `write` takes over 5 s. That leaves `stage` with a mark, by which the job's
// later steps know to leave the spool alone for the next ten minutes.
Result<> WriteOrDie(const Path& stage, const std::function<Result<>()>& write);

void RemoveMarkedStages(const Path& stages, std::uint32_t job);

}  // namespace sadvise
