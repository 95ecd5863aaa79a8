// Many summaries in a form that is about twenty times as quick to merge.
#pragma once

#include "common/profile/summary.h"

namespace sadvise::inline profile {

// Most of a summary is lists: of kernels, copies, call sites and stacks. Here those are summed over
// the parts, each of which keeps only its own times and totals.
struct CondensedParts {
  std::vector<NodeSummary> parts;
  // These three have nothing but the lists. Run says what they mean.
  Trace observed;
  Trace work;
  Trace critical;
  std::uint64_t critical_ns = 0;  // the split of the processes in `critical`
  HostProfile stacks;
};

}  // namespace sadvise::inline profile
