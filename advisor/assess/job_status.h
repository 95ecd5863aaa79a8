// A running job in a few figures.
#pragma once

#include "advisor/assess/assessment.h"
#include "advisor/slurm/queue.h"

namespace sadvise::assess {

// Each is absent where it was not read. Shares are means over the GPUs of the job's first node.
struct JobStatus {
  slurm::RunningJob job;
  double elapsed_seconds = 0;
  std::optional<double> age_seconds;  // of the figures; absent if there are none
  std::uint32_t gpus = 0;
  std::optional<double> busy_share;
  std::optional<double> recent_busy_share;
  std::optional<double> idle_seconds;  // for which none of them had worked, when they were read
  std::optional<std::uint64_t> gpu_memory_bytes;
  std::optional<std::uint64_t> memory_bytes;
  std::optional<model::Finding> finding;  // the largest
};

// `so_far` is null if the job has left no snapshot.
JobStatus StatusOf(const slurm::RunningJob& job, const Assessment* so_far,
                   std::int64_t now_unix_seconds);

}  // namespace sadvise::assess
