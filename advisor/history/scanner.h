// Keeps the index in step with the spool.
#pragma once

#include <map>

#include "advisor/history/index.h"
#include "advisor/history/spool.h"

namespace sadvise::history {

// Assumed: room for the default of `keep_jobs`, at 2.6 KiB a record.
inline constexpr std::uint64_t kMostIndexedBytes = std::uint64_t{128} << 20;

// Not thread-safe.
class Scanner {
 public:
  Scanner(const Spool& spool, Index& index, std::uint64_t most_user_bytes = kMostIndexedBytes)
      : spool_(spool), index_(index), most_user_bytes_(most_user_bytes) {}

  struct Outcome {
    std::vector<Error> refused;  // what was wrong with new records
    bool complete = true;        // if not, there were too many changes for one scan
    bool full = false;           // records were left out, as the user has no room for more
    bool untouched = false;      // the folder is as at the last scan
  };

  // A file that could not be read is tried again, here and after a restart, but is among `refused`
  // only once. Calls `between_batches` now and then in a long scan.
  Result<Outcome> Scan(
      uid_t uid, const std::function<void()>& between_batches = [] {});

 private:
  struct Room {
    std::optional<std::uint64_t> used_bytes;  // too high after a removal
    bool recount = false;                     // there was a removal since the last count
    bool full = false;                        // at the last scan
  };

  struct Unread {
    std::set<std::string> names;
    std::string last_tried;  // they take turns
  };

  Result<bool> HasRoom(uid_t uid);
  Result<> RetryUnread(uid_t uid);

  const Spool& spool_;
  Index& index_;
  const std::uint64_t most_user_bytes_;
  std::map<uid_t, Room> rooms_;
  std::map<uid_t, Unread> unread_;
  std::map<uid_t, std::filesystem::file_time_type> scanned_;  // the folder's time, at the last scan
};

}  // namespace sadvise::history
