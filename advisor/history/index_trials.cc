// The part of the index that the spool cannot give again: open trials, and their ways back.
#include "advisor/history/index.h"

namespace sadvise {
namespace {

std::string AsLines(const std::vector<std::string>& words) {
  std::string lines;
  for (const std::string& word : words) lines += Printable(word) + "\n";
  return lines;
}

std::vector<std::string> FromLines(const std::string& lines) {
  const auto words = Split(lines, "\n");
  return {words.begin(), words.end()};
}

Trial TrialIn(const SqlFile::Row& row) {
  return {ParseNumber<uid_t>(row[0]).value_or(0), row[1],
          ParseNumber<std::int64_t>(row[2]).value_or(0)};
}

}  // namespace

Result<> Index::AddTrial(const JobIdentity& job, const Trial& trial) {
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

Result<std::string> Index::TrialToken(uid_t uid, const JobIdentity& job) {
  return reader_
      ->Column("SELECT token FROM trials WHERE uid = ? AND key = ? AND shape = ?",
               {std::to_string(uid), job.key, job.shape})
      .map([](const auto& rows) { return rows.empty() ? "" : rows.front(); });
}

Result<> Index::AddRescue(const Rescue& rescue) {
  const Trial& trial = rescue.trial;
  return writer_->Run(
      "REPLACE INTO rescues VALUES (?, ?, ?, ?, ?, 0)",
      {std::to_string(trial.uid), trial.token, std::to_string(trial.submitted_unix_seconds),
       AsLines(rescue.partitions), AsLines(rescue.settings)});
}

Result<> Index::RemoveRescue(const Trial& trial) {
  return writer_->Run("DELETE FROM rescues WHERE uid = ? AND token = ?",
                      {std::to_string(trial.uid), trial.token});
}

Result<> Index::RemoveRescuesBefore(std::int64_t unix_seconds) {
  return writer_->Run("DELETE FROM rescues WHERE submitted < ?", {std::to_string(unix_seconds)});
}

Result<std::vector<Rescue>> Index::DueRescues() {
  return writer_
      ->Query("SELECT uid, token, submitted, partitions, settings, job FROM rescues WHERE job > 0")
      .map([](const auto& rows) {
        std::vector<Rescue> rescues;
        rescues.reserve(rows.size());
        for (const SqlFile::Row& row : rows) {
          rescues.push_back({TrialIn(row), FromLines(row[3]), FromLines(row[4]),
                             ParseNumber<std::uint32_t>(row[5]).value_or(0)});
        }
        return rescues;
      });
}

}  // namespace sadvise
