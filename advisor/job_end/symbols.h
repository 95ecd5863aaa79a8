// Names for the addresses in a summary.
#pragma once

#include "common/profile/summary.h"

namespace sadvise::job_end {

// Fills in the place of each call site, and the lines of the stacks. It reads the job's binaries,
// so it runs where the job ran.
void Symbolise(NodeSummary& summary);
// The lines alone, which takes no search of the libraries' symbols.
void SymboliseStacks(NodeSummary& summary);

}  // namespace sadvise::job_end
