#include "advisor/history/sql_file.h"

#include <sqlite3.h>

namespace sadvise::history {

SqlFile::SqlFile(Path file) : file_(std::move(file)) {
  sqlite3* connection = nullptr;
  sqlite3_open(file_.c_str(), &connection);
  connection_.reset(connection, sqlite3_close);
}

Result<std::vector<SqlFile::Row>> SqlFile::Query(const char* sql, const Row& parameters) {
  const std::lock_guard lock(mutex_);
  sqlite3_stmt* statement = nullptr;
  int status = SQLITE_OK;
  if (const auto known = statements_.find(std::string_view(sql)); known != statements_.end()) {
    statement = known->second.get();
  } else {
    status = sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr);
    if (statement != nullptr) statements_[sql].reset(statement, sqlite3_finalize);
  }
  const std::shared_ptr<sqlite3_stmt> reset(statement, [](sqlite3_stmt* used) {
    if (used == nullptr) return;
    sqlite3_reset(used);
    sqlite3_clear_bindings(used);
  });
  int number = 0;
  for (const std::string& parameter : parameters) {
    sqlite3_bind_text64(statement, ++number, parameter.data(), parameter.size(), nullptr,
                        SQLITE_UTF8);
  }
  std::vector<Row> rows;
  while (statement != nullptr && (status = sqlite3_step(statement)) == SQLITE_ROW) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
      row.emplace_back(text != nullptr ? text : "", sqlite3_column_bytes(statement, column));
    }
  }
  if (status != SQLITE_DONE) return Fail("{}: {}", file_.string(), sqlite3_errstr(status));
  return rows;
}

Result<std::vector<std::string>> SqlFile::Column(const char* sql, const Row& parameters) {
  return Query(sql, parameters).map([](std::vector<Row> rows) {
    std::vector<std::string> column;
    column.reserve(rows.size());
    for (Row& row : rows) column.push_back(std::move(row.at(0)));
    return column;
  });
}

Result<> SqlFile::Run(const char* sql, const Row& parameters) {
  return Query(sql, parameters).map([](const auto& /*rows*/) {});
}

Result<> SqlFile::Transact(const std::function<Result<>()>& work) {
  const std::lock_guard lock(mutex_);
  Result<> done = Run("BEGIN").and_then(work).and_then([&] { return Run("COMMIT"); });
  if (!done) static_cast<void>(Run("ROLLBACK"));
  return done;
}

bool SqlFile::IsCorrupt() const { return sqlite3_errcode(connection_.get()) == SQLITE_CORRUPT; }

}  // namespace sadvise::history
