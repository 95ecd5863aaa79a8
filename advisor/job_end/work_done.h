// How much work a job says that it has done.
#pragma once

#include "advisor/policy/pattern.h"
#include "common/base/files.h"

namespace sadvise::job_end {

// A job's standard output or error.
struct OutputFile {
  Path path;
  std::uint64_t start = 0;  // what it held before the job began
};

// Up to `most` bytes from the start of what the job wrote there, or from its end.
std::string PartOf(const OutputFile& file, std::size_t most, bool last);

// The last number in `progress`. Failing that, by how much `counter` rises in the job's output,
// of which the first and the last 256 KiB are read. 0: unknown.
double CountedWork(const Path& progress, const std::vector<OutputFile>& outputs,
                   const std::optional<policy::Regex>& counter);

}  // namespace sadvise::job_end
