#include "advisor/model/verdict.h"

#include <algorithm>
#include <vector>

namespace sadvise {
namespace {

constexpr double kEqualTimes = 1.1;

struct Candidate {
  Verdict verdict;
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

Verdict Judge(const Options& options, const Criteria& criteria) {
  if (!options.gpu) return Verdict::kUnknown;
  std::vector<Candidate> candidates{{Verdict::kGpu, *options.gpu}};
  const auto consider = [&](Verdict verdict, const std::optional<Estimate>& change) {
    if (change && IsWorthIt(*change, *options.gpu, criteria))
      candidates.push_back({verdict, *change});
  };
  consider(Verdict::kBatch, options.batch);
  consider(Verdict::kCpu, options.cpu);
  if (criteria.objective == Objective::kEnergy) return Least(candidates, &Estimate::joules).verdict;
  if (criteria.objective == Objective::kTime) {
    const double limit = Least(candidates, &Estimate::seconds).estimate.seconds * kEqualTimes;
    std::erase_if(candidates, [&](const Candidate& one) { return one.estimate.seconds > limit; });
  }
  return Least(candidates, &Estimate::cost).verdict;
}

}  // namespace sadvise
