// Gathers the signs of a job's work on its first node, as its owner and without the spool.
#pragma once

#include <map>

#include "advisor/job_end/work_done.h"
#include "advisor/record/same_work.h"
#include "common/profile/summary.h"

namespace sadvise::job_end {

// The kernel's counts for the processes of a step.
struct StepWrites {
  std::uint64_t written_bytes = 0;
  std::uint64_t dirtied_bytes = 0;
  std::uint64_t profile_bytes =
      0;  // of those, what the injected library has left in the staging folder
};
std::uint64_t BytesOfProfiles(const Path& staging);

// `program` is the step's command.
record::WorkSigns SignsOfStep(const NodeSummary& step, const StepWrites& writes,
                              const std::string& program);

// A step leaves its signs for the batch step, which adds them to its own.
void LeaveSigns(const record::WorkSigns& signs, const Path& batch_staging);
void AddSignsOfSteps(const Path& batch_staging, record::WorkSigns& signs);

// After those, as it takes the output from what was written.
void AddOutput(const std::vector<OutputFile>& outputs, record::WorkSigns& signs);

// For the caller's files under `folder` that have changed since then, but for hidden ones, caches
// and jobs' output. It looks at 20,000 entries at most, nearest first, for up to 2 s.
struct FileSearch {
  Path folder;
  std::uint64_t since_unix_ns = 0;
  std::vector<OutputFile> outputs;
  std::vector<std::uint32_t> task_numbers;  // by which a task of an array would name its files
};
// Their sizes, by the path below the folder.
std::map<std::string, std::uint64_t> ChangedFiles(const FileSearch& search);
void AddFiles(const FileSearch& search, record::WorkSigns& signs);

}  // namespace sadvise::job_end
