#include "advisor/assess/job_status.h"

#include <algorithm>

#include "common/base/units.h"

namespace sadvise::assess {

JobStatus StatusOf(const slurm::RunningJob& job, const Assessment* so_far,
                   std::int64_t now_unix_seconds) {
  const auto now = static_cast<double>(now_unix_seconds);
  JobStatus status{job, std::max(0.0, now - static_cast<double>(job.start))};
  // A job that was requeued may still have the figures of its first start.
  if (so_far == nullptr || Seconds(so_far->run.end_unix_ns) < static_cast<double>(job.start))
    return status;
  const Run& run = so_far->run;
  status.age_seconds = std::max(0.0, now - Seconds(run.end_unix_ns));
  status.gpus = run.resources.gpus;
  status.memory_bytes = run.usage.peak_memory_bytes;
  if (!so_far->conclusion.findings.empty()) status.finding = so_far->conclusion.findings.front();
  const std::vector<GpuReading>& gpus = run.usage.gpus;
  if (gpus.empty()) return status;
  status.gpu_memory_bytes =
      std::ranges::max(gpus, {}, &GpuReading::peak_memory_bytes).peak_memory_bytes;
  if (!std::ranges::all_of(
          gpus, [](const GpuReading& gpu) { return gpu.busy_share && gpu.recent_busy_share; }))
    return status;
  double busy = 0;
  double recent = 0;
  for (const GpuReading& gpu : gpus) {
    busy += gpu.busy_share.value_or(0) / static_cast<double>(gpus.size());
    recent += gpu.recent_busy_share.value_or(0) / static_cast<double>(gpus.size());
  }
  status.busy_share = busy;
  status.recent_busy_share = recent;
  // The GPUs of the other nodes may be at work.
  if (run.resources.nodes == 1)
    status.idle_seconds = std::ranges::min(gpus, {}, &GpuReading::idle_seconds).idle_seconds;
  return status;
}

}  // namespace sadvise::assess
