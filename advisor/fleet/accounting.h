// Sums Slurm's accounting over a fleet report's period.
#pragma once

#include <chrono>

#include "advisor/fleet/fleet.h"
#include "advisor/slurm/accounted_jobs.h"

namespace sadvise::fleet {

// Of the `jobs` that pass the filter of `fleet`, which all ended after `since`. That is the start
// of its period, or the end of a day in it.
Accounting SumAccounting(const std::vector<slurm::AccountedJob>& jobs, const Fleet& fleet,
                         std::int64_t since, std::size_t top);

// Asks sacct for one day after another, the last first, for as long as `patience` lasts. Nothing if
// it gives no GPU job, or if the filter names an application, of which Slurm knows nothing.
std::optional<Accounting> ReadAccounting(const Fleet& fleet, std::optional<std::uint32_t> uid,
                                         std::chrono::seconds patience, std::size_t top);

}  // namespace sadvise::fleet
