#pragma once

#include "advisor/policy/policy.h"
#include "profiler/format/files.h"

namespace sadvise {

// Loads the machine profiles that it names too. An empty `path` gives the built-in policy.
Result<Policy> LoadPolicy(const Path& path);

}  // namespace sadvise
