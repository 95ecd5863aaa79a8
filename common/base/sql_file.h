// One connection to an SQLite file.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "common/base/files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace sadvise::inline base {

// The row that a query has reached. It and its texts are valid until the next row.
class SqlRow {
 public:
  explicit SqlRow(sqlite3_stmt* statement) : statement_(statement) {}

  int Columns() const;
  // Nothing unless the column holds a value of that type.
  std::optional<std::int64_t> Integer(int column) const;
  std::optional<double> Real(int column) const;
  // 0 unless it holds a positive integer.
  template <typename Unsigned = std::uint64_t>
  Unsigned Count(int column) const {
    return static_cast<Unsigned>(std::max<std::int64_t>(Integer(column).value_or(0), 0));
  }
  // Any value as text. NULL is empty.
  std::string_view Text(int column) const;

 private:
  sqlite3_stmt* statement_;
};

// Thread-safe. It keeps each statement prepared, so values belong in parameters.
class SqlFile {
 public:
  using Row = std::vector<std::string>;
  using TakeRow = std::function<Result<>(const SqlRow& row)>;

  enum class Access : std::uint8_t {
    kWrite,  // creates the file if it is missing
    kRead,   // waits a few seconds for a writer's lock
    // For a user's finished file. It takes no lock, which many cluster file systems refuse, and
    // makes no file beside it. A value may have 16 MiB.
    kImport,
  };

  // A failure shows in the first query.
  explicit SqlFile(Path file, Access access = Access::kWrite);

  // Stops at the first error of `take`, and returns it.
  Result<> ForEachRow(const char* sql, const Row& parameters, const TakeRow& take);
  Result<std::vector<Row>> Query(const char* sql, const Row& parameters = {});
  Result<std::vector<std::string>> Column(const char* sql, const Row& parameters = {});
  Result<> Run(const char* sql, const Row& parameters = {});
  // All or nothing, even if the process is killed.
  Result<> Transact(const std::function<Result<>()>& work);

  // A query then fails as soon as `stop` returns true.
  void GiveUpWhen(std::function<bool()> stop);

  // Whether it has that table, with that column if one is given. A view is no table.
  bool Has(const char* table, const char* column = nullptr);

  // Why the last query failed.
  std::string LastError();
  bool IsCorrupt();
  bool IsNoDatabase();

 private:
  std::recursive_mutex mutex_;
  Path file_;
  std::function<bool()> stop_;
  std::shared_ptr<sqlite3> connection_;
  std::map<std::string, std::shared_ptr<sqlite3_stmt>, std::less<>> statements_;  // end before it
};

}  // namespace sadvise::inline base
