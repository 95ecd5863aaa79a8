// Which change, if any, a job's next run should get.
#pragma once

#include "advisor/record/evidence.h"

namespace sadvise::placement {

struct Plan {
  record::CandidateChange candidate;  // its change may be none
  bool trial = false;                 // it rests on a prediction
  std::optional<Estimate> expected;   // nothing predicts a CPU job's time on GPUs

  record::Change change() const { return candidate.change; }
};

// The candidates that the ticket allows, and that nothing stands in the way of.
std::vector<record::CandidateChange> OpenCandidates(const record::Ticket& ticket);

// The best of `candidates`. Without `may_try`, only what has been measured. No change may come
// within a tenth of the time limit, and a longer queue counts as time.
Plan ChoosePlan(const record::Evidence& evidence,
                const std::vector<record::CandidateChange>& candidates,
                const record::Ticket& ticket, const model::Criteria& criteria, bool may_try);

// Why no change can be judged for this job, if so: the clock ends it, and it counts no work.
std::string WhyIncomparable(const record::Evidence& evidence);

Estimate Billed(Estimate estimate, std::optional<double> billing_per_hour);
model::Options Billed(model::Options options, const record::Ticket& ticket);

}  // namespace sadvise::placement
