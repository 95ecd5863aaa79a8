#include "advisor/record/arrays.h"

#include <algorithm>

#include "advisor/record/evidence.h"

namespace sadvise::record {
namespace {

using Tasks = std::map<std::uint32_t, const RunRecord*>;

// They travel in a ticket, at some 400 bytes each.
constexpr std::size_t kMostTaskSigns = 24;

bool IsTask(const RunRecord& record) { return record.ending.array_job != 0; }

// Cancelled tasks say nothing.
bool Counts(const RunRecord& task) {
  return task.outcome == Outcome::kCompleted ||
         (task.outcome == Outcome::kStopped && task.RanToLimit());
}

void Widen(GpuUse& all, const GpuUse& one) {
  const auto most = [](auto a, auto b) { return a == 0 || b == 0 ? 0 : std::max(a, b); };
  all.needed = most(all.needed, one.needed);
  all.peak_memory_mb = most(all.peak_memory_mb, one.peak_memory_mb);
  all.busy_share = std::max(all.busy_share, one.busy_share);
  all.copy_share = std::max(all.copy_share, one.copy_share);
}

// How much longer than each of its tasks the slowest took.
std::map<std::uint32_t, double> Handicaps(const Tasks& tasks, const RunRecord& slowest) {
  std::map<std::uint32_t, double> handicaps;
  for (const auto& [id, task] : tasks) {
    if (Counts(*task) && task->measured.seconds > 0) {
      handicaps[id] = slowest.measured.seconds / task->measured.seconds;
    }
  }
  return handicaps;
}

// A task is compared with itself as submitted; one that had no such run, with the task that left
// least among those that used the GPU.
void KeepSigns(const Tasks& tasks, RunEnd& all) {
  const auto rank = [](const WorkSigns& signs) {
    return std::tuple(signs.gpu_programs.empty(), signs.counted,
                      signs.output_bytes + signs.written_bytes);
  };
  for (const auto& [id, task] : tasks) {
    const std::optional<WorkSigns>& signs = task->ending.signs;
    if (!signs || !Counts(*task)) continue;
    if (all.task_signs.size() < kMostTaskSigns) all.task_signs.push_back(*signs);
    if (!all.signs || rank(*signs) < rank(*all.signs)) all.signs = signs;
  }
}

std::optional<RunRecord> Worst(const Tasks& tasks,
                               const std::map<std::uint32_t, double>& handicaps) {
  const RunRecord& any = *tasks.begin()->second;
  const bool changed = any.Applied() != Change::kNone;
  std::optional<RunRecord> worst;
  GpuUse gpus;
  bool failed_steps = false;
  for (const Outcome outcome : {Outcome::kFailed, Outcome::kUnproven}) {
    for (const auto& [id, task] : tasks) {
      if (changed && task->outcome == outcome) return *task;
    }
  }
  for (const auto& [id, task] : tasks) {
    if (!Counts(*task)) continue;
    if (!worst) gpus = task->gpus;
    Widen(gpus, task->gpus);
    failed_steps |= task->failed_steps;
    // Counted work already says how large a task was.
    const bool scales = changed && handicaps.contains(id) && task->ending.work <= 0;
    const Estimate measured = Scaled(task->measured, scales ? handicaps.at(id) : 1);
    const auto rank = [](const RunRecord& run, const Estimate& time) {
      return std::pair(run.outcome == Outcome::kStopped, time.seconds);
    };
    if (worst && rank(*task, measured) <= rank(*worst, worst->measured)) continue;
    worst = *task;
    worst->measured = measured;
  }
  if (!worst) return worst;
  worst->gpus = gpus;
  if (!changed) KeepSigns(tasks, worst->ending);
  worst->failed_steps = failed_steps;
  const bool may_have_failed = failed_steps || worst->outcome != Outcome::kCompleted;
  if (changed && !may_have_failed && tasks.size() < any.submission.array_tasks) return std::nullopt;
  return worst;
}

}  // namespace

std::vector<RunRecord> FoldArrays(const std::vector<RunRecord>& records) {
  std::map<std::string, Tasks> arrays;
  std::map<std::string, const RunRecord*> last;
  for (const RunRecord& record : records) {
    if (!IsTask(record)) continue;
    arrays[record.token][record.ending.array_task] = last[record.token] = &record;
  }
  std::vector<RunRecord> runs;
  std::map<std::uint32_t, double> handicaps;
  for (const RunRecord& record : records) {
    if (!IsTask(record)) runs.push_back(record);
    if (!IsTask(record) || last[record.token] != &record) continue;
    std::optional<RunRecord> worst = Worst(arrays[record.token], handicaps);
    if (!worst) continue;
    if (worst->Applied() == Change::kNone) handicaps = Handicaps(arrays[record.token], *worst);
    worst->ending.array_job = 0;  // it stands for them all
    runs.push_back(std::move(*worst));
  }
  return runs;
}

}  // namespace sadvise::record
