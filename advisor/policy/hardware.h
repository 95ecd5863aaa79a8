// Which machine profiles a report rests on.
#pragma once

#include "advisor/model/analysis.h"
#include "advisor/policy/policy.h"

namespace sadvise::policy {

struct HardwareChoice {
  model::Hardware hardware;
  std::string caveat;  // not empty if a profile is another machine's
};

// For a run that was submitted to `partition`: `named`, else the policy's profiles, else the one
// that is built in.
HardwareChoice ChooseHardware(const Run& run, const std::string& partition, const Policy& policy,
                              const std::optional<Machine>& named);

}  // namespace sadvise::policy
