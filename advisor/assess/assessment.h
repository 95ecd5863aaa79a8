// All that is said of a run. Each format renders this struct.
#pragma once

#include "advisor/assess/conclusion.h"
#include "advisor/assess/network.h"
#include "advisor/assess/projections.h"
#include "advisor/policy/policy.h"

namespace sadvise::assess {

struct Assessment {
  Run run;
  model::Objective objective = model::Objective::kTime;
  model::WallSplit split;
  Conclusion conclusion;
  Projections projections;
  std::optional<model::Communication> communication;
  std::vector<NetworkGain> network_gains;
  std::string borrowed_profile;    // a sentence, if the estimates rest on another machine's
  std::string pricing;             // a sentence on the options' last column
  std::vector<std::string> notes;  // whatever else limits it, the weightiest first
};

// `machine`, if given, stands in for the policy's profiles.
Assessment Assess(Run run, const policy::Policy& policy, const std::optional<Machine>& machine,
                  const Questions& questions = {});

}  // namespace sadvise::assess
