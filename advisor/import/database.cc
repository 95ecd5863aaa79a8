#include "advisor/import/database.h"

#include <sqlite3.h>

#include "common/base/text.h"

namespace sadvise::importer {
namespace {

constexpr int kMaxValueBytes = 16 << 20;

// `immutable` does without locks, which many cluster file systems refuse.
std::string UriOf(const Path& file) {
  std::string uri = "file:";
  for (const char letter : file.string())
    uri += Format("%{:02X}", static_cast<unsigned char>(letter));
  return uri + "?immutable=1";
}

}  // namespace

std::optional<std::int64_t> Row::Integer(int column) const {
  if (sqlite3_column_type(statement_, column) != SQLITE_INTEGER) return std::nullopt;
  return sqlite3_column_int64(statement_, column);
}

std::string_view Row::Text(int column) const {
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  return text != nullptr ? text : "";
}

Result<Database> Database::Open(const Path& file) {
  sqlite3* opened = nullptr;
  sqlite3_open_v2(UriOf(file).c_str(), &opened,  // a failure shows in the first query
                  SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  Database database;
  database.file_ = file;
  database.database_.reset(opened, sqlite3_close);
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, kMaxValueBytes);
  const auto readable = database.Query("SELECT name FROM sqlite_master", "its list of tables",
                                       [](const Row& /*row*/) { return Result<>{}; });
  if (sqlite3_errcode(opened) == SQLITE_NOTADB) {
    return Fail("{}: SQLite cannot open it; unpack it if it is compressed, or export it again",
                file.string());
  }
  if (!readable) return Pass(readable);
  return database;
}

// Views do not count, so no query of the file's own is ever run.
bool Database::Has(const std::string& table) const {
  return sqlite3_table_column_metadata(database_.get(), nullptr, table.c_str(), nullptr, nullptr,
                                       nullptr, nullptr, nullptr, nullptr) == SQLITE_OK;
}

bool Database::Has(const std::string& table, const std::string& column) const {
  return sqlite3_table_column_metadata(database_.get(), nullptr, table.c_str(), column.c_str(),
                                       nullptr, nullptr, nullptr, nullptr, nullptr) == SQLITE_OK;
}

std::uint64_t Database::Rows(const std::string& table) const {
  std::uint64_t rows = 0;
  if (!Has(table)) return rows;
  // Damage is for Scan to report.
  std::ignore = Query("SELECT count(*) FROM " + table, table, [&](const Row& row) {
    rows = row.Count(0);
    return Result<>{};
  });
  return rows;
}

Result<> Database::Scan(const std::string& table, const std::vector<std::string_view>& columns,
                        const Take& take) const {
  if (!Has(table)) return {};
  std::string selected;
  std::string join;
  for (const std::string_view column : columns) {
    std::string value = "NULL";
    for (const std::string_view name : Split(column, "@|")) {
      if (value == "NULL" && Has(table, std::string(name))) value = Format("t.\"{}\"", name);
    }
    if (column.starts_with('@')) {
      join = " LEFT JOIN StringIds s ON s.id = " + std::exchange(value, "s.value");
    }
    selected += (selected.empty() ? "" : ", ") + value;
  }
  return Query(Format("SELECT {} FROM {} t{}", selected, table, join), "table " + table, take);
}

Result<> Database::Query(const std::string& sql, const std::string& place, const Take& take) const {
  sqlite3_stmt* prepared = nullptr;
  int code = sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(prepared,
                                                                             sqlite3_finalize);
  std::uint64_t row = 1;
  for (; prepared != nullptr && (code = sqlite3_step(prepared)) == SQLITE_ROW; ++row) {
    if (auto taken = take(Row(prepared)); !taken) return taken;
  }
  if (code == SQLITE_DONE) return {};
  return Fail("{}: {}, row {}: {}; the file is cut short or damaged: copy or export it again",
              file_.string(), place, row, sqlite3_errmsg(database_.get()));
}

}  // namespace sadvise::importer
