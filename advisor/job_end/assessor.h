// Assesses runs by the site's policy, or by what the user gives in its place.
#pragma once

#include "advisor/assess/assessment.h"
#include "common/base/files.h"

namespace sadvise::job_end {

struct Assessor {
  policy::Policy policy;
  Path spool;  // which has a copy of the topology; empty if the policy is not the site's
  std::optional<Machine> machine;  // in place of the policy's profiles
  assess::Questions questions;
  std::string note;  // for the top of each report

  // If the site's policy is broken, this has the default policy and a note that says so.
  static Assessor OfSite();

  assess::Assessment Assess(Run run) const;
};

}  // namespace sadvise::job_end
