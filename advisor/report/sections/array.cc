#include <algorithm>

#include "advisor/report/section.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostTasksListed = 40;

Content ArrayContent(const assess::Assessment& assessment) {
  if (!assessment.array) return {};
  const assess::ArraySummary& array = *assessment.array;
  const auto is_outlier = [](const auto& task) { return task.second != assess::Outlier::kNone; };
  const auto outliers = static_cast<std::size_t>(std::ranges::count_if(array.tasks, is_outlier));
  std::size_t room_for_others = kMostTasksListed - std::min(outliers, kMostTasksListed);
  Table table{{{"task", 20}, {"time", 8, true}, {"outlier", 10, true}}};
  for (const auto& [task, outlier] : array.tasks) {
    if (table.rows.size() == kMostTasksListed) break;
    if (outlier == assess::Outlier::kNone && room_for_others == 0) continue;
    if (outlier == assess::Outlier::kNone) --room_for_others;
    table.rows.push_back({{Format("{}_{}", array.job, task.task), FormatDuration(task.seconds),
                           outlier == assess::Outlier::kNone ? "" : std::string(Name(outlier))}});
  }
  const std::string text = Format(
      "Ended: {}. The median took {}. Outliers: {}.{} For a report on one, give its name, as in "
      "`sadvise report {}_{}`.",
      FormatCount(array.tasks.size()), FormatDuration(array.median_seconds), FormatCount(outliers),
      table.rows.size() < array.tasks.size() ? " --format json lists them all." : "", array.job,
      array.tasks.front().first.task);
  return {Format("The tasks of array {}", array.job), {table, Paragraph{text}}};
}

void AddArrayJson(const assess::Assessment& assessment, Json& document) {
  if (!assessment.array) return;
  Json tasks = Json::array();
  for (const auto& [task, outlier] : assessment.array->tasks) {
    tasks.push_back({{"task", task.task},
                     {"job", task.job},
                     {"wall_seconds", task.seconds},
                     {"outlier", outlier == assess::Outlier::kNone ? Json() : Json(outlier)}});
  }
  document["tasks"] = std::move(tasks);
}

}  // namespace

const Section kArraySection{ArrayContent, AddArrayJson};

}  // namespace sadvise::report
