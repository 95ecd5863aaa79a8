// Many summaries in a form that is about twenty times as quick to merge.
#pragma once

#include <map>

#include "common/profile/summary.h"

namespace sadvise::inline profile {

// The lists of processes that did like work. They are kept apart from those of other work, because
// a run counts only the busiest of processes that ran side by side, and later steps may decide
// that.
struct SummedLists {
  Trace lists;
  std::uint64_t split_ns = 0;  // of those processes
};

// Most of a summary is lists: of kernels, copies, call sites and stacks. Here those are summed over
// the parts, each of which keeps only its own times and totals.
struct CondensedParts {
  std::vector<NodeSummary> parts;
  Trace observed;                           // nothing but its lists
  std::map<std::string, SummedLists> work;  // by `program`, which in `parts` names a kind of work
  HostProfile stacks;
};

}  // namespace sadvise::inline profile
