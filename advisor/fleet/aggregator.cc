#include "advisor/fleet/aggregator.h"

#include <algorithm>

#include "common/base/quantities.h"

namespace sadvise::fleet {
namespace {

// More than there are, unless a record makes some up. A run may have several, so they do not add
// up.
constexpr std::size_t kMostCauses = 32;

Breakdown Ranked(std::string_view by, const std::unordered_map<std::string, FleetTotals>& groups,
                 std::size_t top) {
  Breakdown breakdown{by};
  for (const auto& [name, totals] : groups) breakdown.groups.push_back({name, totals});
  std::ranges::sort(breakdown.groups, [](const FleetGroup& a, const FleetGroup& b) {
    return std::tie(b.totals.lost, b.totals.held, a.name) <
           std::tie(a.totals.lost, a.totals.held, b.name);
  });
  for (; breakdown.groups.size() > top; breakdown.groups.pop_back()) {
    ++breakdown.other_groups;
    breakdown.others += breakdown.groups.back().totals;
  }
  return breakdown;
}

// By key and shape, and then oldest first. Comparing the texts took a tenth of the command's time.
void SortByJob(std::vector<const record::RunRecord*>& runs) {
  const std::hash<std::string> hash;
  std::vector<
      std::tuple<std::size_t, std::size_t, std::int64_t, std::uint32_t, const record::RunRecord*>>
      order;
  for (const record::RunRecord* run : runs) {
    order.emplace_back(hash(run->identity.key), hash(run->identity.shape), run->end_unix_seconds,
                       run->job, run);
  }
  std::ranges::sort(order);
  std::ranges::transform(order, runs.begin(), [](const auto& entry) {
    return std::get<const record::RunRecord*>(entry);
  });
}

const std::string& ValueOf(Dimension dimension, const record::RunRecord& run,
                           const std::string& user) {
  const record::Submission& given = run.submission;
  const std::array values{&user,      &given.account, &given.application, &given.partition,
                          &given.qos, &run.gpus.model};
  return *values.at(static_cast<std::size_t>(dimension));
}

bool Passes(const Filter& filter, const record::RunRecord& run, const std::string& user) {
  return std::ranges::all_of(filter, [&](const auto& condition) {
    const auto& [dimension, wanted] = condition;
    return Meets(dimension, ValueOf(dimension, run, user), wanted);
  });
}

FleetTotals TotalsOf(const record::RunRecord& run) {
  FleetTotals totals{.runs = 1, .held = HeldBy(run)};
  // A record has 1 where NVML read nothing, and a GPU that is shared shows other jobs' work too.
  if (run.gpus.busy_share >= 0 && run.gpus.busy_share < 1 && run.way != ExecutionPath::kShared) {
    totals.read_gpu_hours = totals.held.gpu_hours;
    totals.busy_gpu_hours = totals.held.gpu_hours * run.gpus.busy_share * (1 - UnusedShare(run));
  }
  return totals;
}

void AddGaps(Gaps& gaps, const Gaps& more) {
  for (const auto count : {&Gaps::unindexed, &Gaps::withdrawn, &Gaps::implausible,
                           &Gaps::unlisted_users, &Gaps::thinned_users})
    gaps.*count += more.*count;
  gaps.past_retention |= more.past_retention;
}

}  // namespace

bool Meets(Dimension dimension, const std::string& value, const std::string& wanted) {
  return dimension == Dimension::kGpuType ? Contains(Lowercase(value), Lowercase(wanted))
                                          : value == wanted;
}

void FleetAggregator::Add(UserRuns user) {
  AddGaps(fleet_.gaps, user.gaps);
  SortByJob(user.runs);
  const std::string name = user.name.empty() ? std::to_string(user.uid) : user.name;
  for (auto begin = user.runs.cbegin(); begin != user.runs.cend();) {
    const auto end = std::find_if(begin, user.runs.cend(), [&](const record::RunRecord* run) {
      return run->identity.key != (*begin)->identity.key;
    });
    AddJob(name, std::exchange(begin, end), end);
  }
  if (fleet_.jobs.size() / 2 > top_) KeepTopJobs();
}

void FleetAggregator::AddJob(const std::string& user, Runs begin, Runs end) {
  FleetTotals job;
  std::map<std::string_view, ResourceHours> by_cause;
  std::vector<const record::RunRecord*> losers;  // the last of each shape
  GainsMeter meter;
  for (auto place = begin; place != end; ++place) {
    const record::RunRecord& run = **place;
    if (place != begin && run.identity.shape != place[-1]->identity.shape) meter = {};
    const std::optional<Gains> gains = meter.Measure(run);
    if (run.end_unix_seconds <= fleet_.period.SinceUnixSeconds() ||
        !Passes(fleet_.filter, run, user))
      continue;

    FleetTotals totals = TotalsOf(run);
    for (const Loss& loss : LossesOf(run)) {
      causes_[std::string(loss.cause)] +=
          {1, totals.held, loss.amount, {}, totals.read_gpu_hours, totals.busy_gpu_hours};
      by_cause[loss.cause] += loss.amount;
      totals.lost += loss.amount;
    }
    if (gains) {
      fleet_.changes[run.Applied()] += *gains;
      totals.saved = gains->saved;
    }
    if (run.verdict == model::Verdict::kUnknown && totals.held.gpu_hours > 0)
      fleet_.unjudged += totals;
    // A run that saves on another path mends the losses of its shape before it.
    if (!losers.empty() && losers.back()->identity.shape == run.identity.shape &&
        (totals.lost.gpu_hours > 0 ||
         (run.way != ExecutionPath::kGpu && totals.saved.gpu_hours > 0)))
      losers.pop_back();
    if (totals.lost.gpu_hours > 0) losers.push_back(&run);
    for (std::size_t i = 0; i < groups_.size(); ++i)
      groups_.at(i)[ValueOf(static_cast<Dimension>(i), run, user)] += totals;
    days_[run.end_unix_seconds / 86'400] += totals;
    job += totals;
  }
  if (job.runs == 0) return;
  fleet_.total += job;
  if (losers.empty()) return;
  const record::RunRecord* last_loser =
      std::ranges::max(losers, {}, &record::RunRecord::end_unix_seconds);
  const auto worst = std::ranges::max_element(by_cause, {}, [](auto& one) { return one.second; });
  fleet_.jobs.push_back({user, last_loser->identity.key, last_loser->submission.name,
                         last_loser->submission.account, last_loser->job, last_loser->verdict,
                         std::string(worst->first), job});
}

void FleetAggregator::KeepTopJobs() {
  std::ranges::sort(fleet_.jobs, [](const CostlyJob& a, const CostlyJob& b) {
    return std::tie(b.totals.lost, a.user, a.key) < std::tie(a.totals.lost, b.user, b.key);
  });
  fleet_.jobs.resize(std::min(fleet_.jobs.size(), top_));
}

Fleet FleetAggregator::Finish() && {
  KeepTopJobs();
  fleet_.breakdowns = {Ranked("cause", causes_, kMostCauses)};
  for (const Dimension dimension : Enumerators<Dimension>())
    fleet_.breakdowns.push_back(
        Ranked(Name(dimension), groups_.at(static_cast<std::size_t>(dimension)), top_));
  for (const auto& [day, totals] : days_)
    fleet_.days.push_back({FormatUtc(day * 86'400, "%F"), totals});
  for (const auto& [change, gains] : fleet_.changes) fleet_.gains += gains;
  return std::move(fleet_);
}

}  // namespace sadvise::fleet
