// The table of `sadvise status`.
#pragma once

#include <chrono>

#include "advisor/assess/job_status.h"
#include "common/base/json.h"

namespace sadvise::report {

// In 100 columns.
std::string StatusText(const std::vector<assess::JobStatus>& jobs, bool with_users);
Json StatusJson(const std::vector<assess::JobStatus>& jobs);
// Jobs whose figures are older than `stale_age` are only counted.
std::string StatusPrometheus(const std::vector<assess::JobStatus>& jobs,
                             std::chrono::seconds stale_age, std::int64_t now_unix_seconds);

}  // namespace sadvise::report
