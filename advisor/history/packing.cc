#include "advisor/history/packing.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <thread>

#include "common/base/clock.h"

namespace sadvise::history {
namespace {

namespace files = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kMostEntryBytes = std::size_t{64} << 20;
constexpr std::size_t kMostEntryFiles = 5000;
// A pack is full when it has both of the first two, or one of the others. It is written anew
// whenever an entry leaves it, so it is no larger than it need be.
constexpr std::size_t kEnoughEntries = 64;
constexpr std::size_t kEnoughBytes = std::size_t{2} << 20;
constexpr std::size_t kMostBytes = std::size_t{32} << 20;
constexpr std::size_t kMostFiles = 2000;
constexpr std::chrono::seconds kLockPatience{10};
// In the folder of packs: a folder that is being removed.
constexpr std::string_view kGonePrefix = ".gone.";

struct Fill {
  std::size_t entries = 0;
  std::size_t files = 0;
  std::size_t bytes = 0;

  bool IsFull() const {
    return (entries >= kEnoughEntries && bytes >= kEnoughBytes) || bytes >= kMostBytes ||
           files >= kMostFiles;
  }
};

Fill FillOf(const PackFile& pack) {
  Fill fill{.files = pack.members().size()};
  std::string_view last;
  for (const PackMember& member : pack.members()) {
    fill.entries += EntryOf(member.name) != std::exchange(last, EntryOf(member.name)) ? 1 : 0;
    fill.bytes += member.bytes;
  }
  return fill;
}

// The files of a new pack. The first of a name counts.
class Draft {
 public:
  void Add(FileToPack file) {
    if (files_.contains(file.name)) return;
    fill_.entries += entries_.emplace(EntryOf(file.name)).second ? 1 : 0;
    fill_.files += 1;
    fill_.bytes += file.content.size();
    const std::string name = file.name;
    files_.emplace(name, std::move(file));
  }

  // Those that `keeps` accepts by their entry.
  Result<> Add(const PackFile& pack, const std::function<bool(std::string_view)>& keeps) {
    for (const PackMember& member : pack.members()) {
      if (!keeps(EntryOf(member.name))) continue;
      auto content = pack.Read(member, kMostEntryBytes);
      if (!content) return Pass(content);
      Add({member.name, member.unix_seconds, *std::move(content)});
    }
    return {};
  }

  const Fill& fill() const { return fill_; }

  // In place of `old`, if given, it keeps that pack's rank among the others.
  Result<> Write(const Path& folder, const Path& old = {}) && {
    if (files_.empty()) return {};
    std::vector<FileToPack> list;
    std::set<std::uint32_t> jobs;
    for (auto& [name, file] : files_) {
      jobs.insert(JobOf(name));
      list.push_back(std::move(file));
    }
    return WritePack(old.empty() ? NewPackPath(folder, *jobs.begin(), *jobs.rbegin()) : old, list);
  }

 private:
  std::map<std::string, FileToPack> files_;
  std::set<std::string> entries_;
  Fill fill_;
};

std::optional<std::vector<FileToPack>> ReadEntry(const Path& folder, const LooseEntry& entry) {
  std::error_code ignored;
  const Path path = folder / entry.name;
  const bool is_folder = files::is_directory(files::symlink_status(path, ignored));
  const std::vector<Path> paths = is_folder ? ListFolder(path) : std::vector{path};
  if (paths.empty() || paths.size() > kMostEntryFiles) return std::nullopt;
  std::vector<FileToPack> read;
  std::size_t room = kMostEntryBytes;
  for (const Path& file : paths) {
    const bool is_mark = files::is_directory(file, ignored) && files::is_empty(file, ignored);
    if (is_mark || file.filename().string().starts_with(".draft.")) continue;
    const std::string name = file.lexically_relative(folder);
    auto content = ReadFile(file, room, getuid());
    if (!content || !CanBePacked(name)) return std::nullopt;
    room -= content->size();
    read.push_back({name, entry.unix_seconds, *std::move(content)});
  }
  return read;
}

// At once, so that no reader finds half of a folder.
bool RemoveLoose(const Path& path) {
  std::error_code error;
  const Path gone = path.parent_path() / kPacksFolder / Format("{}{}", kGonePrefix, UnixNs());
  const bool moved = files::is_directory(files::symlink_status(path, error)) &&
                     rename(path.c_str(), gone.c_str()) == 0;
  return files::remove_all(moved ? gone : path, error) > 0 && !error;
}

bool IsUnchanged(const Path& folder, const LooseEntry& entry) {
  struct stat status {};
  return lstat((folder / entry.name).c_str(), &status) == 0 &&
         status.st_mtime == entry.unix_seconds;
}

// The name of a pack must be on the disk before its files leave it.
bool Sync(const Path& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return opened && (fsync(opened.get()) == 0 || errno == EINVAL);
}

// Or one process could pack what another has just removed. Nothing if another still has it at
// `deadline`. Where the file system is full or has no locks, the work goes on without one.
std::optional<Descriptor> Lock(const Path& folder, Deadline deadline) {
  // The service reads as the spool's group.
  const mode_t before = umask(0);
  mkdir((folder / kPacksFolder).c_str(), 0750);
  umask(before);
  Descriptor lock(open((folder / kPacksFolder / "lock").c_str(),
                       O_CREAT | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600));
  while (lock && flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (Clock::now() >= deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return lock;
}

}  // namespace

void PackEntries(const Path& folder, std::vector<LooseEntry> entries, Deadline deadline) {
  if (entries.empty()) return;
  std::ranges::sort(entries, {}, [](const LooseEntry& entry) { return JobOf(entry.name); });
  const auto lock = Lock(folder, Clock::now());
  if (!lock) return;
  for (auto next = entries.begin(); next != entries.end() && Clock::now() < deadline;) {
    Draft draft;
    std::vector<LooseEntry> taken;
    for (; next != entries.end() && !draft.fill().IsFull() && Clock::now() < deadline; ++next) {
      auto read = ReadEntry(folder, *next);
      if (!read) continue;
      for (FileToPack& file : *read) draft.Add(std::move(file));
      taken.push_back(*next);
    }
    if (taken.empty()) continue;
    // The newest pack goes in too if it has room, so that a user of few jobs has few packs.
    Path merged;
    const std::vector<Path> packs = ListFolder(folder / kPacksFolder, "pack.");
    const auto last = packs.empty() || draft.fill().IsFull()
                          ? Fail("none")
                          : PackFile::Open(packs.back(), getuid());
    if (last && !FillOf(*last).IsFull() && draft.Add(*last, [](std::string_view) { return true; }))
      merged = last->path();
    if (!std::move(draft).Write(folder) || !Sync(folder / kPacksFolder)) return;
    if (!merged.empty()) unlink(merged.c_str());
    for (const LooseEntry& entry : taken) {
      if (IsUnchanged(folder, entry)) RemoveLoose(folder / entry.name);
    }
  }
}

Result<std::size_t> RemoveEntries(const Path& folder,
                                  const std::set<std::string, std::less<>>& names,
                                  Deadline deadline) {
  if (names.empty()) return 0;
  const auto lock = Lock(folder, std::min(deadline, Clock::now() + kLockPatience));
  if (!lock) return Fail("{}: it is being packed; try again in a minute", folder.string());
  std::set<std::string> removed;
  Result<> outcome;
  ForEachPack(folder, std::nullopt, [&](const PackFile& pack) {
    std::set<std::string> held;
    for (const PackMember& member : pack.members()) {
      if (names.contains(EntryOf(member.name))) held.emplace(EntryOf(member.name));
    }
    if (held.empty() || Clock::now() > deadline) return;
    Draft rest;
    Result<> done = rest.Add(pack, [&](std::string_view entry) { return !names.contains(entry); });
    if (done && rest.fill().files == 0) unlink(pack.path().c_str());
    done = done.and_then([&] { return std::move(rest).Write(folder, pack.path()); });
    if (done) removed.merge(held);
    if (!done) outcome = done;
  });
  // The service looks into a folder only when that has changed.
  if (!removed.empty()) utimensat(AT_FDCWD, folder.c_str(), nullptr, 0);
  for (const std::string& name : names) {
    if (Clock::now() > deadline) break;
    std::error_code ignored;
    if (RemoveLoose(folder / name)) {
      removed.insert(name);
    } else if (files::exists(files::symlink_status(folder / name, ignored))) {
      outcome =
          Fail("{}: cannot remove it; check the spool's permissions", (folder / name).string());
    }
  }
  return outcome.map([&] { return removed.size(); });
}

void RemoveLeftovers(const Path& folder) {
  using namespace std::chrono_literals;
  for (const Path& path : ListFolder(folder / kPacksFolder, ".")) {
    std::error_code error;
    const auto changed = files::last_write_time(path, error);
    if (!error && std::chrono::file_clock::now() - changed > 1h) files::remove_all(path, error);
  }
}

}  // namespace sadvise::history
