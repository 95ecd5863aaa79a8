#include "advisor/cli/run_sources.h"

#include <algorithm>

#include "advisor/cli/output.h"
#include "advisor/cli/progress_bar.h"
#include "advisor/history/array_tasks.h"
#include "advisor/history/packed_folder.h"
#include "advisor/history/parts.h"
#include "advisor/import/traces.h"
#include "advisor/slurm/commands.h"
#include "common/protocol/site_config.h"

namespace sadvise::cli {
namespace {

constexpr std::ptrdiff_t kMostWarningsInNotes = 8;

bool HoldsProfile(const Path& folder) {
  return !history::PartsIn(folder).empty() || !history::SnapshotsIn(folder).empty();
}

Result<Path> FolderOfJob(std::uint32_t job) {
  const auto site = LoadSiteConfig(SiteConfigPath());
  if (site) return history::Spool(site->spool).FindJob(job);
  return Fail("{}. Without Slurm, name a folder from `sadvise run -o FOLDER`",
              site.error().message);
}

// The spool lists a task once it has ended. Until then, Slurm knows its job id.
Result<Path> FolderOfTask(std::uint32_t array, std::uint32_t task) {
  if (const auto folder = FolderOfJob(array)) {
    for (const record::ArrayTask& ended : history::EndedTasks(*folder)) {
      if (ended.task == task) return folder->parent_path() / std::to_string(ended.job);
    }
  }
  const std::string id = slurm::RunSlurm({"squeue", "--noheader", "--states=RUNNING", "--format=%A",
                                          Format("--jobs={}_{}", array, task)})
                             .value_or("");
  if (const auto job = ParseNumber<std::uint32_t>(Trim(id))) return FolderOfJob(*job);
  const auto readable = LoadSiteConfig(SiteConfigPath()).and_then([](const SiteConfig& site) {
    return history::CheckPacks(history::Spool(site.spool).UserFolder(getuid()), getuid());
  });
  if (!readable) return Pass(readable);
  return Fail(
      "job {}_{}: no such task has run with --offload; `sadvise report {}` lists those that have "
      "ended",
      array, task, array);
}

Result<Path> Locate(const std::string& source) {
  const auto job = ParseNumber<std::uint32_t>(source);
  const bool names_a_part =
      !job && !source.empty() && source.find_first_not_of("0123456789_+") == source.npos;
  if (std::error_code ignored; names_a_part && !std::filesystem::exists(source, ignored)) {
    const std::size_t mark = source.find_first_of("_+");
    const auto whole = ParseNumber<std::uint32_t>(source.substr(0, mark));
    const auto part = ParseNumber<std::uint32_t>(source.substr(mark + 1));
    if (!whole || !part)
      return Fail("job {}: not a job's id; give one such as 123, or 123_4 for a task", source);
    // The components of a heterogeneous job have ids in a row.
    return source[mark] == '_' ? FolderOfTask(*whole, *part) : FolderOfJob(*whole + *part);
  }
  // A job's output folder may well bear its number, and holds no profile.
  if (!job || !history::PartsIn(source).empty()) return source;
  auto found = FolderOfJob(*job);
  if (!found && !importer::TracesIn(source).empty()) return source;
  if (!found || HoldsProfile(*found)) return found;
  const std::vector<record::ArrayTask> tasks = history::EndedTasks(*found);
  return tasks.empty() ? *found : found->parent_path() / std::to_string(tasks.back().job);
}

Result<importer::ImportedRun> ImportWithBar(const std::vector<Path>& traces) {
  ProgressBar bar("sadvise: reading");
  return importer::ImportTraces(traces, [&](double share) { bar.Show(share); });
}

Result<Run> ReadTraces(const std::vector<Path>& traces) {
  const auto imported = ImportWithBar(traces);
  if (!imported) return Pass(imported);
  RunMerger merger;
  for (const NodeSummary& node : imported->nodes) merger.Add(node);
  Run run = std::move(merger).Finish();
  const std::vector<std::string>& warnings = imported->warnings;
  for (const std::string& warning : warnings) Complain({"warning: " + warning});
  run.notes.insert(run.notes.begin(), warnings.begin(),
                   warnings.begin() + std::min(std::ssize(warnings), kMostWarningsInNotes));
  return run;
}

}  // namespace

Result<Run> ReadRun(const std::vector<std::string>& sources) {
  RunMerger merger;
  std::vector<Path> traces;
  for (const std::string& source : sources) {
    if (sources.size() > 1 && ParseNumber<std::uint32_t>(source) &&
        history::PartsIn(source).empty() && importer::TracesIn(source).empty()) {
      return Fail("job {}: a report is of one run; name one job at a time", source);
    }
    const auto path = Locate(source);
    if (!path) return Pass(path);
    if (!HoldsProfile(*path) && !importer::IsOurProfile(*path)) {
      traces.push_back(*path);
    } else if (const auto merged = history::MergeSoFar(*path, merger); !merged) {
      return Pass(merged);
    }
  }
  if (traces.empty()) return std::move(merger).Finish();
  auto run = ReadTraces(traces);
  if (run && traces.size() < sources.size()) {
    return Fail("{}: a trace cannot be merged with sadvise's own profiles; report on each apart",
                traces.front().string());
  }
  return run;
}

std::optional<assess::ArraySummary> ReadArray(const std::string& source) {
  const auto job = ParseNumber<std::uint32_t>(source);
  if (!job || !history::PartsIn(source).empty()) return std::nullopt;
  const auto tasks = FolderOfJob(*job).map(history::EndedTasks);
  if (!tasks || tasks->empty()) return std::nullopt;
  return assess::SummariseArray(*job, *tasks);
}

}  // namespace sadvise::cli
