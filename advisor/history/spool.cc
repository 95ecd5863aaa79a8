#include "advisor/history/spool.h"

#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "advisor/history/array_tasks.h"
#include "advisor/history/packing.h"
#include "advisor/history/parts.h"
#include "advisor/record/evidence.h"
#include "common/base/clock.h"
#include "common/profile/summary_io.h"
#include "common/protocol/digest.h"

namespace sadvise::history {
namespace {

constexpr std::size_t kMostRecords = 200'000;
// Enough for the parts, the reports and the record of a usual job.
constexpr std::uint64_t kLeastFreeBytes = std::uint64_t{1} << 20;
constexpr std::uint64_t kLeastFreeFiles = 16;
constexpr uid_t kNobody = 65534;
// More records than this take too long to read at the end of an srun.
constexpr std::size_t kShortHistory = 100;
constexpr std::size_t kMostListedRuns = 16;

std::string ListName(const record::JobIdentity& job) { return Digest({job.key, job.shape}); }

void SortByEnd(std::vector<record::RunRecord>& records) {
  std::ranges::sort(records, {}, [](const record::RunRecord& run) {
    return std::pair(run.end_unix_seconds, run.job);
  });
}

// Anyone may make a folder in the spool, so its name proves nothing.
Result<> CheckOwner(const Path& folder, uid_t uid) {
  struct stat status {};
  if (lstat(folder.c_str(), &status) != 0) {
    if (errno == ENOENT) return {};
    return Fail("{}: {}; check the spool's permissions", folder.string(), LastSystemError());
  }
  if (!S_ISDIR(status.st_mode) || status.st_uid != uid || (status.st_mode & S_IWUSR) == 0) {
    return Fail("{}: not a writable folder of uid {}; remove it", folder.string(), uid);
  }
  return {};
}

}  // namespace

Result<> Spool::Write(const Path& folder, std::string_view name, std::string_view content) const {
  // The service reads as the spool's group, which new folders inherit. A chmod would undo that.
  const mode_t before = umask(0);
  const auto make = [](const Path& path) {
    return mkdir(path.c_str(), 0750) == 0 || errno == EEXIST;
  };
  Result<> made = CheckOwner(folder.parent_path(), getuid());
  if (made && !(make(folder.parent_path()) && make(folder))) {
    made = Fail("{}: cannot make it: {}; check the spool's permissions and free space",
                folder.string(), LastSystemError());
  }
  umask(before);
  return made.and_then([&] { return WriteFile(folder / name, content); });
}

Result<> Spool::Publish(const JobStep& job, std::string_view name, std::string_view content) const {
  return Write(JobFolder(getuid(), job.id), name, content);
}

Result<> Spool::Publish(const NodeSummary& part) const {
  const JobStep job = part.job.value_or(JobStep{});
  return Publish(job, PartName(job.restart, Format("{}.{}", job.step, job.node), part.host),
                 ToJson(part));
}

Result<> Spool::Publish(const JobStep& job, const record::RunRecord& record) const {
  const Path file = RecordFile(getuid(), job.id, job.restart);
  return Write(file.parent_path(), file.filename().string(), ToJson(record));
}

Result<> Spool::Amend(const Path& file, const record::RunRecord& record) {
  return WriteFile(AsLoose(file).replace_extension("amended.json"), ToJson(record)).and_then([&] {
    return Forget({file});
  });
}

Result<> Spool::Forget(const std::vector<Path>& files) {
  if (files.empty()) return {};
  std::set<std::string, std::less<>> names;
  for (const Path& file : files) names.insert(file.filename());
  return RemoveEntries(AsLoose(files.front()).parent_path(), names).map([](std::size_t) {});
}

Result<Path> Spool::FindJob(std::uint32_t job) const {
  const auto folder_of = [&](uid_t uid) { return JobFolder(uid, job); };
  const auto has_it = [&](uid_t uid) {
    return !PartsIn(folder_of(uid)).empty() || !SnapshotsIn(folder_of(uid)).empty() ||
           !EndedTasks(folder_of(uid)).empty();
  };
  if (CheckOwner(UserFolder(getuid()), getuid()) && has_it(getuid())) {
    return folder_of(getuid());
  }
  std::vector<Path> found;
  for (const uid_t uid : Users()) {
    if (has_it(uid)) found.push_back(folder_of(uid));
  }
  if (found.size() == 1) return found.front();
  // Any user can make a folder with the number of another's job.
  if (!found.empty()) {
    return Fail("job {}: both {} and {} claim it; name the folder of its owner", job,
                found[0].string(), found[1].string());
  }
  if (const auto sound = CheckPacks(UserFolder(getuid()), getuid()); !sound)
    return Fail("job {}: no profile was found. {}", job, sound.error().message);
  return Fail(
      "job {}: no profile in {}; a job leaves one once it has run, if it was given --offload", job,
      root_.string());
}

Result<> Spool::Usable(uid_t uid) const {
  struct stat status {};
  // The mode too, since access() lets root write anywhere.
  if (stat(root_.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      (status.st_mode & S_IWUSR) == 0 || access(root_.c_str(), W_OK) != 0) {
    return Fail("{}: not a writable folder; make it one, with mode 3773", root_.string());
  }
  // Some file systems count no blocks, or no files.
  if (struct statvfs room{};
      statvfs(root_.c_str(), &room) == 0 &&
      ((room.f_blocks > 0 && room.f_bavail * room.f_frsize < kLeastFreeBytes) ||
       (room.f_files > 0 && room.f_favail < kLeastFreeFiles))) {
    return Fail("{}: full; make room there, or lower keep_days", root_.string());
  }
  return CheckOwner(UserFolder(uid), uid);
}

std::optional<uid_t> Spool::Evict(uid_t uid) const {
  struct stat status {};
  // An NFS client that cannot map ids shows every file as nobody's, which is no reason to move it.
  if (lstat(UserFolder(uid).c_str(), &status) != 0 || status.st_uid == uid || status.st_uid == 0 ||
      status.st_uid == kNobody)
    return std::nullopt;
  const Path aside = root_ / Format("evicted.{}.{}", uid, UnixNs());
  if (rename(UserFolder(uid).c_str(), aside.c_str()) != 0) return std::nullopt;
  return status.st_uid;
}

std::vector<uid_t> Spool::Users() const {
  std::vector<uid_t> users;
  for (const Path& folder : ListFolder(root_)) {
    const auto uid = ParseNumber<uid_t>(folder.filename().string());
    if (uid && folder == UserFolder(*uid) && CheckOwner(folder, *uid)) users.push_back(*uid);
  }
  return users;
}

bool Spool::IsOwnFolder(uid_t uid) const { return CheckOwner(UserFolder(uid), uid).has_value(); }

std::vector<Path> Spool::JobFolders(uid_t uid) const {
  if (!CheckOwner(UserFolder(uid), uid)) return {};
  std::vector<Path> folders = ListFolder(UserFolder(uid));
  std::erase_if(folders, [](const Path& folder) {
    return !ParseNumber<std::uint32_t>(folder.filename().string());
  });
  return folders;
}

std::vector<Path> Spool::RecordFiles(uid_t uid) const {
  if (!CheckOwner(UserFolder(uid), uid) || !CheckOwner(RecordFolder(uid), uid)) return {};
  std::vector<Path> files = ListPackedFolder(RecordFolder(uid), kMostRecords);
  std::erase_if(files, [](const Path& file) { return !file.native().ends_with(".json"); });
  return files;
}

Result<record::RunRecord> Spool::ReadRecord(const Path& file, uid_t uid) {
  return ReadPackedFile(file, record::kMaxRecordBytes, uid).and_then([&](const std::string& text) {
    return record::ParseRunRecord(text, file.string());
  });
}

std::vector<std::pair<Path, record::RunRecord>> Spool::Records(uid_t uid) const {
  std::vector<std::pair<Path, record::RunRecord>> records;
  for (const Path& file : RecordFiles(uid)) {
    if (auto record = ReadRecord(file, uid)) records.emplace_back(file, std::move(*record));
  }
  std::ranges::sort(records, {}, [](const auto& entry) {
    return std::pair(entry.second.end_unix_seconds, entry.second.job);
  });
  return records;
}

std::vector<record::RunRecord> Spool::LastRunsOf(const record::JobIdentity& job) const {
  const uid_t uid = getuid();
  std::vector<Path> files = ListFolder(RecordFolder(uid), "", kShortHistory);
  if (files.size() < kShortHistory &&
      ListFolder(RecordFolder(uid) / kPacksFolder, "pack.", 2).size() < 2)
    files = ListPackedFolder(RecordFolder(uid), kShortHistory);
  if (files.size() == kShortHistory ||
      std::ranges::count(files, RecordFolder(uid) / kPacksFolder) > 0) {
    files.clear();
    const std::string list =
        ReadPackedFile(RunListFolder(uid) / ListName(job), 4096, uid).value_or("");
    for (const std::string_view line : Split(list, "\n")) {
      const Path file = RecordFile(uid, ParseNumber<std::uint32_t>(line).value_or(0), 0);
      files.insert(files.end(), {file, Path(file).replace_extension("amended.json")});
    }
  }
  std::vector<record::RunRecord> records;
  for (const Path& file : files) {
    auto record = file.extension() == ".json" ? ReadRecord(file, uid) : Fail("not a record");
    if (record && record->identity == job) records.push_back(*std::move(record));
  }
  SortByEnd(records);
  return records;
}

// The runs that are evidence stay on the list, however many come after them.
Result<> Spool::NoteRun(const record::RunRecord& run) const {
  const std::vector<record::RunRecord> runs = LastRunsOf(run.identity);
  std::set<std::uint32_t> jobs{run.job};
  for (const record::RunRecord& kept : record::Evidence(runs).Records()) jobs.insert(kept.job);
  for (auto last = runs.rbegin(); last != runs.rend() && jobs.size() < kMostListedRuns; ++last)
    jobs.insert(last->job);
  std::string list;
  for (const std::uint32_t job : jobs) list += Format("{}\n", job);
  return Write(RunListFolder(getuid()), ListName(run.identity), list);
}

}  // namespace sadvise::history
