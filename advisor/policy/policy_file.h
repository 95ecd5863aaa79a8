#pragma once

#include "advisor/policy/policy.h"
#include "common/base/files.h"

namespace sadvise::policy {

// Loads the files that it names too, from the folder of `path`.
Result<Policy> ParsePolicy(const std::string& text, const Path& path);

// An empty `path` gives the built-in policy.
Result<Policy> LoadPolicy(const Path& path);

}  // namespace sadvise::policy
