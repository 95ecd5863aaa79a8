// Which change, if any, a job's next run should get.
#pragma once

#include "advisor/decide/evidence.h"

namespace sadvise {

struct Plan {
  ChangeOffer offer;                 // its change may be none
  bool trial = false;                // it rests on a prediction
  std::optional<Estimate> expected;  // nothing predicts a CPU job's time on GPUs

  Change change() const { return offer.change; }
};

// The offers on the ticket's paths that nothing stands in the way of.
std::vector<ChangeOffer> OpenOffers(const Ticket& ticket);

// Whether the GPUs of `offer`, or the part of one, are enough for a job that had this use.
bool Holds(const ChangeOffer& offer, const GpuUse& use);

// The best of `offers`. Without `may_try`, only what has been measured.
//
// A part of a GPU must hold the job's peak memory and busy share with a quarter to spare, and the
// job must spend under half its time on the host link. Its kernels are assumed to take twice as
// long there, and at worst longer by the inverse of the part's share. No change may come within a
// tenth of the time limit, and a longer queue counts as time.
Plan ChoosePlan(const Evidence& evidence, const std::vector<ChangeOffer>& offers,
                const Ticket& ticket, const Criteria& criteria, bool may_try);

// Why no change can be judged for this job, if so: the clock ends it, and it counts no work.
std::string WhyIncomparable(const Evidence& evidence);

Estimate Billed(Estimate estimate, std::optional<double> billing_per_hour);
Options Billed(Options options, const Ticket& ticket);

}  // namespace sadvise
