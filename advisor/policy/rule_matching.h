// Which of a policy's rules takes a job.
#pragma once

#include <functional>

#include "advisor/policy/policy.h"

namespace sadvise::policy {

// A job may have several groups and partitions. Nothing: it is not known.
using TraitLookup = std::function<std::optional<std::vector<std::string>>(Trait trait)>;

// Whether the job fits all of `match` and none of `except`. Nothing: that turns on an unknown
// trait.
std::optional<bool> Fits(const Selector& match, const Selector& except,
                         const TraitLookup& values_of);

// Where a rule turns on an unknown trait, the job gets advice at most, and no default.
Rule RuleFor(const Policy& policy, const TraitLookup& values_of);

}  // namespace sadvise::policy
