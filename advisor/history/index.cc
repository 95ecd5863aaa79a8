// The index of runs, and what is kept ready of each job.
#include "advisor/history/index.h"

#include <algorithm>

#include "advisor/history/run_rows.h"
#include "advisor/record/evidence.h"

namespace sadvise::history {
namespace {

constexpr const char* kMarkStale =
    "INSERT INTO jobs (uid, key, shape, stale) SELECT uid, key, shape, 1 FROM runs"
    " WHERE uid = ? AND file = ? AND key NOT NULL ON CONFLICT DO UPDATE SET stale = 1";

constexpr const char* kLastRuns =
    "SELECT file, record FROM runs WHERE uid = ? AND key = ? AND shape = ? AND change = ?"
    " AND outcome = ? ORDER BY ended DESC, job DESC LIMIT 3";
// Several, so that an array that is still running does not hide the one before it.
constexpr const char* kLastSubmissions =
    "SELECT token FROM (SELECT token, row_number() OVER (PARTITION BY change ORDER BY max(ended)"
    " DESC) AS age FROM runs WHERE uid = ? AND key = ? AND shape = ? GROUP BY change, token)"
    " WHERE age <= 3";
constexpr const char* kTasks =
    "SELECT file, record FROM runs INDEXED BY runs_of_token WHERE uid = ? AND key = ? AND shape = ?"
    " AND token = ? LIMIT 10000";

}  // namespace

Result<std::set<std::string>> Index::Files(uid_t uid) {
  return scan_reader_->Column("SELECT file FROM runs WHERE uid = ?", {std::to_string(uid)})
      .map([](const auto& rows) { return std::set<std::string>(rows.begin(), rows.end()); });
}

Result<std::uint64_t> Index::Bytes(uid_t uid) {
  return scan_reader_
      ->Column(
          "SELECT sum(length(CAST(file || ifnull(record, '') AS BLOB))) FROM runs WHERE uid = ? "
          "GROUP BY uid",
          {std::to_string(uid)})
      .map([](const auto& rows) {
        return ParseNumber<std::uint64_t>(rows.empty() ? "0" : rows[0]).value_or(0);
      });
}

Result<> Index::Add(uid_t uid, const NewFiles& files) {
  const std::string user = std::to_string(uid);
  const auto add = [&](const std::string& file, const record::RunRecord& record) {
    const std::string job = std::to_string(record.job);
    return writer_
        ->Run("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              {user, file, record.identity.key, record.identity.shape,
               std::string(Name(record.Applied())), std::to_string(record.end_unix_seconds), job,
               record.token, std::string(Name(record.outcome)), ToJson(record)})
        .and_then([&] { return AddRunRow(*writer_, uid, file, record); })
        .and_then([&] {
          return writer_->Run(kMarkStale, {user, file});
        });
  };
  return writer_->Transact([&]() -> Result<> {
    for (const auto& [file, record] : files) {
      auto added = record
                       ? add(file, *record)
                       : writer_->Run("REPLACE INTO runs (uid, file) VALUES (?, ?)", {user, file});
      if (!added) return added;
    }
    return {};
  });
}

Result<> Index::Remove(uid_t uid, const std::string& file) {
  const SqlFile::Row which{std::to_string(uid), file};
  return writer_->Run(kMarkStale, which).and_then([&] {
    return writer_->Run("DELETE FROM runs WHERE uid = ? AND file = ?", which);
  });
}

Result<> Index::RefreshJob(const SqlFile::Row& job) {
  std::map<std::string, record::RunRecord> by_file;
  const auto gather = [&](const char* sql, const SqlFile::Row& more) -> Result<> {
    SqlFile::Row parameters = job;
    parameters.insert(parameters.end(), more.begin(), more.end());
    const auto rows = scan_reader_->Query(sql, parameters);
    if (!rows) return Pass(rows);
    for (const SqlFile::Row& row : *rows) {
      if (auto record = record::ParseRunRecord(row[1], row[0]))
        by_file[row[0]] = std::move(*record);
    }
    return {};
  };
  const auto kinds = scan_reader_->Query(
      "SELECT DISTINCT change, outcome FROM runs WHERE uid = ? AND key = ? AND shape = ?", job);
  if (!kinds) return Pass(kinds);
  for (const SqlFile::Row& kind : *kinds) {
    if (auto done = gather(kLastRuns, kind); !done) return done;
  }
  if (std::ranges::any_of(by_file,
                          [](auto& entry) { return entry.second.ending.array_job != 0; })) {
    const auto tokens = scan_reader_->Column(kLastSubmissions, job);
    if (!tokens) return Pass(tokens);
    for (const std::string& token : *tokens) {
      if (auto done = gather(kTasks, {token}); !done) return done;
    }
  }
  if (by_file.empty())
    return writer_->Run("DELETE FROM jobs WHERE uid = ? AND key = ? AND shape = ?", job);

  std::vector<record::RunRecord> records;
  records.reserve(by_file.size());
  for (auto& [file, record] : by_file) records.push_back(std::move(record));
  std::ranges::sort(records, {}, [](const record::RunRecord& record) {
    return std::pair(record.end_unix_seconds, record.job);
  });
  const record::Evidence evidence(records);
  const std::vector<record::SizedRun> sized = evidence.SizedRuns();
  const record::RunRecord& last = records.back();
  return writer_->Transact([&] {
    Result<> done = writer_->Run(
        "REPLACE INTO jobs VALUES (?, ?, ?, 0, ?, ?, ?, ?)",
        {job[0], job[1], job[2], sized.empty() ? "" : last.submission.family,
         std::to_string(last.end_unix_seconds), ToJson(sized), ToJson(evidence.Records())});
    // Only now, or a submission could see neither the trial nor its result.
    for (const record::RunRecord& record : records) {
      if (record.Applied() == record::Change::kNone || record.ending.array_job != 0) continue;
      done = done.and_then([&] {
        return writer_->Run(
            "DELETE FROM trials WHERE uid = ? AND key = ? AND shape = ? AND token = ?",
            {job[0], job[1], job[2], record.token});
      });
    }
    return done;
  });
}

Result<> Index::Refresh(uid_t uid) {
  const auto jobs = scan_reader_->Query(
      "SELECT uid, key, shape FROM jobs WHERE uid = ? AND stale = 1", {std::to_string(uid)});
  if (!jobs) return Pass(jobs);
  for (const SqlFile::Row& job : *jobs) {
    if (auto done = RefreshJob(job); !done) return done;
  }
  return {};
}

Result<std::vector<record::RunRecord>> Index::RecordsOf(uid_t uid, const record::JobIdentity& job) {
  return submit_reader_
      ->Column(
          "SELECT records FROM jobs WHERE uid = ? AND key = ? AND shape = ? AND records NOT NULL",
          {std::to_string(uid), job.key, job.shape})
      .and_then(
          [](const auto& rows) { return record::ParseRunRecords(rows.empty() ? "[]" : rows[0]); });
}

Result<std::vector<record::SizedRun>> Index::SizesOf(uid_t uid, const record::Identification& job,
                                                     std::int64_t since_unix_seconds) {
  const auto rows = submit_reader_->Column(
      "SELECT sized FROM jobs WHERE uid = ? AND family = ? AND family != '' AND shape != ?"
      " AND ended > ? ORDER BY ended DESC LIMIT 12",
      {std::to_string(uid), job.family, job.identity.shape, std::to_string(since_unix_seconds)});
  if (!rows) return Pass(rows);
  std::vector<record::SizedRun> sizes;
  for (const std::string& text : *rows) {
    const auto runs = record::ParseSizedRuns(text);
    if (!runs) return Pass(runs);
    sizes.insert(sizes.end(), runs->begin(), runs->end());
  }
  std::ranges::stable_sort(sizes, {}, &record::SizedRun::size);
  return sizes;
}

}  // namespace sadvise::history
