#include "advisor/model/slow_ranks.h"

#include <algorithm>
#include <map>

#include "common/base/units.h"

namespace sadvise::model {
namespace {

// Of the slowest rank's lead, within which another rank is slow too.
constexpr double kAlikeShare = 0.3;

double HostSeconds(const RankUse& rank) {
  return Seconds(rank.life_ns) - Seconds(rank.split.TotalNs());
}

double OwnKernelSeconds(const RankUse& rank) {
  return std::max(0.0, Seconds(rank.split.kernel_ns) - Seconds(rank.collective_ns));
}

SlowRanks SlowAmong(std::vector<const RankUse*> ranks) {
  std::ranges::stable_sort(ranks, {}, &RankUse::collective_ns);
  const RankUse& slowest = *ranks.front();
  const RankUse& median = *ranks[ranks.size() / 2];
  const double lead = Seconds(median.collective_ns - slowest.collective_ns);
  SlowRanks slow{
      .host_seconds = std::max(0.0, HostSeconds(slowest) - HostSeconds(median)),
      .kernel_seconds = std::max(0.0, OwnKernelSeconds(slowest) - OwnKernelSeconds(median))};
  // A collective that overlaps other kernels costs nothing, so the rank must have lost that time.
  const auto in_calls = [](const RankUse& rank) {
    return Seconds(rank.split.TotalNs() - rank.split.kernel_ns);
  };
  slow.wait_seconds = std::min(lead, slow.host_seconds + slow.kernel_seconds +
                                         std::max(0.0, in_calls(slowest) - in_calls(median)));
  std::erase_if(ranks, [&](const RankUse* rank) {
    return Seconds(rank->collective_ns - slowest.collective_ns) > kAlikeShare * lead;
  });
  slow.ranks = std::move(ranks);
  return slow;
}

}  // namespace

std::optional<SlowRanks> SlowRanksOf(const Run& run) {
  std::map<std::string_view, std::vector<const RankUse*>> by_step;
  for (const RankUse& rank : run.ranks) {
    if (rank.collective_ns > 0 && 2 * rank.blind_ns < rank.life_ns)
      by_step[rank.step].push_back(&rank);
  }
  std::optional<SlowRanks> worst;
  for (const auto& [step, ranks] : by_step) {
    SlowRanks slow = SlowAmong(ranks);
    if (slow.wait_seconds > (worst ? worst->wait_seconds : 0)) worst = std::move(slow);
  }
  return worst;
}

}  // namespace sadvise::model
