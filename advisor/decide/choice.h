// The plan for a job, with the words for it.
#pragma once

#include "advisor/decide/offers.h"
#include "advisor/decide/plan.h"

namespace sadvise {

struct Choice {
  Plan plan;
  bool settled = false;  // it rests on a measurement
  std::string account;
};

Choice AsSubmitted(std::string_view why);

struct Chooser {
  const Ticket& ticket;
  const Moves& moves;
  const Evidence& evidence;
  const Policy& policy;
  bool trial_under_way = false;

  Choice ByName(Way way) const;
  Choice ByEvidence() const;
};

// What became of the last run with `change`, if it failed or is unproven.
std::string WhyRevoked(Change change, const Evidence& evidence);

// What keeps a job from a change that would pay, or nothing.
std::string WhatHinders(const Evidence& evidence, const Ticket& ticket, const Policy& policy);

}  // namespace sadvise
