// What sadvise reads in the source files of a job. It reads only files of the user who runs it, and
// only those that have not changed since the job started.
#pragma once

#include "advisor/assess/assessment.h"

namespace sadvise::job_end {

// Sets `calls_gpu` on the frames. A stack ends at the owner's line while a call such as .item()
// waits, and would be taken for the host's own work.
void MarkGpuCalls(HostProfile& profile);

// Fills in `source_lines`.
void QuoteSourceLines(assess::Assessment& assessment);

}  // namespace sadvise::job_end
