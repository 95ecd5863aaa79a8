#include "advisor/history/array_tasks.h"

#include <sys/stat.h>

#include <algorithm>

#include "advisor/history/packed_folder.h"

namespace sadvise::history {

// The name says it all, so that a reader need not open thousands of files.
Result<> NoteTaskEnd(const Spool& spool, std::uint32_t array_job, const record::ArrayTask& task) {
  return spool.Publish(
      {.id = array_job},
      Format("task_{}_{}_{:.3f}_{:d}", task.task, task.job, task.seconds, task.failed), "");
}

std::vector<record::ArrayTask> EndedTasks(const Path& folder) {
  std::map<std::uint32_t, record::ArrayTask> ended;
  for (const Path& file : ListJobFolder(folder, "task_")) {
    const std::string text = file.filename();
    const auto words = Split(text, "_");
    if (words.size() != 5) continue;
    const auto id = ParseNumber<std::uint32_t>(words[1]).value_or(0);
    const double seconds = ParseNumber<double>(words[3]).value_or(0);
    ended[id] = {id, ParseNumber<std::uint32_t>(words[2]).value_or(0), seconds > 0 ? seconds : 0,
                 words[4] == "1"};
  }
  std::vector<record::ArrayTask> tasks;
  tasks.reserve(ended.size());
  for (const auto& [id, one] : ended) tasks.push_back(one);
  std::ranges::sort(
      tasks, {}, [](const record::ArrayTask& one) { return std::pair(one.failed, one.seconds); });
  return tasks;
}

bool ClaimArrayReport(const Path& folder) {
  return mkdir((folder / "reported").c_str(), 0750) == 0;
}

}  // namespace sadvise::history
