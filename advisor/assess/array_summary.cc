#include "advisor/assess/array_summary.h"

#include <algorithm>

namespace sadvise::assess {
namespace {

constexpr double kOutlierFactor = 1.5;
constexpr double kLeastOutlierSeconds = 1;

bool IsFarLonger(double seconds, double than) {
  return seconds > kOutlierFactor * than && seconds > than + kLeastOutlierSeconds;
}

}  // namespace

ArraySummary SummariseArray(std::uint32_t job, std::vector<record::ArrayTask> tasks) {
  std::ranges::sort(
      tasks, {}, [](const record::ArrayTask& one) { return std::pair(one.failed, one.seconds); });
  const auto sound = std::ranges::count(tasks, false, &record::ArrayTask::failed);
  ArraySummary summary{job, tasks.at(((sound > 0 ? sound : std::ssize(tasks)) - 1) / 2).seconds};
  std::ranges::sort(tasks, {}, &record::ArrayTask::task);
  for (const record::ArrayTask& task : tasks) {
    Outlier outlier = task.failed ? Outlier::kFailed : Outlier::kNone;
    if (!task.failed && IsFarLonger(task.seconds, summary.median_seconds)) outlier = Outlier::kSlow;
    if (!task.failed && IsFarLonger(summary.median_seconds, task.seconds)) outlier = Outlier::kFast;
    summary.tasks.emplace_back(task, outlier);
  }
  return summary;
}

}  // namespace sadvise::assess
