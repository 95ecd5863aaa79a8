// Reads the fleet's runs from the index, and holds them against the spool.
#pragma once

#include <functional>

#include "advisor/fleet/aggregator.h"
#include "common/protocol/site_config.h"

namespace sadvise::fleet {

// Calls `take` for each user whom either knows. The runs are valid during that call.
Result<> GatherRuns(const SiteConfig& site, Period period,
                    const std::function<void(UserRuns user)>& take);

// The caller's own, from the spool, which any user can read for themselves.
void GatherOwnRuns(const SiteConfig& site, Period period,
                   const std::function<void(UserRuns user)>& take);

}  // namespace sadvise::fleet
