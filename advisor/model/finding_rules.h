// The rules of findings/list.inc, and how they are applied to a run.
#pragma once

#include <array>
#include <initializer_list>

#include "advisor/model/finding.h"

namespace sadvise::model {

#define SADVISE_FINDING(rule) extern const FindingRule rule;
#include "advisor/model/findings/list.inc"
#undef SADVISE_FINDING

inline constexpr std::array kFindingRules{
#define SADVISE_FINDING(rule) &(rule),
#include "advisor/model/findings/list.inc"
#undef SADVISE_FINDING
};

// Applies the rules that need one of `signals`. The findings that save time come first, the largest
// saving first. Those that only name a loss follow, and look at the time that the others left.
std::vector<Finding> FindAll(FindingContext context, const WallSplit& split,
                             std::initializer_list<Signal> signals);

}  // namespace sadvise::model
