#include "advisor/history/scanner.h"

#include <algorithm>

namespace sadvise::history {
namespace {

// Some file systems keep whole seconds, so a folder this fresh may change again unnoticed.
constexpr std::chrono::seconds kTimeGrain{2};
// So that no user holds up the others, or a trial's note.
constexpr std::size_t kMostChangesInAScan = 5000;
constexpr std::size_t kFilesInATransaction = 32;
constexpr std::size_t kMostFailedRetriesInAScan = 8;
constexpr std::size_t kMostProseBytes = 512;

// The index notes a file that could not be read by its name and this. No file's name has a slash.
constexpr std::string_view kUnreadMark = "/unread";
std::string NoteOfUnread(std::string name) { return name.append(kUnreadMark); }

void CutProse(record::RunRecord& record) {
  for (std::string* text : {&record.submission.name, &record.submission.reason}) {
    text->resize(CutText(*text, kMostProseBytes).size());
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

// Neither a mended file nor a file system that is back shows in the folder's time.
Result<> Scanner::RetryUnread(uid_t uid) {
  if (!unread_.contains(uid)) {
    const auto known = index_.Files(uid);
    if (!known) return Pass(known);
    std::set<std::string>& noted = unread_[uid].names;
    for (const std::string& name : *known) {
      if (name.ends_with(kUnreadMark))
        noted.insert(name.substr(0, name.size() - kUnreadMark.size()));
    }
  }
  auto& [names, last_tried] = unread_[uid];
  std::size_t failures = 0;
  for (std::size_t left = std::min(names.size(), kMostChangesInAScan + 1);
       left > 0 && failures < kMostFailedRetriesInAScan; --left) {
    const auto next = names.upper_bound(last_tried);
    last_tried = next != names.end() ? *next : *names.begin();
    if (!Spool::ReadRecord(spool_.RecordFolder(uid) / last_tried, uid)) {
      ++failures;
      continue;
    }
    scanned_.erase(uid);  // without its note, the scan takes it for new
    if (auto removed = index_.Remove(uid, NoteOfUnread(last_tried)); !removed) return removed;
    names.erase(last_tried);
  }
  return {};
}

Result<Scanner::Outcome> Scanner::Scan(uid_t uid, const std::function<void()>& between_batches) {
  std::error_code unreadable;
  const auto changed = std::filesystem::last_write_time(spool_.RecordFolder(uid), unreadable);
  Room& room = rooms_[uid];
  if (const auto retried = RetryUnread(uid); !retried) return Pass(retried);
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
  const bool none_listed = files.empty();
  std::set<std::string>& unread = unread_[uid].names;
  unread.clear();
  std::erase_if(files, [&](const Path& file) {
    const std::string name = file.filename();
    if (gone->erase(name) > 0) return true;
    return gone->erase(NoteOfUnread(name)) > 0 && unread.insert(name).second;
  });
  // A listing that failed looks like files that are gone, so the next scan lists again.
  const bool doubtful =
      !gone->empty() || (none_listed && !unreadable &&
                         !std::filesystem::is_empty(spool_.RecordFolder(uid), unreadable));
  std::size_t changes = 0;
  for (const std::string& name : *gone) {
    if (++changes > kMostChangesInAScan) break;
    room.recount = true;
    if (const auto removed = index_.Remove(uid, name); !removed) return Pass(removed);
  }
  Index::NewFiles new_files;
  for (const Path& file : files) {
    if (++changes > kMostChangesInAScan) break;
    if (new_files.empty()) {
      const auto has_room = HasRoom(uid);
      if (!has_room) return Pass(has_room);
      outcome.full = !*has_room;
      if (outcome.full) break;
    }
    auto record = Spool::ReadRecord(file, uid);
    const std::string name = record ? file.filename().string() : NoteOfUnread(file.filename());
    if (record) {
      CutProse(*record);
    } else {
      outcome.refused.push_back(record.error());
      unread.insert(file.filename());
    }
    room.used_bytes =
        room.used_bytes.value_or(0) + name.size() + (record ? ToJson(*record).size() : 0);
    new_files[name] = record ? std::optional(std::move(*record)) : std::nullopt;
    if (new_files.size() < kFilesInATransaction) continue;
    if (const auto added = index_.Add(uid, std::exchange(new_files, {})); !added)
      return Pass(added);
    between_batches();
  }
  if (const auto added = index_.Add(uid, new_files); !added) return Pass(added);
  room.full = outcome.full;
  // Part of a history could show a success and hide the failure after it.
  outcome.complete = changes <= kMostChangesInAScan;
  if (!outcome.complete) return outcome;
  if (const auto refreshed = index_.Refresh(uid); !refreshed) return Pass(refreshed);
  if (!fresh && !doubtful) scanned_[uid] = changed;
  return outcome;
}

}  // namespace sadvise::history
