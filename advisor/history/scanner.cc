#include "advisor/history/scanner.h"

namespace sadvise {
namespace {

// Some file systems keep whole seconds, so a folder this fresh may change again unnoticed.
constexpr std::chrono::seconds kTimeGrain{2};

}  // namespace

Result<std::vector<Error>> Scanner::Scan(uid_t uid) {
  const Path folder = spool_.RecordFolder(uid);
  std::error_code unreadable;
  const auto changed = std::filesystem::last_write_time(folder, unreadable);
  std::vector<Error> refused;
  if (const auto last = scanned_.find(uid); last != scanned_.end() && last->second == changed) {
    return refused;
  }
  const bool fresh =
      !unreadable && std::chrono::abs(std::chrono::file_clock::now() - changed) < kTimeGrain;
  auto gone = index_.Files(uid);
  if (!gone) return Pass(gone);
  for (const Path& file : ListFolder(folder)) {
    const std::string name = file.filename();
    if (file.extension() != ".json" || gone->erase(name) > 0) continue;
    const auto record = ReadFile(file, kMaxRecordBytes, uid).and_then([&](const std::string& text) {
      return ParseRunRecord(text, file.string());
    });
    if (!record) refused.push_back(record.error());
    const auto added = index_.Add(uid, name, record ? std::optional(*record) : std::nullopt);
    if (!added) return Pass(added);
  }
  for (const std::string& name : *gone) {
    if (const auto removed = index_.Remove(uid, name); !removed) return Pass(removed);
  }
  scanned_.erase(uid);
  if (!fresh) scanned_[uid] = changed;
  return refused;
}

}  // namespace sadvise
