// The tasks of an array side by side.
#pragma once

#include <vector>

#include "advisor/record/array_task.h"
#include "common/base/names.h"

namespace sadvise::assess {

// Slow and fast are by half as much again as the median task, and by a second or more.
enum class Outlier : std::uint8_t { kNone, kFailed, kSlow, kFast };
constexpr auto NamesOf(Outlier /*tag*/) { return Names("none", "failed", "slow", "fast"); }

struct ArraySummary {
  std::uint32_t job = 0;
  double median_seconds = 0;                                 // of those that did not fail, if any
  std::vector<std::pair<record::ArrayTask, Outlier>> tasks;  // by their number
};

// `tasks` must not be empty.
ArraySummary SummariseArray(std::uint32_t job, std::vector<record::ArrayTask> tasks);

}  // namespace sadvise::assess
