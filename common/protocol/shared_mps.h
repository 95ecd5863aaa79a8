// One MPS daemon for the jobs of one user that have parts of one GPU.
//
// The first job to come is its host: the daemon runs inside that job, so it never escapes Slurm's
// limits. When the host's script ends, the daemon takes no new guest, and the host's step stays
// until the last guest has left. All of this runs as the user, and trusts only links that they own.
#pragma once

#include "common/protocol/mps_terms.h"
#include "common/protocol/speedups.h"

namespace sadvise::inline protocol {

// Makes the job with this batch staging folder a guest of the daemon for `gpu`, which is any name
// of that GPU on this host. If there is none that will last, it becomes the host, through `start`.
Result<> ShareMps(const Path& staging, const std::string& gpu, const MpsTerms& terms,
                  const std::function<Result<>()>& start);

// For a host, once its script has ended. It does nothing in any other job.
void TakeNoMoreMpsGuests(const Path& staging);
bool HasMpsGuests(const Path& staging);

}  // namespace sadvise::inline protocol
