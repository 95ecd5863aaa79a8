// `sadvise serve`: answers the job_submit plugin from state that it keeps in the background.
#pragma once

#include "plugin/protocol/site_config.h"

namespace sadvise {

// Returns after SIGTERM or SIGINT.
Result<> Serve(const SiteConfig& config);

}  // namespace sadvise
