// When two submissions of one user are the same job.
#pragma once

#include "advisor/policy/policy.h"
#include "advisor/slurm/script.h"

namespace sadvise::record {

struct JobIdentity {
  // Of the tag; failing that, of what a pattern finds; failing that, of the script without comments
  // and spacing, its arguments, its working folder and the variables that it names, less any seed.
  std::string key;
  // Of the resources and the problem size. Runs that differ in it say nothing of each other.
  std::string shape;

  auto operator<=>(const JobIdentity&) const = default;
};

struct Identification {
  JobIdentity identity;
  std::string family;      // of the key and the resources, whatever the size
  std::string basis;       // "its tag", "its script" or the like
  bool anonymous = false;  // other jobs of this user may have the same key
};

Identification Identify(const Request& request, const JobOptions& options,
                        const slurm::Words& words,
                        const std::vector<policy::IdentityPattern>& patterns);

}  // namespace sadvise::record
