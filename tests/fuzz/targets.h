// One target for each parser that we wrote. A target may refuse its input, and aborts on a fault.
#pragma once

#include <cstdlib>
#include <map>
#include <string>

namespace sadvise {

// Returns whether the input was accepted.
using FuzzTarget = bool (*)(const std::string& input);
using FuzzTargetList = std::map<std::string, FuzzTarget>;

FuzzTargetList SiteTargets();
FuzzTargetList FabricTargets();
FuzzTargetList ReportTargets();

inline FuzzTargetList FuzzTargets() {
  FuzzTargetList targets = SiteTargets();
  targets.merge(FabricTargets());
  targets.merge(ReportTargets());
  return targets;
}

inline void Require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace sadvise
