// From a request and the job's past to the edit that Slurm applies.
#pragma once

#include "advisor/decide/dossier.h"
#include "advisor/decide/record.h"
#include "advisor/fabric/compact_hint.h"

namespace sadvise {

struct Circumstances {
  std::vector<RunRecord> records;  // of this job, oldest first
  std::vector<SizedRun> sizes;
  std::string outage;  // why the service must change nothing just now, if so
  bool trial_under_way = false;
  std::string token;  // unique to this decision
  std::int64_t unix_seconds = 0;
};

struct Decision {
  Edit edit;
  Change change = Change::kNone;
  Change shadowed = Change::kNone;  // what a rule in the shadow stage kept from being applied
  bool starts_trial = false;
  std::optional<Estimate> expected;  // of the change, shadowed or not
  std::optional<Estimate> baseline;
  PlacementHint hint;   // shadowed or not
  std::string account;  // what was done and why, also where the user is not told
};

Decision Decide(const Dossier& job, const Circumstances& circumstances);

}  // namespace sadvise
