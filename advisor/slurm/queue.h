// Slurm's queue, read from the text that squeue prints, and the waits that follow from it.
#pragma once

#include "advisor/slurm/cluster.h"

namespace sadvise::slurm {

// Times are seconds since 1970, or 0 where Slurm gives none.
struct QueuedJob {
  std::uint32_t id = 0;
  std::uint32_t uid = 0;
  std::vector<std::string> partitions;
  std::string state;
  std::string reason;
  std::int64_t submitted = 0;
  std::int64_t start = 0;  // expected, while it is pending
  std::int64_t end = 0;
};

// For `squeue --format`, with SLURM_TIME_FORMAT=%s.
inline constexpr std::string_view kQueueFormat = "%A|%U|%P|%T|%r|%V|%S|%e";
std::vector<QueuedJob> ParseQueue(std::string_view text);

struct RunningJob {
  std::uint32_t id = 0;
  std::string shown_id;  // "123_4" for a task of an array
  std::uint32_t uid = 0;
  std::string user;
  std::int64_t start = 0;
  std::string account;
  std::string partition;
  std::string qos;
  std::string name;
};

// A job's name and account may hold any text, line ends too. So each field ends with a `mark` that
// no user can guess.
std::string RunningFormat(std::string_view mark);
std::vector<RunningJob> ParseRunningJobs(std::string_view text, std::string_view mark);

// A partition's wait is the median over the jobs that wait for room in it: until the start that
// Slurm expects, or else as long again as they have waited. With no such job, a full partition has
// room when its first job reaches its limit. Fair share is not modelled.
void EstimateWaits(const std::vector<QueuedJob>& queue, std::int64_t now, Cluster& cluster);

}  // namespace sadvise::slurm
