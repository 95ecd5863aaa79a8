// The plan for a job, with the words for it.
#pragma once

#include "advisor/placement/candidates.h"
#include "advisor/placement/plan.h"

namespace sadvise::placement {

struct Choice {
  Plan plan;
  bool settled = false;  // it rests on a measurement
  std::string explanation;
};

Choice AsSubmitted(std::string_view why);

struct Chooser {
  const record::Ticket& ticket;
  const Moves& moves;
  const record::Evidence& evidence;
  const policy::Policy& policy;
  bool trial_under_way = false;

  Choice ByName(ExecutionPath path) const;  // for --offload=cpu and the like
  Choice ByEvidence() const;                // for --offload=auto
  // For a job that neither of those has changed.
  std::optional<Choice> LastResort() const;

  Choice AsAsked(const record::CandidateChange& candidate) const;
};

// What became of the last run with `change`, if it failed or is unproven.
std::string WhyRevoked(record::Change change, const record::Evidence& evidence);

// What keeps a job from a change that would pay, or nothing.
std::string WhatHinders(const record::Evidence& evidence, const record::Ticket& ticket,
                        const policy::Policy& policy);

}  // namespace sadvise::placement
