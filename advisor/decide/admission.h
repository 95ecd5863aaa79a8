// Whether Slurm would take a job, and start it one day. Each limit that might apply is checked,
// even where another would override it, so a refusal may be needless.
#pragma once

#include "advisor/decide/demand.h"

namespace sadvise {

struct Person {
  std::string name;  // empty if it is not known
  std::vector<std::string> groups;

  bool operator==(const Person&) const = default;
};

// Under whose name a job runs in a partition. What cannot be known is empty.
struct Standing {
  std::string partition;
  std::string account;
  std::string qos;
};

// With Slurm's defaults for an empty `account` or `qos`.
Standing StandingOf(Standing given, const Person& person, const Cluster& cluster);

// The time limits that a job may get there if it gives none: several where one MaxWall overrides
// another, and never none.
std::set<std::uint32_t> DefaultMinutes(const Standing& standing, const Person& person,
                                       const Cluster& cluster);

struct Bid {
  Standing standing;
  Tres tres;
  std::uint32_t minutes = 0;
};

// `before` is the job as submitted, which is taken to be acceptable: a budget that it was subject
// to is no obstacle as long as no more is drawn from it. The error is a clause for the user.
Result<> CheckAdmission(Bid before, Bid after, const Person& person, const Cluster& cluster);

}  // namespace sadvise
