#include "advisor/model/finding_rules.h"
#include "advisor/model/slow_ranks.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

std::string Describe(const SlowRanks& slow) {
  const RankUse& slowest = *slow.ranks.front();
  std::string who =
      slowest.rank ? Format("rank {}", *slowest.rank) : Format("process {}", slowest.pid);
  if (!slowest.host.empty()) who += " on " + slowest.host;
  return slow.ranks.size() > 1 ? Format("{} and {} more", who, slow.ranks.size() - 1) : who;
}

std::string LineOf(const RankUse& rank, const Run& run) {
  for (const NodeProfile& node : run.node_profiles) {
    if (node.host != rank.host) continue;
    std::string line =
        BusiestLine(node.profile, [&](const StackGroup& stack) { return stack.pid == rank.pid; });
    if (!line.empty()) return line;
  }
  return "";
}

// The trace that the wall time follows is of a rank that waits, and it waits in a kernel.
std::optional<Finding> FindStraggler(const FindingContext& context, RemainingTime& remaining) {
  const std::optional<SlowRanks> slow = SlowRanksOf(context.run);
  if (!slow) return std::nullopt;
  const bool on_host = slow->host_seconds >= slow->kernel_seconds;
  return Finding{
      .saving_seconds = TakeUpTo(remaining.kernel, slow->wait_seconds),
      .evidence = Format("The other ranks wait for {}, which spends {} more {}", Describe(*slow),
                         FormatDuration(on_host ? slow->host_seconds : slow->kernel_seconds),
                         on_host ? "on the host" : "in its kernels"),
      .place = on_host ? LineOf(*slow->ranks.front(), context.run) : "",
      .remedy = on_host ? "Share that work among all ranks, or let another thread do it."
                        : "Give each rank the same amount of work. If they have that, tell your "
                          "administrator: the GPU may be throttled."};
}

}  // namespace

const FindingRule kStraggler{.name = "straggler",
                             .short_name = "ranks wait for a slow one",
                             .option = SavingOption::kGpu,
                             .find = FindStraggler};

}  // namespace sadvise::model
