// Only tables are read, never views, so no query of the file's own is ever run.
#include "advisor/import/nsys_database.h"

#include "common/base/text.h"

namespace sadvise::importer {

Result<> NsysDatabase::Check() {
  auto readable = Query("SELECT name FROM sqlite_master", "its list of tables",
                        [](const SqlRow& /*row*/) { return Result<>{}; });
  if (file_.IsNoDatabase()) {
    return Fail("{}: SQLite cannot open it; unpack it if it is compressed, or export it again",
                path_.string());
  }
  if (!readable || file_.Has("StringIds")) return readable;
  return Fail("{}: a database with no table StringIds; name one from `nsys export --type sqlite`",
              path_.string());
}

std::uint64_t NsysDatabase::Rows(const std::string& table) {
  std::uint64_t rows = 0;
  if (!file_.Has(table.c_str())) return rows;
  // Damage is for Scan to report.
  std::ignore = Query("SELECT count(*) FROM " + table, table, [&](const SqlRow& row) {
    rows = row.Count(0);
    return Result<>{};
  });
  return rows;
}

Result<> NsysDatabase::Scan(const std::string& table, const std::vector<std::string_view>& columns,
                            const SqlFile::TakeRow& take) {
  if (!file_.Has(table.c_str())) return {};
  std::string selected;
  std::string join;
  for (const std::string_view column : columns) {
    std::string value = "NULL";
    for (const std::string_view name : Split(column, "@|")) {
      if (value == "NULL" && file_.Has(table.c_str(), std::string(name).c_str()))
        value = Format("t.\"{}\"", name);
    }
    if (column.starts_with('@')) {
      join = " LEFT JOIN StringIds s ON s.id = " + std::exchange(value, "s.value");
    }
    selected += (selected.empty() ? "" : ", ") + value;
  }
  return Query(Format("SELECT {} FROM {} t{}", selected, table, join), "table " + table, take);
}

Result<> NsysDatabase::Query(const std::string& sql, const std::string& place,
                             const SqlFile::TakeRow& take) {
  std::uint64_t rows = 0;
  bool refused = false;
  auto read = file_.ForEachRow(sql.c_str(), {}, [&](const SqlRow& row) {
    ++rows;
    Result<> taken = take(row);
    refused = !taken;
    return taken;
  });
  if (read || refused) return read;
  return Fail("{}: {}, row {}: {}; the file is cut short or damaged: copy or export it again",
              path_.string(), place, rows + 1, file_.LastError());
}

}  // namespace sadvise::importer
