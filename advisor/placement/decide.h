// From a request and the job's past to the edit that Slurm applies.
#pragma once

#include "advisor/fabric/compact_hint.h"
#include "advisor/placement/job_context.h"
#include "advisor/record/record.h"

namespace sadvise::placement {

struct DecisionInputs {
  std::vector<record::RunRecord> records;  // of this job, oldest first
  std::vector<record::SizedRun> sizes;
  std::string outage;  // why the service must change nothing just now, if so
  bool trial_under_way = false;
  std::string token;  // unique to this decision
  std::int64_t unix_seconds = 0;
};

struct Decision {
  Edit edit;
  record::Change change = record::Change::kNone;
  record::Change shadowed =
      record::Change::kNone;  // what a rule in the shadow stage kept from being applied
  bool starts_trial = false;
  std::optional<Estimate> expected;  // of the change, shadowed or not
  std::optional<Estimate> baseline;
  fabric::PlacementHint hint;  // shadowed or not
  std::string explanation;     // what was done and why, also where the user is not told
};

Decision Decide(const JobContext& job, const DecisionInputs& inputs);

}  // namespace sadvise::placement
