// Jobs that have ended, read from the text that sacct prints.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sadvise::slurm {

// One start of a job. Slurm keeps only the peak of each task's use of GPUs, and no mean.
struct AccountedJob {
  std::string user;
  std::string account;
  std::string partition;
  std::string qos;
  std::string gpu_type;  // empty unless AccountingStorageTRES names it
  std::int64_t end_unix_seconds = 0;
  double seconds = 0;
  double gpus = 0;
  // Of its busiest and its fullest task. Absent where Slurm gathers none.
  std::optional<double> peak_busy_percent;
  std::optional<double> peak_gpu_memory_bytes;
};

// For `sacct --parsable2 --format`, with SLURM_TIME_FORMAT=%s.
inline constexpr std::string_view kAccountingColumns =
    "JobIDRaw,User,Account,Partition,QOS,End,ElapsedRaw,AllocTRES,TRESUsageInMax";
// Those that held GPUs. A job's steps follow it.
std::vector<AccountedJob> ParseAccountedJobs(std::string_view text);

}  // namespace sadvise::slurm
