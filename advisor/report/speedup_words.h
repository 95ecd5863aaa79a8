// What a report says of the gains that need no change to the program.
#pragma once

#include "advisor/assess/assessment.h"

namespace sadvise::report {

// Each is empty if there is nothing to gain.
std::string DescribeSpeedupSavings(const assess::Assessment& assessment);
std::string DescribePacking(const assess::Assessment& assessment);

}  // namespace sadvise::report
