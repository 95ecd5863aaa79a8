// The part of the index that the spool cannot give again: open trials.
#include "advisor/history/index.h"

namespace sadvise::history {
namespace {

Trial TrialIn(const SqlFile::Row& row) {
  return {ParseNumber<uid_t>(row[0]).value_or(0), row[1],
          ParseNumber<std::int64_t>(row[2]).value_or(0)};
}

}  // namespace

Result<> Index::AddTrial(const record::JobIdentity& job, const Trial& trial) {
  return writer_->Run("REPLACE INTO trials VALUES (?, ?, ?, ?, ?)",
                      {std::to_string(trial.uid), job.key, job.shape, trial.token,
                       std::to_string(trial.submitted_unix_seconds)});
}

Result<> Index::RemoveTrial(const Trial& trial) {
  return writer_->Run("DELETE FROM trials WHERE uid = ? AND token = ?",
                      {std::to_string(trial.uid), trial.token});
}

Result<std::vector<Trial>> Index::Trials() {
  return writer_->Query("SELECT uid, token, submitted FROM trials").map([](const auto& rows) {
    std::vector<Trial> trials;
    trials.reserve(rows.size());
    for (const SqlFile::Row& row : rows) trials.push_back(TrialIn(row));
    return trials;
  });
}

Result<std::string> Index::TrialToken(uid_t uid, const record::JobIdentity& job) {
  return submit_reader_
      ->Column("SELECT token FROM trials WHERE uid = ? AND key = ? AND shape = ?",
               {std::to_string(uid), job.key, job.shape})
      .map([](const auto& rows) { return rows.empty() ? "" : rows.front(); });
}

}  // namespace sadvise::history
