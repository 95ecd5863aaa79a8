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

  struct Outcome {
    std::vector<Error> refused;  // what was wrong with new records
    bool complete = true;        // if not, there were too many changes for one scan
  };

  Result<Outcome> Scan(uid_t uid);

 private:
  const Spool& spool_;
  Index& index_;
  std::map<uid_t, std::filesystem::file_time_type> scanned_;  // the folder's time, at the last scan
};

}  // namespace sadvise
