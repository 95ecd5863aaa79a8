#include "advisor/job_end/array_tasks.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace sadvise::job_end {

Result<std::vector<ArrayTask>> RecordTaskEnd(const history::Spool& spool, std::uint32_t array_job,
                                             const ArrayTask& task, std::size_t count) {
  // The name says it all, so that the last task need not open thousands of files.
  const std::string name =
      Format("task_{}_{}_{:.3f}_{:d}", task.task, task.job, task.seconds, task.failed);
  if (const auto noted = spool.Publish({.id = array_job}, name, ""); !noted) return Pass(noted);
  const Path folder = spool.UserFolder(getuid()) / std::to_string(array_job);
  std::map<std::uint32_t, ArrayTask> ended;
  for (const Path& file : ListFolder(folder, "task_")) {
    const std::string text = file.filename();
    const auto words = Split(text, "_");
    if (words.size() != 5) continue;
    const auto id = ParseNumber<std::uint32_t>(words[1]).value_or(0);
    ended[id] = {id, ParseNumber<std::uint32_t>(words[2]).value_or(0),
                 ParseNumber<double>(words[3]).value_or(0), words[4] == "1"};
  }
  std::vector<ArrayTask> tasks;
  if (ended.size() < count || mkdir((folder / "reported").c_str(), 0750) != 0) return tasks;
  for (const auto& [id, one] : ended) tasks.push_back(one);
  std::ranges::sort(tasks, {},
                    [](const ArrayTask& one) { return std::pair(one.failed, one.seconds); });
  return tasks;
}

}  // namespace sadvise::job_end
