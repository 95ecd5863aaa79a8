#include "advisor/fleet/accounting.h"

#include <algorithm>
#include <numeric>

#include "advisor/slurm/commands.h"
#include "common/base/quantities.h"

namespace sadvise::fleet {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::int64_t kSecondsOfADay = 86'400;
// Slurm looks every 30 s by default, and may miss all the work of a shorter job.
constexpr double kLeastReadSeconds = 600;
constexpr std::int64_t kShortestSpanSeconds = 600;

bool PassesFilter(const slurm::AccountedJob& job, const Filter& filter) {
  const std::string no_application;
  const std::array values{&job.user,      &job.account, &no_application,
                          &job.partition, &job.qos,     &job.gpu_type};
  return std::ranges::all_of(filter, [&](const auto& condition) {
    return Meets(condition.first, *values.at(static_cast<std::size_t>(condition.first)),
                 condition.second);
  });
}

void Count(const slurm::AccountedJob& job, bool is_read, AccountedTotals& totals) {
  const double hours = job.gpus * job.seconds / 3600;
  ++totals.jobs;
  totals.gpu_hours += hours;
  totals.read_gpu_hours += is_read ? hours : 0;
  totals.unused_gpu_hours += is_read && job.peak_busy_percent == 0.0 ? hours : 0;
  totals.peak_gpu_memory_bytes =
      std::max(totals.peak_gpu_memory_bytes, job.peak_gpu_memory_bytes.value_or(0));
}

// A busy site's day is more text than one command may give us, so a span that fails is halved.
bool AskInParts(std::int64_t since, std::int64_t until, std::optional<std::uint32_t> uid,
                Clock::time_point deadline, std::vector<slurm::AccountedJob>& jobs) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  if (left.count() <= 0) return false;
  if (const auto part = slurm::AskForEndedJobs(since, until, uid, left)) {
    jobs.insert(jobs.end(), part->begin(), part->end());
    return true;
  }
  const std::int64_t middle = std::midpoint(since, until);
  return until - since > kShortestSpanSeconds && AskInParts(middle, until, uid, deadline, jobs) &&
         AskInParts(since, middle, uid, deadline, jobs);
}

}  // namespace

Accounting SumAccounting(const std::vector<slurm::AccountedJob>& jobs, const Fleet& fleet,
                         std::int64_t since, std::size_t top) {
  // Where it cannot read a GPU, as under MIG or without AutoDetect, Slurm may give 0 for every job.
  std::set<std::pair<std::string, std::string>> readable;
  for (const slurm::AccountedJob& job : jobs) {
    if (job.peak_busy_percent > 0.0) readable.emplace(job.partition, job.gpu_type);
  }
  Accounting accounting{since};
  std::map<std::string, AccountedTotals> by_user;
  for (const slurm::AccountedJob& job : jobs) {
    if (!PassesFilter(job, fleet.filter)) continue;
    const bool is_read = job.peak_busy_percent && job.seconds >= kLeastReadSeconds &&
                         readable.contains({job.partition, job.gpu_type});
    Count(job, is_read, accounting.total);
    Count(job, is_read, by_user[job.user]);
  }
  accounting.users.assign(by_user.begin(), by_user.end());
  std::ranges::stable_sort(accounting.users, std::greater(), [](const auto& user) {
    return std::pair(user.second.unused_gpu_hours, user.second.gpu_hours);
  });
  accounting.users.resize(std::min(accounting.users.size(), top));

  double seen_hours = 0;
  for (const auto& [day, totals] : fleet.days)
    seen_hours += day >= FormatUtc(since + 1, "%F") ? totals.held.gpu_hours : 0;
  // Slurm counts whole seconds, and no part of a GPU.
  if (accounting.total.gpu_hours > 0)
    accounting.seen_share = std::min(1.0, seen_hours / accounting.total.gpu_hours);
  return accounting;
}

std::optional<Accounting> ReadAccounting(const Fleet& fleet, std::optional<std::uint32_t> uid,
                                         std::chrono::seconds patience, std::size_t top) {
  if (fleet.filter.contains(Dimension::kApplication)) return std::nullopt;
  const Clock::time_point deadline = Clock::now() + patience;
  const std::int64_t start = std::max<std::int64_t>(fleet.period.SinceUnixSeconds(), 0);
  std::vector<slurm::AccountedJob> jobs;
  std::int64_t reached = fleet.period.until_unix_seconds;
  while (reached > start) {
    const std::int64_t since = std::max(start, reached / kSecondsOfADay * kSecondsOfADay - 1);
    const std::size_t before = jobs.size();
    if (!AskInParts(since, reached, uid, deadline, jobs)) {
      jobs.resize(before);
      break;
    }
    reached = since;
  }
  const Accounting accounting = SumAccounting(jobs, fleet, reached, top);
  return accounting.total.jobs > 0 ? std::optional(accounting) : std::nullopt;
}

}  // namespace sadvise::fleet
