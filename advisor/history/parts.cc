#include "advisor/history/parts.h"

#include <algorithm>
#include <map>

#include "advisor/history/condensed_files.h"
#include "advisor/history/packed_folder.h"
#include "common/profile/staging_folder.h"
#include "common/profile/summary_io.h"

namespace sadvise::history {
namespace {

constexpr std::string_view kSnapshotPrefix = "running.";

Result<> MergeFile(const Path& file, RunMerger& merger) {
  return ReadPart(file).map([&](const NodeSummary& part) { merger.Add(part); });
}

}  // namespace

std::string PartName(std::uint32_t restart, std::string_view step, std::string_view host) {
  return Format("{}{}.{}.{}.json", kNodeFilePrefix, restart, step, host);
}

std::vector<Path> PartsIn(const Path& folder) {
  std::map<std::uint32_t, std::vector<Path>> by_restart;
  for (const Path& file : ListJobFolder(folder, kNodeFilePrefix)) {
    const std::string name = file.filename().string().substr(kNodeFilePrefix.size());
    const auto restart = ParseNumber<std::uint32_t>(name.substr(0, name.find('.')));
    if (file.extension() == ".json") by_restart[restart.value_or(0)].push_back(file);
  }
  return by_restart.empty() ? std::vector<Path>{} : by_restart.rbegin()->second;
}

Result<NodeSummary> ReadPart(const Path& file, std::optional<uid_t> owner) {
  return ReadJobFile(file, kMaxSummaryBytes, owner).and_then([&](const std::string& text) {
    return ParseNodeSummary(text, file.string());
  });
}

Result<> MergeParts(const Path& path, RunMerger& merger) {
  std::vector<Path> parts = PartsIn(path);
  if (std::error_code ignored; parts.empty() && !std::filesystem::is_directory(path, ignored)) {
    return MergeFile(path, merger);
  }
  Result<> outcome =
      Fail("{}: holds no profile; name a folder that `sadvise run -o` has written", path.string());
  const auto merge = [&](const Path& file) {
    const Result<> merged = MergeFile(file, merger);
    if (!merged) merger.Note("Left out: " + merged.error().message);
    if (!outcome) outcome = merged;
  };
  ForEachPart(path, std::move(parts), merge,
              [&](const CondensedParts& condensed) { merger.Add(condensed); });
  return outcome;
}

std::string SnapshotName(std::string_view step) {
  return Format("{}{}.json", kSnapshotPrefix, step);
}

std::vector<Path> SnapshotsIn(const Path& folder) {
  std::vector<Path> files = ListJobFolder(folder, kSnapshotPrefix);
  std::erase_if(files, [](const Path& file) { return file.extension() != ".json"; });
  return files;
}

Result<NodeSummary> ReadSnapshot(const Path& folder, std::string_view step, uid_t owner) {
  return ReadPart(folder / SnapshotName(step), owner);
}

Result<> MergeSoFar(const Path& path, RunMerger& merger) {
  std::vector<NodeSummary> snapshots;
  std::uint64_t job_start_ns = 0;  // what began earlier is of a start before a requeue
  for (const Path& file : SnapshotsIn(path)) {
    auto part = ReadPart(file);  // its step may have ended meanwhile
    if (!part || !part->job) continue;
    if (part->job->step == kBatchStep) job_start_ns = part->start_unix_ns;
    snapshots.push_back(*std::move(part));
  }
  if (snapshots.empty()) return MergeParts(path, merger);
  // Whether the part is of this start. If so, it replaces the snapshots that it outdates.
  const auto take = [&](const NodeSummary& part) {
    if (!part.job || part.end_unix_ns < job_start_ns) return false;
    std::erase_if(snapshots, [&](const NodeSummary& snapshot) {
      return part.job->step == kBatchStep ? snapshot.start_unix_ns <= part.end_unix_ns
                                          : snapshot.job.value().step == part.job->step;
    });
    return true;
  };
  const auto merge = [&](const Path& file) {
    if (const auto part = ReadPart(file); part && take(*part)) merger.Add(*part);
  };
  ForEachPart(path, PartsIn(path), merge, [&](const CondensedParts& condensed) {
    if (std::ranges::all_of(condensed.parts, take)) merger.Add(condensed);
  });
  for (const NodeSummary& snapshot : snapshots) {
    if (snapshot.end_unix_ns < job_start_ns) continue;
    merger.Add(snapshot);
    merger.MarkRunning();
  }
  return {};
}

}  // namespace sadvise::history
