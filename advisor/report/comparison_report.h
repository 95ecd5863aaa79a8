// Two runs side by side.
#pragma once

#include "advisor/assess/assessment.h"
#include "common/base/json.h"

namespace sadvise::report {

std::string ComparisonText(const assess::Assessment& before, const assess::Assessment& after);
Json ComparisonJson(const assess::Assessment& before, const assess::Assessment& after);

}  // namespace sadvise::report
