// Which option is best.
#pragma once

#include <vector>

#include "advisor/model/options.h"

namespace sadvise::model {

enum class Objective : std::uint8_t { kTime, kCost, kEnergy };
constexpr auto NamesOf(Objective /*tag*/) { return Names("time", "cost", "energy"); }

enum class Verdict : std::uint8_t { kUnknown, kGpu, kBatch, kCpu };
constexpr auto NamesOf(Verdict /*tag*/) { return Names("unknown", "gpu", "batch", "cpu"); }

struct Criteria {
  Objective objective = Objective::kTime;
  double min_saving = 0.2;
  double max_slowdown = 1.5;
};

// A change must gain `min_saving` over the gpu option, and even the high end of its interval must
// stay within `max_slowdown`. Under the time objective, times within 10 % count as equal and cost
// decides. Unknown where there is no gpu option.
Verdict Judge(const Options& options, const Criteria& criteria);

// A predicted time on CPUs has a wide interval, and a trial that runs long is rolled back. So it is
// judged as if its high end lay halfway there, on a logarithmic scale.
Estimate NarrowedForTrial(Estimate on_cpus);

// As Judge, for any changes: the place of the best, or nothing if none pays.
std::optional<std::size_t> BestChange(const Estimate& now, const std::vector<Estimate>& changes,
                                      const Criteria& criteria);

}  // namespace sadvise::model
