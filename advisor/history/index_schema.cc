// The tables of the index, and how a file is brought to have them.
#include "advisor/history/index.h"
#include "advisor/history/run_rows.h"

namespace sadvise::history {
namespace {

using Cells = std::vector<std::string>;

constexpr const char* kApplicationId = "1935762550";  // "sadv"

constexpr std::array kSchema{
    "PRAGMA application_id = 1935762550",
    "PRAGMA user_version = 2",
    "CREATE TABLE IF NOT EXISTS runs (uid INTEGER, file TEXT, key TEXT, shape TEXT, change TEXT,"
    " ended INTEGER, job INTEGER, token TEXT, outcome TEXT, record TEXT, PRIMARY KEY (uid, file))",
    "CREATE INDEX IF NOT EXISTS runs_of_job ON runs (uid, key, shape, change, outcome, ended, job)",
    "CREATE INDEX IF NOT EXISTS runs_of_token ON runs (uid, token)",
    "CREATE TABLE IF NOT EXISTS jobs (uid INTEGER, key TEXT, shape TEXT, stale INTEGER,"
    " family TEXT, ended INTEGER, sized TEXT, records TEXT, PRIMARY KEY (uid, key, shape))",
    "CREATE INDEX IF NOT EXISTS stale_jobs ON jobs (uid, stale) WHERE stale = 1",
    "CREATE INDEX IF NOT EXISTS sized_jobs ON jobs (uid, family, ended) WHERE family != ''",
    "CREATE TABLE IF NOT EXISTS trials (uid INTEGER, key TEXT, shape TEXT, token TEXT,"
    " submitted INTEGER, PRIMARY KEY (uid, key, shape))"};

}  // namespace

Result<std::unique_ptr<Index>> Index::Open(const Path& file, std::uintmax_t most_checked_bytes) {
  auto index = std::make_unique<Index>();
  std::error_code absent;
  const std::uintmax_t bytes = std::filesystem::file_size(file, absent);
  index->checked_ = absent || bytes <= most_checked_bytes;
  Result<> prepared = index->Prepare(file);
  if (!prepared && index->disposable_) {
    index->writer_.reset();
    Delete(file);
    prepared = index->Prepare(file);
  }
  if (!prepared)
    return Fail("{}; check `index` in sadvise.conf, or move that file away",
                prepared.error().message);
  index->scan_reader_.emplace(file);
  index->submit_reader_.emplace(file);
  return index;
}

bool Index::IsDamaged(const Path& file, const std::stop_token& stop) {
  SqlFile database(file, SqlFile::Access::kRead);
  database.GiveUpWhen([&] { return stop.stop_requested(); });
  const auto findings = database.Column("PRAGMA quick_check");
  return !stop.stop_requested() && (findings ? *findings != Cells{"ok"} : database.IsCorrupt());
}

void Index::Delete(const Path& file) {
  std::error_code ignored;
  for (const char* suffix : {"", "-wal", "-shm"})
    std::filesystem::remove(file.string() + suffix, ignored);
}

Result<> Index::Prepare(const Path& file) {
  SqlFile& database = writer_.emplace(file);
  const auto application = database.Column("PRAGMA application_id");
  disposable_ = application ? application->at(0) == kApplicationId : database.IsCorrupt();
  const auto tables = database.Column("SELECT name FROM sqlite_master");
  if (!tables) return Pass(tables);
  if (!tables->empty() && !disposable_)
    return Fail("{}: another program's database", file.string());
  const auto version = database.Column("PRAGMA user_version");
  if (!tables->empty() && ((version != Cells{"1"} && version != Cells{"2"}) ||
                           (checked_ && database.Column("PRAGMA quick_check") != Cells{"ok"}))) {
    return Fail("{}: damaged, or of another version", file.string());
  }
  // It names users' jobs. SQLite gives its other files the same mode.
  std::error_code ignored;
  std::filesystem::permissions(file, std::filesystem::perms{0600}, ignored);
  // A submission must not wait for a disk.
  for (const char* sql : {"PRAGMA journal_mode = WAL", "PRAGMA synchronous = OFF"}) {
    if (auto done = database.Run(sql); !done) return done;
  }
  return database.Transact([&] {
    Result<> done = version == Cells{"1"} ? database.Run("DROP TABLE IF EXISTS runs") : Result<>{};
    for (const char* sql : kSchema) done = done.and_then([&] { return database.Run(sql); });
    return done.and_then([&] { return PrepareRunRows(database); });
  });
}

}  // namespace sadvise::history
