// Reads the tables of someone else's SQLite file, whose schema varies.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>

#include "common/base/files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace sadvise::importer {

class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  // Nothing unless the column holds an integer.
  std::optional<std::int64_t> Integer(int column) const;
  // 0 if it holds none.
  template <typename Unsigned = std::uint64_t>
  Unsigned Count(int column) const {
    return static_cast<Unsigned>(std::max<std::int64_t>(Integer(column).value_or(0), 0));
  }
  // Valid until the next row.
  std::string_view Text(int column) const;

 private:
  sqlite3_stmt* statement_;
};

class Database {
 public:
  using Take = std::function<Result<>(const Row& row)>;

  // For reading only. It takes no lock and makes no file beside `file`.
  static Result<Database> Open(const Path& file);

  bool Has(const std::string& table) const;
  bool Has(const std::string& table, const std::string& column) const;
  std::uint64_t Rows(const std::string& table) const;

  // An absent table has no rows. An absent column reads as NULL. One written "@name" is an id in
  // StringIds, and reads as that string; "a|b" is the first of these that the table has.
  Result<> Scan(const std::string& table, const std::vector<std::string_view>& columns,
                const Take& take) const;

 private:
  Result<> Query(const std::string& sql, const std::string& place, const Take& take) const;

  Path file_;
  std::shared_ptr<sqlite3> database_;
};

}  // namespace sadvise::importer
