// `sadvise serve`: answers the job_submit plugin from state that it keeps in the background.
#pragma once

#include "common/protocol/site_config.h"

namespace sadvise::service {

// Returns after SIGTERM or SIGINT.
Result<> Serve(const SiteConfig& config);

}  // namespace sadvise::service
