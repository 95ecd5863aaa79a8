#include "advisor/history/scanner.h"

#include <algorithm>

namespace sadvise {
namespace {

// Some file systems keep whole seconds, so a folder this fresh may change again unnoticed.
constexpr std::chrono::seconds kTimeGrain{2};
// So that no user holds up the others, or a trial's note.
constexpr std::size_t kMostChangesInAScan = 5000;
constexpr std::size_t kFilesInATransaction = 32;
constexpr std::size_t kMostProseBytes = 512;

void CutProse(RunRecord& record) {
  for (std::string* text : {&record.submission.name, &record.submission.reason}) {
    text->resize(std::min(text->size(), kMostProseBytes));
  }
}

}  // namespace

// Counting is slow, so it is done once, and again only where a removal may have made room.
Result<bool> Scanner::HasRoom(uid_t uid) {
  Room& room = rooms_[uid];
  if (!room.used_bytes || (room.recount && *room.used_bytes >= most_user_bytes_)) {
    const auto bytes = index_.Bytes(uid);
    if (!bytes) return Pass(bytes);
    room.used_bytes = *bytes;
    room.recount = false;
  }
  return *room.used_bytes < most_user_bytes_;
}

Result<Scanner::Outcome> Scanner::Scan(uid_t uid, const std::function<void()>& between_batches) {
  std::error_code unreadable;
  const auto changed = std::filesystem::last_write_time(spool_.RecordFolder(uid), unreadable);
  Room& room = rooms_[uid];
  if (const auto last = scanned_.find(uid); last != scanned_.end() && last->second == changed) {
    return Outcome{.full = room.full, .untouched = true};
  }
  Outcome outcome;
  const bool fresh =
      !unreadable && std::chrono::abs(std::chrono::file_clock::now() - changed) < kTimeGrain;
  scanned_.erase(uid);
  auto gone = index_.Files(uid);
  if (!gone) return Pass(gone);
  std::vector<Path> files = spool_.RecordFiles(uid);
  std::erase_if(files, [&](const Path& file) { return gone->erase(file.filename()) > 0; });
  std::size_t changes = 0;
  for (const std::string& name : *gone) {
    if (++changes > kMostChangesInAScan) break;
    room.recount = true;
    if (const auto removed = index_.Remove(uid, name); !removed) return Pass(removed);
  }
  Index::Arrivals arrivals;
  for (const Path& file : files) {
    if (++changes > kMostChangesInAScan) break;
    if (arrivals.empty()) {
      const auto has_room = HasRoom(uid);
      if (!has_room) return Pass(has_room);
      outcome.full = !*has_room;
      if (outcome.full) break;
    }
    const std::string name = file.filename();
    auto record = Spool::ReadRecord(file, uid);
    if (!record) outcome.refused.push_back(record.error());
    if (record) CutProse(*record);
    room.used_bytes =
        room.used_bytes.value_or(0) + name.size() + (record ? ToJson(*record).size() : 0);
    arrivals[name] = record ? std::optional(std::move(*record)) : std::nullopt;
    if (arrivals.size() < kFilesInATransaction) continue;
    if (const auto added = index_.Add(uid, std::exchange(arrivals, {})); !added) return Pass(added);
    between_batches();
  }
  if (const auto added = index_.Add(uid, arrivals); !added) return Pass(added);
  room.full = outcome.full;
  // Part of a history could show a success and hide the failure after it.
  outcome.complete = changes <= kMostChangesInAScan;
  if (!outcome.complete) return outcome;
  if (const auto refreshed = index_.Refresh(uid); !refreshed) return Pass(refreshed);
  if (!fresh) scanned_[uid] = changed;
  return outcome;
}

}  // namespace sadvise
