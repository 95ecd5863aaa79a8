#include "common/base/sql_file.h"

#include <sqlite3.h>

namespace sadvise::inline base {
namespace {

constexpr int kLockPatienceMs = 5000;
constexpr int kMaxImportedValueBytes = 16 << 20;

std::string ImmutableUri(const Path& file) {
  std::string uri = "file:";
  for (const char letter : file.string())
    uri += Format("%{:02X}", static_cast<unsigned char>(letter));
  return uri + "?immutable=1";
}

}  // namespace

int SqlRow::Columns() const { return sqlite3_column_count(statement_); }

// Looking a column up once is faster than asking for its type and its content in turn. SQLite
// allows it where no other thread uses the connection, which SqlFile's mutex ensures.
std::optional<std::int64_t> SqlRow::Integer(int column) const {
  sqlite3_value* value = sqlite3_column_value(statement_, column);
  if (sqlite3_value_type(value) != SQLITE_INTEGER) return std::nullopt;
  return sqlite3_value_int64(value);
}

std::optional<double> SqlRow::Real(int column) const {
  sqlite3_value* value = sqlite3_column_value(statement_, column);
  if (sqlite3_value_type(value) != SQLITE_FLOAT) return std::nullopt;
  return sqlite3_value_double(value);
}

std::string_view SqlRow::Text(int column) const {
  sqlite3_value* value = sqlite3_column_value(statement_, column);
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
  if (text == nullptr) return "";
  return {text, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

SqlFile::SqlFile(Path file, Access access) : file_(std::move(file)) {
  // Our own mutex covers a whole query, so SQLite needs none for each call.
  int flags = SQLITE_OPEN_NOMUTEX;
  flags |=
      access == Access::kWrite ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  const bool imported = access == Access::kImport;
  if (imported) flags |= SQLITE_OPEN_URI;
  sqlite3* connection = nullptr;
  sqlite3_open_v2(imported ? ImmutableUri(file_).c_str() : file_.c_str(), &connection, flags,
                  nullptr);
  connection_.reset(connection, sqlite3_close);
  if (connection == nullptr) return;
  if (access == Access::kRead) sqlite3_busy_timeout(connection, kLockPatienceMs);
  if (imported) sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, kMaxImportedValueBytes);
}

Result<> SqlFile::ForEachRow(const char* sql, const Row& parameters, const TakeRow& take) {
  const std::lock_guard lock(mutex_);
  auto known = statements_.find(std::string_view(sql));
  if (known == statements_.end()) {
    sqlite3_stmt* prepared = nullptr;
    sqlite3_prepare_v2(connection_.get(), sql, -1, &prepared, nullptr);
    if (prepared == nullptr) return Fail("{}: {}", file_.string(), LastError());
    known =
        statements_.emplace(sql, std::shared_ptr<sqlite3_stmt>(prepared, sqlite3_finalize)).first;
  }
  constexpr auto kReset = [](sqlite3_stmt* used) {
    sqlite3_reset(used);
    sqlite3_clear_bindings(used);
  };
  const std::unique_ptr<sqlite3_stmt, decltype(kReset)> statement(known->second.get());
  int number = 0;
  for (const std::string& parameter : parameters) {
    sqlite3_bind_text64(statement.get(), ++number, parameter.data(), parameter.size(), nullptr,
                        SQLITE_UTF8);
  }
  int status = SQLITE_OK;
  while ((status = sqlite3_step(statement.get())) == SQLITE_ROW) {
    if (auto taken = take(SqlRow(statement.get())); !taken) return taken;
  }
  if (status != SQLITE_DONE) return Fail("{}: {}", file_.string(), LastError());
  return {};
}

Result<std::vector<SqlFile::Row>> SqlFile::Query(const char* sql, const Row& parameters) {
  std::vector<Row> rows;
  const auto keep = [&](const SqlRow& found) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < found.Columns(); ++column) row.emplace_back(found.Text(column));
    return Result<>{};
  };
  return ForEachRow(sql, parameters, keep).map([&] { return std::move(rows); });
}

Result<std::vector<std::string>> SqlFile::Column(const char* sql, const Row& parameters) {
  std::vector<std::string> column;
  const auto keep = [&](const SqlRow& found) {
    column.emplace_back(found.Text(0));
    return Result<>{};
  };
  return ForEachRow(sql, parameters, keep).map([&] { return std::move(column); });
}

Result<> SqlFile::Run(const char* sql, const Row& parameters) {
  return ForEachRow(sql, parameters, [](const SqlRow& /*row*/) { return Result<>{}; });
}

Result<> SqlFile::Transact(const std::function<Result<>()>& work) {
  const std::lock_guard lock(mutex_);
  Result<> done = Run("BEGIN").and_then(work).and_then([&] { return Run("COMMIT"); });
  if (!done) static_cast<void>(Run("ROLLBACK"));
  return done;
}

void SqlFile::GiveUpWhen(std::function<bool()> stop) {
  const std::lock_guard lock(mutex_);
  stop_ = std::move(stop);
  const auto ask = [](void* self) { return static_cast<SqlFile*>(self)->stop_() ? 1 : 0; };
  sqlite3_progress_handler(connection_.get(), 1000, ask, this);
}

bool SqlFile::Has(const char* table, const char* column) {
  const std::lock_guard lock(mutex_);
  return sqlite3_table_column_metadata(connection_.get(), nullptr, table, column, nullptr, nullptr,
                                       nullptr, nullptr, nullptr) == SQLITE_OK;
}

std::string SqlFile::LastError() {
  const std::lock_guard lock(mutex_);
  return sqlite3_errmsg(connection_.get());
}

bool SqlFile::IsCorrupt() {
  const std::lock_guard lock(mutex_);
  return sqlite3_errcode(connection_.get()) == SQLITE_CORRUPT;
}

bool SqlFile::IsNoDatabase() {
  const std::lock_guard lock(mutex_);
  return sqlite3_errcode(connection_.get()) == SQLITE_NOTADB;
}

}  // namespace sadvise::inline base
