// What changed between two runs.
#pragma once

#include "advisor/model/finding.h"

namespace sadvise::assess {

// The findings of `these` whose kind is not among `those`.
std::vector<model::Finding> FindingsOnlyIn(const std::vector<model::Finding>& these,
                                           const std::vector<model::Finding>& those);

}  // namespace sadvise::assess
