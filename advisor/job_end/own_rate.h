// The speed that an application reports of itself, such as ns/day.
#pragma once

#include "advisor/job_end/work_signs.h"
#include "advisor/record/record.h"

namespace sadvise::job_end {

// The mean over the reports in the last 4 MiB of one of the job's `outputs`, each weighted by its
// seconds. Failing that, the same of a log, if `search` finds just one.
record::OwnRate ReadOwnRate(const policy::RatePattern& pattern,
                            const std::vector<OutputFile>& outputs, const FileSearch& search);

// The last row of such a table in those 4 MiB. Nothing if they hold several, whose rows may be
// mixed.
record::OwnRate ReadOwnRate(const policy::RateTable& table, const std::vector<OutputFile>& outputs);

}  // namespace sadvise::job_end
