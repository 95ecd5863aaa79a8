// Reads the tables of an Nsight Systems export, whose columns vary with the version that wrote it.
#pragma once

#include "common/base/sql_file.h"

namespace sadvise::importer {

class NsysDatabase {
 public:
  explicit NsysDatabase(const Path& file) : path_(file), file_(file, SqlFile::Access::kImport) {}

  // Fails unless the file is such an export.
  Result<> Check();

  // An absent table has no rows.
  std::uint64_t Rows(const std::string& table);
  // An absent column reads as NULL. One written "@name" is an id in StringIds, and reads as that
  // string; "a|b" is the first of these that the table has.
  Result<> Scan(const std::string& table, const std::vector<std::string_view>& columns,
                const SqlFile::TakeRow& take);

 private:
  Result<> Query(const std::string& sql, const std::string& place, const SqlFile::TakeRow& take);

  Path path_;
  SqlFile file_;
};

}  // namespace sadvise::importer
