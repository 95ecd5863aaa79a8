// Sums runs into a Fleet, one user at a time.
#pragma once

#include <unordered_map>

#include "advisor/fleet/fleet.h"

namespace sadvise::fleet {

struct UserRuns {
  std::uint32_t uid = 0;
  std::string name;  // empty if the system does not know the uid
  // Plausible, and in any order. Those from before the period serve as baselines.
  std::vector<const record::RunRecord*> runs;
  Gaps gaps;
};

class FleetAggregator {
 public:
  // `top` bounds the lists of the result, all but the causes.
  FleetAggregator(Period period, std::size_t top, Filter filter = {})
      : fleet_{.period = period, .filter = std::move(filter)}, top_(top) {}

  void Add(UserRuns user);
  Fleet Finish() &&;

 private:
  using Groups = std::unordered_map<std::string, FleetTotals>;
  using Runs = std::vector<const record::RunRecord*>::const_iterator;

  void AddJob(const std::string& user, Runs begin, Runs end);
  void KeepTopJobs();

  Fleet fleet_;
  std::size_t top_;
  Groups causes_;
  std::array<Groups, NamesOf(Dimension{}).size()> groups_;
  std::map<std::int64_t, FleetTotals> days_;
};

}  // namespace sadvise::fleet
