// One SQLite connection.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "common/base/files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace sadvise::history {

// Thread-safe. It keeps each statement prepared, so values belong in parameters.
class SqlFile {
 public:
  using Row = std::vector<std::string>;

  // A failure shows in the first query.
  explicit SqlFile(Path file);

  Result<std::vector<Row>> Query(const char* sql, const Row& parameters = {});
  Result<std::vector<std::string>> Column(const char* sql, const Row& parameters = {});
  Result<> Run(const char* sql, const Row& parameters = {});
  // All or nothing, even if the process is killed.
  Result<> Transact(const std::function<Result<>()>& work);

  bool IsCorrupt() const;  // as the last query found

 private:
  std::recursive_mutex mutex_;
  Path file_;
  std::shared_ptr<sqlite3> connection_;
  std::map<std::string, std::shared_ptr<sqlite3_stmt>, std::less<>> statements_;  // end before it
};

}  // namespace sadvise::history
