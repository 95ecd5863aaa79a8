#include "advisor/history/retention.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "advisor/history/packing.h"

namespace sadvise::history {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

using Age = std::pair<std::int64_t, std::int64_t>;  // when it last changed, and its job's id

// `loose` are the entries of `folder` that are not packed.
std::size_t PruneAmong(const Path& folder, const std::vector<Path>& loose, const SiteConfig& site,
                       Deadline deadline) {
  const std::time_t now = std::time(nullptr);
  const std::time_t expiry = now - std::chrono::seconds(site.keep).count();
  std::map<std::string, Age> ages;
  std::vector<LooseEntry> to_pack;
  std::set<std::string, std::less<>> doomed;
  // If there are too many to look at in the time, the oldest jobs still get packed.
  const Deadline half_time =
      deadline == Deadline::max() ? deadline : deadline - (deadline - Clock::now()) / 2;
  for (const Path& path : loose) {
    struct stat status {};
    if (Clock::now() > half_time) break;
    if (lstat(path.c_str(), &status) != 0) continue;
    const std::string name = path.filename();
    ages[name] = {status.st_mtime, JobOf(name)};
    if (status.st_mtime < now - std::chrono::seconds(site.pack_after).count())
      to_pack.push_back({name, status.st_mtime});
  }
  const bool saw_all = Clock::now() <= half_time;
  ForEachPack(folder, std::nullopt, [&](const PackFile& pack) {
    for (const PackMember& member : pack.members()) {
      std::string name(EntryOf(member.name));
      // A loose part of it that we have not seen may be newer.
      if (!saw_all && !ages.contains(name)) continue;
      Age& age = ages[name];
      age = std::max(age, Age{member.unix_seconds, JobOf(name)});
    }
  });
  std::vector<std::pair<Age, std::string>> newest_first;
  for (const auto& [name, age] : ages) newest_first.emplace_back(age, name);
  std::ranges::sort(newest_first, std::greater{});
  for (std::size_t place = 0; place < newest_first.size(); ++place) {
    const auto& [age, name] = newest_first[place];
    if (age.first < expiry || place >= site.keep_jobs) doomed.insert(name);
  }
  const std::size_t removed = RemoveEntries(folder, doomed, deadline).value_or(0);
  std::erase_if(to_pack, [&](const LooseEntry& entry) { return doomed.contains(entry.name); });
  PackEntries(folder, std::move(to_pack), deadline);
  RemoveLeftovers(folder);
  return removed;
}

std::vector<Path> LooseFiles(const Path& folder) {
  std::vector<Path> files = ListFolder(folder);
  std::erase(files, folder / kPacksFolder);
  return files;
}

// It is empty after a job's pruning, and has a word after that of `sadvise prune`.
Path StampOf(const SiteConfig& site) { return Spool(site.spool).UserFolder(getuid()) / "pruned"; }

}  // namespace

std::size_t Prune(const SiteConfig& site, Deadline deadline) {
  const Spool spool(site.spool);
  const uid_t uid = getuid();
  if (!spool.IsOwnFolder(uid)) return 0;
  // So that many profiles do not keep the records from ever having their turn.
  const auto share = [&](int parts) {
    return deadline == Deadline::max() ? deadline
                                       : Clock::now() + (deadline - Clock::now()) / parts;
  };
  const Path lists = spool.RunListFolder(uid);
  PruneAmong(lists, LooseFiles(lists), site, share(3));
  const Path records = spool.RecordFolder(uid);
  const std::size_t removed = PruneAmong(records, LooseFiles(records), site, share(2));
  return removed + PruneAmong(spool.UserFolder(uid), spool.JobFolders(uid), site, deadline);
}

std::size_t PruneFully(const SiteConfig& site) {
  const std::size_t removed = Prune(site, Deadline::max());
  if (Spool(site.spool).IsOwnFolder(getuid()))
    static_cast<void>(WriteFile(StampOf(site), "fully\n"));  // or jobs go on pruning
  return removed;
}

void PruneNowAndThen(const SiteConfig& site) {
  const Path stamp = StampOf(site);
  std::error_code never;
  const auto last = std::filesystem::last_write_time(stamp, never);
  if (!never && std::chrono::abs(std::chrono::file_clock::now() - last) <
                    (std::filesystem::is_empty(stamp, never) ? 1h : 24h))
    return;
  if (WriteFile(stamp, "")) Prune(site, Clock::now() + 1s);
}

}  // namespace sadvise::history
