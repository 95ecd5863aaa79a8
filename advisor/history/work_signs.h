// Gathers the signs of a job's work on its first node, as its owner and without the spool.
#pragma once

#include "advisor/decide/same_work.h"
#include "advisor/history/work_done.h"
#include "profiler/format/summary.h"

namespace sadvise {

// What the injected library has left in a stage.
std::uint64_t BytesOfProfiles(const Path& stage);

// `written_bytes` is the kernel's count for the step's processes, which includes `profile_bytes`.
// `program` is the step's command.
WorkSigns SignsOfStep(const NodeSummary& step, std::uint64_t written_bytes,
                      std::uint64_t profile_bytes, const std::string& program);

// A step leaves its signs for the batch step, which adds them to its own.
void LeaveSigns(const WorkSigns& signs, const Path& batch_stage);
void AddSignsOfSteps(const Path& batch_stage, WorkSigns& signs);

void AddOutput(const std::vector<OutputFile>& outputs, WorkSigns& signs);

// Adds the caller's files under `folder` that have changed since then, but for hidden ones, caches
// and jobs' output. It looks at 20,000 entries at most, nearest first, for up to 2 s.
void AddFiles(const Path& folder, std::uint64_t since_unix_ns,
              const std::vector<OutputFile>& outputs, WorkSigns& signs);

}  // namespace sadvise
