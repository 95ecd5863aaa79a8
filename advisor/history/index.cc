#include "advisor/history/index.h"

#include <sqlite3.h>

#include <algorithm>
#include <sstream>

namespace sadvise {
namespace {

constexpr std::string_view kApplicationId = "1935762550";  // "sadv"
constexpr std::string_view kVersion = "1";

constexpr const char* kJournal = "PRAGMA journal_mode = WAL";
constexpr const char* kSync = "PRAGMA synchronous = OFF";  // a submission must not wait for a disk
constexpr const char* kTable =
    "CREATE TABLE IF NOT EXISTS runs (uid INTEGER, file TEXT, key TEXT, shape TEXT, way TEXT,"
    " ended INTEGER, job INTEGER, record TEXT, PRIMARY KEY (uid, file))";
constexpr const char* kLookUp =
    "CREATE INDEX IF NOT EXISTS runs_of_job ON runs (uid, key, shape, way, ended, job)";

constexpr const char* kTrials =
    "CREATE TABLE IF NOT EXISTS trials (uid INTEGER, key TEXT, shape TEXT, token TEXT,"
    " submitted INTEGER, PRIMARY KEY (uid, key, shape))";
constexpr auto kNothing = [](const auto& /*rows*/) {};

}  // namespace

Result<std::unique_ptr<Index>> Index::Open(const Path& file) {
  auto index = std::make_unique<Index>();
  index->file_ = file;
  Result<> prepared = index->Prepare();
  if (!prepared && index->disposable_) {
    index->database_.reset();
    std::error_code ignored;
    for (const char* suffix : {"", "-wal", "-shm"})
      std::filesystem::remove(file.string() + suffix, ignored);
    prepared = index->Prepare();
  }
  if (!prepared)
    return Fail("{}; check `index` in sadvise.conf, or move that file away",
                prepared.error().message);
  return index;
}

Result<> Index::Prepare() {
  sqlite3* database = nullptr;
  sqlite3_open(file_.c_str(), &database);  // a failure shows in the first query
  database_.reset(database, sqlite3_close);
  const auto application = Query("PRAGMA application_id");
  disposable_ = application ? application->at(0) == kApplicationId
                            : sqlite3_errcode(database) == SQLITE_CORRUPT;
  const auto tables = Query("SELECT name FROM sqlite_master");
  if (!tables) return Pass(tables);
  if (!tables->empty() && !disposable_)
    return Fail("{}: another program's database", file_.string());
  using Rows = std::vector<std::string>;
  if (!tables->empty() && (Query("PRAGMA user_version") != Rows{std::string(kVersion)} ||
                           Query("PRAGMA quick_check") != Rows{"ok"})) {
    return Fail("{}: damaged, or of another version", file_.string());
  }
  const std::string mark = Format("PRAGMA application_id = {}", kApplicationId);
  const std::string version = Format("PRAGMA user_version = {}", kVersion);
  for (const char* sql :
       {mark.c_str(), version.c_str(), kJournal, kSync, kTable, kLookUp, kTrials}) {
    if (const auto done = Query(sql); !done) return Pass(done);
  }
  return {};
}

Result<std::vector<std::string>> Index::Query(const char* sql,
                                              const std::vector<std::string>& parameters) {
  const std::lock_guard lock(mutex_);
  sqlite3_stmt* statement = nullptr;
  int status = sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr);
  const std::shared_ptr<sqlite3_stmt> finalise(statement, sqlite3_finalize);
  int number = 0;
  for (const std::string& parameter : parameters) {
    sqlite3_bind_text64(statement, ++number, parameter.data(), parameter.size(), nullptr,
                        SQLITE_UTF8);
  }
  std::vector<std::string> rows;
  while (statement != nullptr && (status = sqlite3_step(statement)) == SQLITE_ROW) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, 0));
    rows.emplace_back(text != nullptr ? text : "");
  }
  if (status != SQLITE_DONE) return Fail("{}: {}", file_.string(), sqlite3_errstr(status));
  return rows;
}

Result<std::set<std::string>> Index::Files(uid_t uid) {
  return Query("SELECT file FROM runs WHERE uid = ?", {std::to_string(uid)})
      .map([](const auto& rows) { return std::set<std::string>(rows.begin(), rows.end()); });
}

Result<> Index::Add(uid_t uid, const std::string& file, const std::optional<RunRecord>& record) {
  if (!record) {
    return Query("REPLACE INTO runs (uid, file) VALUES (?, ?)", {std::to_string(uid), file})
        .map(kNothing);
  }
  return Query("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
               {std::to_string(uid), file, record->identity.key, record->identity.shape,
                std::string(Name(record->way)), std::to_string(record->end_unix_seconds),
                std::to_string(record->job), ToJson(*record)})
      .and_then([&](const auto& /*rows*/) { return RemoveTrial(uid, record->token); });
}

Result<> Index::Remove(uid_t uid, const std::string& file) {
  return Query("DELETE FROM runs WHERE uid = ? AND file = ?", {std::to_string(uid), file})
      .map(kNothing);
}

Result<std::vector<RunRecord>> Index::RecordsOf(uid_t uid, const JobIdentity& job) {
  std::vector<RunRecord> records;
  for (const std::string_view way : NamesOf(Way{})) {
    const auto rows = Query(
        "SELECT record FROM runs WHERE uid = ? AND key = ? AND shape = ? AND way = ?"
        " ORDER BY ended DESC, job DESC LIMIT 8",
        {std::to_string(uid), job.key, job.shape, std::string(way)});
    if (!rows) return Pass(rows);
    for (const std::string& text : *rows) {
      auto record = ParseRunRecord(text, file_.string());
      if (!record) return Pass(record);
      records.push_back(std::move(*record));
    }
  }
  std::sort(records.begin(), records.end(), [](const RunRecord& a, const RunRecord& b) {
    return std::tie(a.end_unix_seconds, a.job) < std::tie(b.end_unix_seconds, b.job);
  });
  return records;
}

Result<> Index::AddTrial(const JobIdentity& job, const Trial& trial) {
  return Query("REPLACE INTO trials VALUES (?, ?, ?, ?, ?)",
               {std::to_string(trial.uid), job.key, job.shape, trial.token,
                std::to_string(trial.submitted_unix_seconds)})
      .map(kNothing);
}

Result<> Index::RemoveTrial(uid_t uid, const std::string& token) {
  return Query("DELETE FROM trials WHERE uid = ? AND token = ?", {std::to_string(uid), token})
      .map(kNothing);
}

Result<std::vector<Trial>> Index::Trials() {
  return Query("SELECT uid || ' ' || submitted || ' ' || token FROM trials")
      .map([](const auto& rows) {
        std::vector<Trial> trials;
        for (const std::string& row : rows) {
          Trial& trial = trials.emplace_back();
          std::istringstream(row) >> trial.uid >> trial.submitted_unix_seconds >> trial.token;
        }
        return trials;
      });
}

Result<std::string> Index::TrialToken(uid_t uid, const JobIdentity& job) {
  return Query("SELECT token FROM trials WHERE uid = ? AND key = ? AND shape = ?",
               {std::to_string(uid), job.key, job.shape})
      .map([](const auto& rows) { return rows.empty() ? "" : rows.front(); });
}

}  // namespace sadvise
