#include "advisor/slurm/queue.h"

#include <algorithm>

#include "advisor/slurm/slurm_text.h"
#include "common/base/text.h"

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

std::string RunningFormat(std::string_view mark) {
  return Format("%A{0}%i{0}%U{0}%u{0}%S{0}%a{0}%P{0}%q{0}%j{0}", mark);
}

std::vector<RunningJob> ParseRunningJobs(std::string_view text, std::string_view mark) {
  std::vector<RunningJob> jobs;
  const auto next = [&] {
    const std::string_view cell = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(cell.size() + mark.size(), text.size()));
    return std::string(cell == "(null)" ? "" : cell);
  };
  while (!(text = Trim(text)).empty()) {
    const RunningJob job{ParseNumber<std::uint32_t>(next()).value_or(0),
                         next(),
                         ParseNumber<std::uint32_t>(next()).value_or(0),
                         next(),
                         ParseNumber<std::int64_t>(next()).value_or(0),
                         next(),
                         next(),
                         next(),
                         next()};
    if (job.id != 0 && job.start != 0) jobs.push_back(job);
  }
  return jobs;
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
