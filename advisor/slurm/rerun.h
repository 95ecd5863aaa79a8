// Whether a batch script can run a second time, after a changed run has gone wrong. Only the text
// that was submitted is seen, not the files that it calls.
#pragma once

#include "advisor/slurm/script.h"

namespace sadvise::slurm {

// A clause for the user, such as "its script submits another job"; empty if nothing shows. With
// --requeue the owner has said that the script can run twice, so only scancel is looked for.
std::string WhyNotTwice(const Request& request, const Words& words);

}  // namespace sadvise::slurm
