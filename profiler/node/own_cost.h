#pragma once

#include <sys/resource.h>

#include "common/base/clock.h"

namespace sadvise::node {

// Of the sampler, and of the helpers that it has waited for.
inline double OwnCpuSeconds() {
  rusage own{};
  rusage helpers{};
  getrusage(RUSAGE_SELF, &own);
  getrusage(RUSAGE_CHILDREN, &helpers);
  return CpuSeconds(own) + CpuSeconds(helpers);
}

}  // namespace sadvise::node
