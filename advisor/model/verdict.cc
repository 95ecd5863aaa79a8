#include "advisor/model/verdict.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace sadvise::model {
namespace {

constexpr double kEqualTimes = 1.1;

struct Candidate {
  std::optional<std::size_t> place;
  Estimate estimate;
};

bool IsWorthIt(const Estimate& change, const Estimate& gpu, const Criteria& criteria) {
  const auto gains = [&](double Estimate::*measure) {
    return change.*measure < gpu.*measure &&
           change.*measure <= gpu.*measure * (1 - criteria.min_saving);
  };
  if (change.high > gpu.seconds * criteria.max_slowdown) return false;
  if (criteria.objective == Objective::kCost) return gains(&Estimate::cost);
  if (criteria.objective == Objective::kEnergy) return gains(&Estimate::joules);
  return gains(&Estimate::seconds) ||
         (change.seconds <= gpu.seconds * kEqualTimes && gains(&Estimate::cost));
}

Candidate Least(const std::vector<Candidate>& candidates, double Estimate::*measure) {
  return *std::min_element(candidates.begin(), candidates.end(), [&](const auto& a, const auto& b) {
    return a.estimate.*measure < b.estimate.*measure;
  });
}

}  // namespace

std::optional<std::size_t> BestChange(const Estimate& now, const std::vector<Estimate>& changes,
                                      const Criteria& criteria) {
  std::vector<Candidate> candidates{{std::nullopt, now}};
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (IsWorthIt(changes[i], now, criteria)) candidates.push_back({i, changes[i]});
  }
  if (criteria.objective == Objective::kEnergy) return Least(candidates, &Estimate::joules).place;
  if (criteria.objective == Objective::kTime) {
    const double least = Least(candidates, &Estimate::seconds).estimate.seconds;
    const double limit = std::max(least, least * kEqualTimes);  // a stored time may be negative
    std::erase_if(candidates, [&](const Candidate& one) { return one.estimate.seconds > limit; });
  }
  return Least(candidates, &Estimate::cost).place;
}

Estimate NarrowedForTrial(Estimate on_cpus) {
  if (on_cpus.basis == Basis::kModelled && on_cpus.seconds > 0 && on_cpus.high > on_cpus.seconds)
    on_cpus.high = std::sqrt(on_cpus.seconds * on_cpus.high);
  return on_cpus;
}

Verdict Judge(const Options& options, const Criteria& criteria) {
  if (!options.gpu) return Verdict::kUnknown;
  std::vector<Estimate> changes;
  if (options.batch) changes.push_back(*options.batch);
  if (options.cpu) changes.push_back(NarrowedForTrial(*options.cpu));
  const auto best = BestChange(*options.gpu, changes, criteria);
  if (!best) return Verdict::kGpu;
  return options.batch && best == 0U ? Verdict::kBatch : Verdict::kCpu;
}

}  // namespace sadvise::model
