// Keeps the index in step with the spool.
#pragma once

#include <map>

#include "advisor/history/index.h"
#include "advisor/history/spool.h"

namespace sadvise {

// Not thread-safe.
class Scanner {
 public:
  Scanner(const Spool& spool, Index& index) : spool_(spool), index_(index) {}

  // Returns what was wrong with the new records that it refused. A record counts only for the user
  // who owns its file.
  Result<std::vector<Error>> Scan(uid_t uid);

 private:
  const Spool& spool_;
  Index& index_;
  std::map<uid_t, std::filesystem::file_time_type> scanned_;  // the folder's time, at the last scan
};

}  // namespace sadvise
