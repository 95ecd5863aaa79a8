// The shared folder to which jobs publish. docs/formats.md gives its layout.
#pragma once

#include "advisor/record/record.h"
#include "common/base/files.h"

namespace sadvise::history {

// In a job's folder, if its next run may be mapped: its traffic, as Matrix Market.
inline constexpr const char* kMatrixFile = "traffic.mtx";

class Spool {
 public:
  explicit Spool(Path root) : root_(std::move(root)) {}

  // These three write as the calling user, and make the folders that they need.
  Result<> Publish(const NodeSummary& part) const;
  Result<> Publish(const JobStep& job, const record::RunRecord& record) const;
  Result<> Publish(const JobStep& job, std::string_view name, std::string_view content) const;

  // Replaces the record in `file`. The service reads each name once, so it gets a new one.
  static Result<> Amend(const Path& file, const record::RunRecord& record);
  // Removes records of the caller's.
  static Result<> Forget(const std::vector<Path>& files);

  // Among the caller's jobs, and then among those of others, as far as it may read them. The folder
  // of a running job may hold only snapshots, and that of an array only the list of its tasks.
  Result<Path> FindJob(std::uint32_t job) const;

  // Whether a job of `uid` could publish, as far as another user can tell.
  Result<> Usable(uid_t uid) const;
  // Anyone may make a folder in the spool. If another user has taken the name of the one of `uid`,
  // sets that aside, as only the spool's owner can, and returns who it was.
  std::optional<uid_t> Evict(uid_t uid) const;

  // Those who own the folder of their name.
  std::vector<uid_t> Users() const;
  Path UserFolder(uid_t uid) const { return root_ / std::to_string(uid); }
  Path RecordFolder(uid_t uid) const { return UserFolder(uid) / "runs"; }
  Path RecordFile(uid_t uid, std::uint32_t job, std::uint32_t restart) const {
    return RecordFolder(uid) / Format("{}.{}.json", job, restart);
  }
  Path JobFolder(uid_t uid, std::uint32_t job) const {
    return UserFolder(uid) / std::to_string(job);
  }
  bool IsOwnFolder(uid_t uid) const;              // or there is none yet
  std::vector<Path> JobFolders(uid_t uid) const;  // those that are not packed

  // Up to 200,000, packed or not. Only ReadRecord, Amend and Forget can use these paths.
  std::vector<Path> RecordFiles(uid_t uid) const;
  // A record counts only for the user who owns its file.
  static Result<record::RunRecord> ReadRecord(const Path& file, uid_t uid);
  // Those that can be read, each with its file, oldest first.
  std::vector<std::pair<Path, record::RunRecord>> Records(uid_t uid) const;

  // The last runs of one of the caller's jobs, oldest first, in a time that does not grow with
  // their history. If that is long, they are only those that NoteRun has listed.
  std::vector<record::RunRecord> LastRunsOf(const record::JobIdentity& job) const;
  Result<> NoteRun(const record::RunRecord& run) const;
  Path RunListFolder(uid_t uid) const { return UserFolder(uid) / "last"; }

 private:
  Result<> Write(const Path& folder, std::string_view name, std::string_view content) const;

  Path root_;
};

}  // namespace sadvise::history
