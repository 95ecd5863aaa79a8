#include "advisor/history/scanner.h"

namespace sadvise {
namespace {

// Some file systems keep whole seconds, so a folder this fresh may change again unnoticed.
constexpr std::chrono::seconds kTimeGrain{2};
// So that no user holds up the others, or a trial's note.
constexpr std::size_t kMostChangesInAScan = 5000;
constexpr std::size_t kFilesInATransaction = 32;

}  // namespace

Result<Scanner::Outcome> Scanner::Scan(uid_t uid) {
  std::error_code unreadable;
  const auto changed = std::filesystem::last_write_time(spool_.RecordFolder(uid), unreadable);
  Outcome outcome;
  if (const auto last = scanned_.find(uid); last != scanned_.end() && last->second == changed) {
    return outcome;
  }
  const bool fresh =
      !unreadable && std::chrono::abs(std::chrono::file_clock::now() - changed) < kTimeGrain;
  scanned_.erase(uid);
  auto gone = index_.Files(uid);
  if (!gone) return Pass(gone);
  std::size_t changes = 0;
  Index::Arrivals arrivals;
  for (const Path& file : spool_.RecordFiles(uid)) {
    const std::string name = file.filename();
    if (gone->erase(name) > 0 || ++changes > kMostChangesInAScan) continue;
    auto record = Spool::ReadRecord(file, uid);
    if (!record) outcome.refused.push_back(record.error());
    arrivals[name] = record ? std::optional(std::move(*record)) : std::nullopt;
    if (arrivals.size() < kFilesInATransaction) continue;
    if (const auto added = index_.Add(uid, std::exchange(arrivals, {})); !added) return Pass(added);
  }
  if (const auto added = index_.Add(uid, arrivals); !added) return Pass(added);
  for (const std::string& name : *gone) {
    if (++changes > kMostChangesInAScan) break;
    if (const auto removed = index_.Remove(uid, name); !removed) return Pass(removed);
  }
  // Part of a history could show a success and hide the failure after it.
  outcome.complete = changes <= kMostChangesInAScan;
  if (!outcome.complete) return outcome;
  if (const auto refreshed = index_.Refresh(uid); !refreshed) return Pass(refreshed);
  if (!fresh) scanned_[uid] = changed;
  return outcome;
}

}  // namespace sadvise
