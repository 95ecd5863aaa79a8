#include "advisor/slurm/queue.h"

#include <algorithm>

#include "advisor/slurm/slurm_text.h"

namespace sadvise::slurm {

std::vector<QueuedJob> ParseQueue(std::string_view text) {
  std::vector<QueuedJob> queue;
  for (const SlurmFields& row :
       SlurmFields::Rows(text, "id,uid,partitions,state,reason,submit,start,end")) {
    queue.push_back({row.Number("id"), row.Number("uid"), row.List("partitions"),
                     row.String("state"), row.String("reason"), row.Number("submit"),
                     row.Number("start"), row.Number("end")});
  }
  return queue;
}

void EstimateWaits(const std::vector<QueuedJob>& queue, std::int64_t now, Cluster& cluster) {
  std::map<std::string, std::vector<std::int64_t>> waits;
  std::map<std::string, std::vector<std::int64_t>> ends;
  for (const QueuedJob& job : queue) {
    for (const std::string& name : job.partitions) {
      if (job.state == "RUNNING" && job.end > now) ends[name].push_back(job.end - now);
      if (job.state == "PENDING" && (job.reason == "Resources" || job.reason == "Priority")) {
        waits[name].push_back(job.start > now ? job.start - now
                                              : std::max<std::int64_t>(now - job.submitted, 0));
      }
    }
  }
  for (auto& [name, partition] : cluster.partitions) {
    std::vector<std::int64_t>& known = waits[name];
    std::ranges::sort(known);
    partition.has_queue = !known.empty();
    if (!known.empty()) {
      partition.wait_seconds = known[known.size() / 2];
    } else if (partition.full && !ends[name].empty()) {
      partition.wait_seconds = std::ranges::min(ends[name]);
    }
  }
}

}  // namespace sadvise::slurm
