// The service's SQLite index of run records, which derive from the spool, and of open trials.
#pragma once

#include <stop_token>

#include "advisor/record/record.h"
#include "common/base/sql_file.h"

namespace sadvise::history {

struct Trial {
  uid_t uid = 0;
  std::string token;
  std::int64_t submitted_unix_seconds = 0;
};

// Thread-safe. What a submission asks (the last three members) takes one look-up each however long
// the history, and never waits for a writer.
class Index {
 public:
  // An index of version 1 keeps its trials. One that is damaged, or of an unknown version, is
  // started afresh. Another program's database is refused.
  // A file of over `most_checked_bytes` is not read through for damage.
  static Result<std::unique_ptr<Index>> Open(const Path& file,
                                             std::uintmax_t most_checked_bytes = 64 << 20);
  bool checked() const { return checked_; }
  // Reads it through, while others may use it. False if it is stopped first.
  static bool IsDamaged(const Path& file, const std::stop_token& stop);
  static void Delete(const Path& file);

  // By file name. Without a record, a file is remembered as unreadable.
  using NewFiles = std::map<std::string, std::optional<record::RunRecord>>;
  Result<std::set<std::string>> Files(uid_t uid);
  Result<> Add(uid_t uid, const NewFiles& files);
  // Of a user's records and their files' names. It reads them all.
  Result<std::uint64_t> Bytes(uid_t uid);
  Result<> Remove(uid_t uid, const std::string& file);
  // Brings what submissions see up to date with the files added and removed.
  Result<> Refresh(uid_t uid);

  // A job has at most one. Its record removes it.
  Result<> AddTrial(const record::JobIdentity& job, const Trial& trial);
  Result<> RemoveTrial(const Trial& trial);
  Result<std::vector<Trial>> Trials();

  Result<std::string> TrialToken(uid_t uid,
                                 const record::JobIdentity& job);  // empty if it has none
  // The records that its evidence consists of.
  Result<std::vector<record::RunRecord>> RecordsOf(uid_t uid, const record::JobIdentity& job);
  // At the 12 other sizes that have run last.
  Result<std::vector<record::SizedRun>> SizesOf(uid_t uid, const record::Identification& job,
                                                std::int64_t since_unix_seconds);

 private:
  Result<> Prepare(const Path& file);
  Result<> RefreshJob(const SqlFile::Row& job);

  std::optional<SqlFile> writer_;
  std::optional<SqlFile> scan_reader_;  // for the long reads of a scan
  std::optional<SqlFile> submit_reader_;
  bool disposable_ = false;
  bool checked_ = false;
};

}  // namespace sadvise::history
