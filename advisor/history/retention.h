// Keeps a user's part of the spool within the site's limits. Only its owner can: the service has
// neither root nor leave to write there.
#pragma once

#include "advisor/history/spool.h"
#include "common/base/socket_io.h"
#include "common/protocol/site_config.h"

namespace sadvise::history {

// Deletes those of the caller's profiles and records that are older than `keep`, and the oldest
// beyond `keep_jobs`, and packs those older than `pack_after`, until `deadline`. Returns how many
// files and folders went.
std::size_t Prune(const SiteConfig& site, Deadline deadline);

// The same with no deadline. For a day after that, no job's end prunes.
std::size_t PruneFully(const SiteConfig& site);

// For a job's end, where nothing else prunes: once an hour at most, and for a second at most.
void PruneNowAndThen(const SiteConfig& site);

}  // namespace sadvise::history
