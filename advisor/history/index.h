// The service's SQLite index of run records, which derive from the spool, and of open trials.
#pragma once

#include <memory>
#include <mutex>

#include "advisor/decide/record.h"
#include "profiler/format/files.h"

struct sqlite3;

namespace sadvise {

struct Trial {
  uid_t uid = 0;
  std::string token;
  std::int64_t submitted_unix_seconds = 0;
};

// Thread-safe.
class Index {
 public:
  // An index that is damaged, or of another version, is started afresh. Another program's database
  // is refused.
  static Result<std::unique_ptr<Index>> Open(const Path& file);

  Result<std::set<std::string>> Files(uid_t uid);
  // Without a record, `file` is remembered as unreadable.
  Result<> Add(uid_t uid, const std::string& file, const std::optional<RunRecord>& record);
  Result<> Remove(uid_t uid, const std::string& file);

  // The last few records of each way in which the job ran, oldest first.
  Result<std::vector<RunRecord>> RecordsOf(uid_t uid, const JobIdentity& job);

  // A job has at most one. Adding its record removes it.
  Result<> AddTrial(const JobIdentity& job, const Trial& trial);
  Result<> RemoveTrial(uid_t uid, const std::string& token);
  Result<std::vector<Trial>> Trials();
  Result<std::string> TrialToken(uid_t uid, const JobIdentity& job);  // empty if it has none

 private:
  Result<> Prepare();
  // The first column of each row.
  Result<std::vector<std::string>> Query(const char* sql,
                                         const std::vector<std::string>& parameters = {});

  std::mutex mutex_;
  std::shared_ptr<sqlite3> database_;
  Path file_;
  bool disposable_ = false;
};

}  // namespace sadvise
