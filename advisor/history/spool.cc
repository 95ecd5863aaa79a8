#include "advisor/history/spool.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "advisor/history/parts.h"
#include "profiler/format/summary_io.h"

namespace sadvise {
namespace {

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
  return Write(UserFolder(getuid()) / std::to_string(job.id), name, content);
}

Result<> Spool::Publish(const NodeSummary& part) const {
  const JobStep job = part.job.value_or(JobStep{});
  return Publish(job, PartName(job.restart, Format("{}.{}", job.step, job.node), part.host),
                 ToJson(part));
}

Result<> Spool::Publish(const JobStep& job, const RunRecord& record) const {
  return Write(RecordFolder(getuid()), Format("{}.{}.json", job.id, job.restart), ToJson(record));
}

Result<Path> Spool::FindJob(std::uint32_t job) const {
  const auto folder_of = [&](uid_t uid) { return UserFolder(uid) / std::to_string(job); };
  if (!PartsIn(folder_of(getuid())).empty()) return folder_of(getuid());
  for (const uid_t uid : Users()) {
    if (!PartsIn(folder_of(uid)).empty()) return folder_of(uid);
  }
  return Fail("job {}: no profile in {}; a job leaves one when it ends, if it was given --offload",
              job, root_.string());
}

Result<> Spool::Usable(uid_t uid) const {
  struct stat status {};
  // The mode too, since access() lets root write anywhere.
  if (stat(root_.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      (status.st_mode & S_IWUSR) == 0 || access(root_.c_str(), W_OK) != 0) {
    return Fail("{}: not a writable folder; make it one, with mode 3773", root_.string());
  }
  return CheckOwner(UserFolder(uid), uid);
}

std::vector<uid_t> Spool::Users() const {
  std::vector<uid_t> users;
  for (const Path& folder : ListFolder(root_)) {
    if (const auto uid = ParseNumber<uid_t>(folder.filename().string())) users.push_back(*uid);
  }
  return users;
}

}  // namespace sadvise
