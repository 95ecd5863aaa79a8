#include "advisor/fleet/gather.h"

#include <dirent.h>
#include <fcntl.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <memory_resource>
#include <unordered_map>

#include "advisor/history/packed_folder.h"
#include "advisor/history/run_rows.h"
#include "advisor/history/spool.h"

namespace sadvise::fleet {
namespace {

// Only what falls into the period matters. ListFolder would take seconds for a million names.
void CompareWithSpool(const Path& folder, std::span<const history::RunRow> run_rows, Period period,
                      Gaps& gaps) {
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<std::string_view, bool> is_seen(run_rows.size(), &memory);
  for (const history::RunRow& row : run_rows) is_seen.emplace(row.file, false);
  const auto is_indexed = [&](std::string_view name) {
    const auto found = is_seen.find(name);
    return found != is_seen.end() && (found->second = true);
  };
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(
      descriptor >= 0 ? fdopendir(descriptor) : nullptr, closedir);
  if (!listing && errno != ENOENT) {
    gaps.unlisted_users = 1;
    return;
  }
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (!name.ends_with(".json") || is_indexed(name)) continue;
    struct stat status {};
    if (fstatat(descriptor, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        status.st_mtime > period.SinceUnixSeconds())
      ++gaps.unindexed;
  }
  history::ForEachPack(folder, std::nullopt, [&](const history::PackFile& pack) {
    for (const history::PackMember& member : pack.members()) {
      if (!is_indexed(member.name) && member.unix_seconds > period.SinceUnixSeconds())
        ++gaps.unindexed;
    }
  });
  for (const history::RunRow& row : run_rows) {
    if (row.run.end_unix_seconds > period.SinceUnixSeconds() && !is_seen[row.file])
      ++gaps.withdrawn;
  }
}

UserRuns RunsOf(uid_t uid, std::span<const history::RunRow> run_rows, const SiteConfig& site,
                Period period) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> texts{};
  getpwuid_r(uid, &entry, texts.data(), texts.size(), &found);
  UserRuns user{uid, found != nullptr ? found->pw_name : ""};
  CompareWithSpool(history::Spool(site.spool).RecordFolder(uid), run_rows, period, user.gaps);
  bool reaches_back = false;
  for (const history::RunRow& row : run_rows) {
    const bool earlier = row.run.end_unix_seconds <= period.SinceUnixSeconds();
    reaches_back |= earlier;
    if (period.is_past && row.run.end_unix_seconds > period.until_unix_seconds) continue;
    if (IsPlausible(row.run, period.until_unix_seconds)) {
      user.runs.push_back(&row.run);
    } else if (!earlier) {
      ++user.gaps.implausible;
    }
  }
  user.gaps.thinned_users = run_rows.size() >= site.keep_jobs && !reaches_back ? 1 : 0;
  user.gaps.past_retention =
      period.days > site.keep.count() ||
      (period.is_past &&
       period.SinceUnixSeconds() < std::time(nullptr) - std::chrono::seconds(site.keep).count());
  return user;
}

}  // namespace

Result<> GatherRuns(const SiteConfig& site, Period period,
                    const std::function<void(UserRuns user)>& take) {
  if (access(site.spool.c_str(), R_OK | X_OK) != 0) {
    return Fail("{}: {}; check `spool` in sadvise.conf, and run this as SlurmUser",
                site.spool.string(), LastSystemError());
  }
  const std::vector<uid_t> users = history::Spool(site.spool).Users();
  std::set<uid_t> spool_only(users.begin(), users.end());
  return history::ReadRunRows(site.index,
                              [&](uid_t uid, std::span<const history::RunRow> run_rows) {
                                return [&, user = RunsOf(uid, run_rows, site, period)]() mutable {
                                  spool_only.erase(user.uid);
                                  take(std::move(user));
                                };
                              })
      .map([&] {
        for (const uid_t uid : spool_only) take(RunsOf(uid, {}, site, period));
      });
}

void GatherOwnRuns(const SiteConfig& site, Period period,
                   const std::function<void(UserRuns user)>& take) {
  std::vector<history::RunRow> run_rows;
  for (auto& [file, run] : history::Spool(site.spool).Records(getuid()))
    run_rows.push_back({file.filename(), std::move(run)});
  take(RunsOf(getuid(), run_rows, site, period));
}

}  // namespace sadvise::fleet
