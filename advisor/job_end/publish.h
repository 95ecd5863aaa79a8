// What is put on record, and said, when a whole job has ended.
#pragma once

#include "advisor/history/spool.h"
#include "common/protocol/site_config.h"

namespace sadvise::job_end {

struct BatchEnd {
  const NodeSummary& part;  // of the batch step
  Result<> published;       // whether that reached the spool
  bool goes_back = false;   // it is to start again as submitted
  bool quiet = false;
};

// Publishes the job's record and reports. Returns the text for its output. Of an
// array's tasks only the last to end has any text: the report on the worst.
Result<std::string> EndBatchJob(const SiteConfig& site, const BatchEnd& end);

// The same for a job of srun or salloc, whose steps have published their parts.
Result<std::string> EndAllocation(const SiteConfig& site, std::uint32_t job);

}  // namespace sadvise::job_end
