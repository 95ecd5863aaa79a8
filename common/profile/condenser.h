#pragma once

#include "common/profile/run.h"

namespace sadvise::inline profile {

// Makes CondensedParts, one part at a time.
class Condenser {
 public:
  void Add(NodeSummary part);
  CondensedParts Finish() &&;

 private:
  RunMerger merger_;
  std::vector<NodeSummary> parts_;
};

}  // namespace sadvise::inline profile
